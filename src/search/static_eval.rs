//! The static evaluation: an estimate of what the mover will gain from the seeds in play.

use super::score::{Eval, UNIT, USUAL_ERROR};
use crate::board::{Board, Row};
use crate::network::kalah::KalahNetwork;
use crate::network::oware::{Estimate, OWARE};
use crate::network::{Networks, PITS};
use crate::rules::{MoveGen, Rules};

/// The largest evaluation cache. It fits the processor's cache.
const MAX_CACHE_ENTRIES: usize = 1 << 14;

#[derive(Clone, Copy)]
enum Method {
    OwareNetwork,
    KalahNetwork(&'static KalahNetwork),
    /// See [`row_gain`].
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
        match rules.move_gen() {
            // With 7 pits the network sees only the first 6 of each side, and still beats
            // counting the stores alone.
            MoveGen::Oware(_) if pits >= PITS => Self::OwareNetwork,
            MoveGen::Oware(_) => Self::StoresOnly,
            MoveGen::Kalah(kalah) => match Networks::of(kalah) {
                Some(networks) => Self::KalahNetwork(networks.value),
                // Mangala's sweep rewards an empty row, and the handcrafted score a full one.
                None if kalah.is_mangala() => Self::StoresOnly,
                None => Self::Handcrafted { pits },
            },
        }
    }
}

pub struct StaticEval {
    method: Method,
    /// Boards with empty stores, and the network's outputs for them. The cache pays because each
    /// iteration evaluates most of the previous one's boards again.
    cache: Vec<(Board, Eval)>,
}

impl StaticEval {
    pub fn new(rules: Rules) -> Self {
        Self { method: Method::choose(rules), cache: Vec::new() }
    }

    /// Sizes the cache for the next iteration, given the `nodes` so far. A short search needs none.
    pub fn grow_cache(&mut self, nodes: u64) {
        let len = (16 * nodes as usize).min(MAX_CACHE_ENTRIES);
        if matches!(self.method, Method::OwareNetwork | Method::KalahNetwork(_))
            && len > self.cache.len()
        {
            self.cache = vec![Default::default(); len.next_power_of_two()];
        }
    }

    /// The mover's likely gain. The caller adds the lead to make the [`Eval`] a value.
    #[inline(always)]
    pub fn gain(&mut self, board: Board) -> Eval {
        let of_gain = |gain| Eval { value: gain, error: USUAL_ERROR };
        match self.method {
            Method::OwareNetwork => self.cached(board, |board| {
                // The error's scale was tuned by self-play. Its offset keeps the error above 0.
                let Estimate { gain, error } = OWARE.evaluate(board);
                Eval { value: gain, error: UNIT / 8 + error.max(0) * 3 / 4 }
            }),
            Method::KalahNetwork(network) => {
                self.cached(board, |board| of_gain(network.evaluate(board)))
            }
            Method::Handcrafted { pits } => {
                of_gain(UNIT / 8 * (row_gain(board.own, pits) - row_gain(board.other, pits)))
            }
            Method::StoresOnly => of_gain(0),
        }
    }

    #[inline(always)]
    fn cached(&mut self, board: Board, network: impl Fn(Board) -> Eval) -> Eval {
        let board = board.pits();
        let at = ((board.quick_hash() >> 32) * self.cache.len() as u64) >> 32;
        let Some(slot) = self.cache.get_mut(at as usize) else { return network(board) };
        if slot.0 != board {
            *slot = (board, network(board));
        }
        slot.1
    }
}

/// What a row of Kalah adds to its side's gain, in eighths of a seed. Seeds that can move without
/// leaving the row are spare moves, and mostly end there; a pit that reaches further must one day
/// feed the opponent. The weights are a rounded least-squares fit to solved Kalah(6,4) middlegames.
fn row_gain(row: Row, pits: usize) -> i32 {
    let pit_gain = |pit: usize| {
        let (seeds, distance) = (i32::from(row.get(pit)), (pits - pit) as i32);
        let (home, away) = (15 + seeds * (5 + distance), 4 * seeds + 2 * distance - 33);
        i32::from(seeds > 0) * std::hint::select_unpredictable(seeds <= distance, home, away)
    };
    (0..pits).map(pit_gain).sum()
}
