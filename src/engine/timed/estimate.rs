//! A guess at what the mover will gain from the seeds in play, for the timed search's horizon.

use super::score::UNIT;
use crate::board::{Board, Row};
use crate::network::PITS;
use crate::network::value::{KALAH, OWARE, ValueNetwork};
use crate::rules::kalah::{Capture, Options};
use crate::rules::{Rules, Variant};

/// The most guesses that a thread remembers. They fit its core's cache.
const MOST_REMEMBERED: usize = 1 << 14;

/// A way to guess.
#[derive(Clone, Copy)]
enum Method {
    Network(&'static ValueNetwork),
    /// See [`worth`].
    RowWorth {
        pits: usize,
    },
    /// Nothing is gained, so that the stores alone count.
    Stores,
}

impl Method {
    /// The one that won in self-play at equal time, under rules like these.
    fn choose(rules: Rules) -> Self {
        let pits = rules.pits();
        match rules.variant() {
            // Of 7 pits it sees all but the last, and still does far better than the stores.
            Variant::Oware(_) if pits >= PITS => Self::Network(&OWARE),
            Variant::Oware(_) => Self::Stores,
            Variant::Kalah(Options {
                capture: Capture::Standard | Capture::Empty,
                relay: false,
                ..
            }) if pits == PITS => Self::Network(&KALAH),
            Variant::Kalah(_) => Self::RowWorth { pits },
        }
    }
}

/// One thread's guesses. Each iteration asks again for most of what the last one did.
pub struct Estimator {
    method: Method,
    /// Boards with empty stores, and the network's guesses for them.
    remembered: Vec<(Board, i32)>,
}

impl Estimator {
    pub fn new(rules: Rules) -> Self {
        Self { method: Method::choose(rules), remembered: Vec::new() }
    }

    /// Makes room for the guesses of an iteration that follows so many `nodes`.
    pub fn prepare(&mut self, nodes: u64) {
        let len = (16 * nodes as usize).min(MOST_REMEMBERED);
        if matches!(self.method, Method::Network(_)) && len > self.remembered.len() {
            self.remembered = vec![Default::default(); len.next_power_of_two()];
        }
    }

    /// The mover's likely gain, in [`UNIT`]s.
    #[inline(always)]
    pub fn gain(&mut self, board: Board) -> i32 {
        match self.method {
            Method::Network(network) => {
                let board = board.pits();
                let at = ((board.scatter() >> 32) * self.remembered.len() as u64) >> 32;
                let Some(slot) = self.remembered.get_mut(at as usize) else {
                    return network.guess(board);
                };
                if slot.0 != board {
                    *slot = (board, network.guess(board));
                }
                slot.1
            }
            Method::RowWorth { pits } => {
                UNIT / 8 * (worth(board.own, pits) - worth(board.other, pits))
            }
            Method::Stores => 0,
        }
    }
}

/// What a row of Kalah is worth, in eighths of a seed. Seeds that can move without leaving the row
/// are spare moves, and mostly end there; a pit that reaches further must one day feed the opponent.
/// The weights are a rounded least-squares fit to exact values from the middle of Kalah(6,4).
#[inline]
fn worth(row: Row, pits: usize) -> i32 {
    let pit_worth = |pit: usize| {
        let (seeds, distance) = (i32::from(row.get(pit)), (pits - pit) as i32);
        let (home, away) = (15 + seeds * (5 + distance), 4 * seeds + 2 * distance - 33);
        i32::from(seeds > 0) * std::hint::select_unpredictable(seeds <= distance, home, away)
    };
    (0..pits).map(pit_worth).sum()
}
