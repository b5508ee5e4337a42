//! The cost network's forecasts: will a null-window test succeed, and in how many nodes?
//!
//! The ordering scores are computed in integers, so every processor gives the same order.

use super::null_window::{Branch, NullWindowTest};
use super::ordering::{Tuning, log_sum};
use crate::board::MAX_PITS;
use crate::network::cost::{Features, Prediction};
use crate::network::{Networks, UNIT};
use crate::rules::kalah::Kalah;

/// A board with more seeds in play than this is *large*. Its moves are ordered as if the tablebase
/// had [`NOMINAL_TABLEBASE_SEEDS`], so that the order is the same in every run. A solved line can
/// then follow that order, and reuse the proofs that found the value.
pub const LARGE_SEEDS: u8 = 48;
const NOMINAL_TABLEBASE_SEEDS: i32 = 26;
/// The log2 odds that stand for a certain result.
const CERTAIN: i32 = 12 * UNIT;
/// From this log2 cost on, a look-ahead goes two moves past each move. A third saves nothing.
const DEEP_LOOK_AHEAD_COST: i32 = 13 * UNIT;
/// The weight, in percent, of a test's own prediction against the one backed up from its children.
const OWN_PERCENT: i32 = 40;

/// The cost network of a game, and the size of the tablebase in which the tests end.
#[derive(Clone, Copy)]
pub struct Forecaster {
    kalah: Kalah,
    networks: &'static Networks,
    tuning: Tuning,
    tablebase_seeds: i32,
}

impl Forecaster {
    /// `None` if no network was trained for these rules.
    pub fn new(kalah: Kalah, tablebase_seeds: usize) -> Option<Self> {
        let (tuning, tablebase_seeds) = (Tuning::of(kalah), tablebase_seeds as i32);
        Networks::of(kalah).map(|networks| Self { kalah, networks, tuning, tablebase_seeds })
    }

    /// A forecaster for large boards only, whose move order ignores the tablebase's real size.
    pub fn for_large_boards(kalah: Kalah) -> Option<Self> {
        Self::new(kalah, NOMINAL_TABLEBASE_SEEDS as usize)
    }

    /// An estimate of the nodes that a test takes. It is often out by a factor of four.
    pub fn nodes(self, test: NullWindowTest) -> u64 {
        let cost = self.predict(test).cost.max(0) * self.networks.cost_percent / 100;
        libm::exp2(f64::from(cost) / f64::from(UNIT)) as u64
    }

    /// The chance that a test succeeds, where [`UNIT`] is certainty.
    pub fn chance(self, test: NullWindowTest) -> i32 {
        self.look_ahead(test, 1).chance()
    }

    /// The ordering score of each move, by pit, from a look ahead.
    pub fn ordering_scores(mut self, test: NullWindowTest) -> [i32; MAX_PITS] {
        if test.board.in_play() > LARGE_SEEDS {
            self.tablebase_seeds = NOMINAL_TABLEBASE_SEEDS;
        }
        let depth = if self.predict(test).cost >= DEEP_LOOK_AHEAD_COST { 2 } else { 1 };
        let mut scores = [i32::MIN; MAX_PITS];
        for Branch { pit, edge, test } in test.branches(self.kalah) {
            scores[pit] =
                self.tuning.network_score(self.look_ahead(test, depth), pit, edge.is_replay);
        }
        scores
    }

    /// The network's prediction for any test, even one that needs no search.
    fn predict(self, test: NullWindowTest) -> Prediction {
        let NullWindowTest { board, threshold } = test;
        if let Some(bound) = test.widest_bounds().cutoff(threshold) {
            return Prediction {
                cost: 0,
                odds: if bound >= threshold { CERTAIN } else { -CERTAIN },
            };
        }
        let tablebase_seeds = self.tablebase_seeds.min(i32::from(board.in_play()) - 1);
        self.networks.cost.predict(Features { board, threshold, tablebase_seeds })
    }

    /// A test's prediction, blended with one that is backed up from `depth` moves further. A test
    /// costs the nodes of its first move if that succeeds, and otherwise those of all its moves.
    fn look_ahead(self, test: NullWindowTest, depth: u32) -> Prediction {
        let own = self.predict(test);
        if depth == 0 || test.widest_bounds().cutoff(test.threshold).is_some() {
            return own;
        }
        let (mut cost_of_all, mut best_odds) = (0, -CERTAIN);
        let (mut first, mut first_score) = (own, i32::MIN);
        for branch in test.branches(self.kalah) {
            let child = self.look_ahead(branch.test, depth - 1);
            let for_mover = child.for_parent(branch.edge.is_replay);
            cost_of_all = log_sum(cost_of_all, child.cost);
            best_odds = best_odds.max(for_mover.odds);
            let score = self.tuning.network_score(child, branch.pit, branch.edge.is_replay);
            if score > first_score {
                (first, first_score) = (for_mover, score);
            }
        }
        let cost = cost_of_all + (log_sum(0, first.cost) - cost_of_all) * first.chance() / UNIT;
        let blend = |own, ahead| (OWN_PERCENT * own + (100 - OWN_PERCENT) * ahead) / 100;
        Prediction { cost: blend(own.cost, cost), odds: blend(own.odds, best_odds) }
    }
}
