//! The static evaluation: an estimate of what the mover will gain from the seeds in play.

use super::score::UNIT;
use crate::board::{Board, Row};
use crate::network::PITS;
use crate::network::value::{KALAH, OWARE, ValueNetwork};
use crate::rules::kalah::{Capture, Options};
use crate::rules::{Rules, Variant};

/// The largest evaluation cache. It fits the processor's cache.
const MAX_CACHE_ENTRIES: usize = 1 << 14;

/// A way to evaluate.
#[derive(Clone, Copy)]
enum Method {
    Network(&'static ValueNetwork),
    /// See [`row_value`].
    Handcrafted {
        pits: usize,
    },
    /// No gain is expected, so only the stores count.
    StoresOnly,
}

impl Method {
    /// The method that won in self-play at equal time, under rules like these.
    fn choose(rules: Rules) -> Self {
        let pits = rules.pits();
        match rules.variant() {
            // With 7 pits the network ignores the last, and still beats the stores alone.
            Variant::Oware(_) if pits >= PITS => Self::Network(&OWARE),
            Variant::Oware(_) => Self::StoresOnly,
            Variant::Kalah(Options {
                capture: Capture::Standard | Capture::Empty,
                relay: false,
                ..
            }) if pits == PITS => Self::Network(&KALAH),
            Variant::Kalah(_) => Self::Handcrafted { pits },
        }
    }
}

/// One thread's static evaluation.
pub struct StaticEval {
    method: Method,
    /// Boards with empty stores, and the network's outputs for them. Each iteration evaluates most
    /// of the boards of the last one again.
    cache: Vec<(Board, i32)>,
}

impl StaticEval {
    pub fn new(rules: Rules) -> Self {
        Self { method: Method::choose(rules), cache: Vec::new() }
    }

    /// Sizes the cache for the next iteration, given the `nodes` so far. A short search needs none.
    pub fn grow_cache(&mut self, nodes: u64) {
        let len = (16 * nodes as usize).min(MAX_CACHE_ENTRIES);
        if matches!(self.method, Method::Network(_)) && len > self.cache.len() {
            self.cache = vec![Default::default(); len.next_power_of_two()];
        }
    }

    /// The mover's likely gain, in [`UNIT`]s.
    #[inline(always)]
    pub fn gain(&mut self, board: Board) -> i32 {
        match self.method {
            Method::Network(network) => {
                let board = board.pits();
                let at = ((board.quick_hash() >> 32) * self.cache.len() as u64) >> 32;
                let Some(slot) = self.cache.get_mut(at as usize) else {
                    return network.evaluate(board);
                };
                if slot.0 != board {
                    *slot = (board, network.evaluate(board));
                }
                slot.1
            }
            Method::Handcrafted { pits } => {
                UNIT / 8 * (row_value(board.own, pits) - row_value(board.other, pits))
            }
            Method::StoresOnly => 0,
        }
    }
}

/// What a row of Kalah is worth, in eighths of a seed. Seeds that can move without leaving the row
/// are spare moves, and mostly end there; a pit that reaches further must one day feed the
/// opponent. The weights are a rounded least-squares fit to exact values from the middle of Kalah(6,4).
#[inline]
fn row_value(row: Row, pits: usize) -> i32 {
    let pit_value = |pit: usize| {
        let (seeds, distance) = (i32::from(row.get(pit)), (pits - pit) as i32);
        let (home, away) = (15 + seeds * (5 + distance), 4 * seeds + 2 * distance - 33);
        i32::from(seeds > 0) * std::hint::select_unpredictable(seeds <= distance, home, away)
    };
    (0..pits).map(pit_value).sum()
}
