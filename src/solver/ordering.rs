//! The solver's ordering scores. A move with a higher score is tried sooner.
//!
//! The scores aim at a small tree, not at strong play. A forcing move proves a bound far sooner
//! than a better move that hoards seeds.

use crate::board::Board;
use crate::network::UNIT;
use crate::network::cost::Prediction;
use crate::rules::kalah::{Capture, Kalah, Options, Style};

/// The handcrafted score of a move that is no replay. It puts `stored` seeds in the store, and
/// leaves the opponent to move on `child`.
#[inline(always)]
pub fn heuristic_score(kalah: Kalah, parent: Board, pit: usize, stored: i32, child: Board) -> i32 {
    let after = child.flipped();
    let (mut replays, mut threat) = (0, 0);
    for pit in 0..kalah.pits() {
        let (ours, theirs) = (kalah.play(after, pit), kalah.play(child, pit));
        replays += 3 * i32::from(ours.replay) - 2 * i32::from(theirs.replay);
        threat = threat.max(ours.captured);
    }
    let given_away = after.other.in_play().saturating_sub(parent.other.in_play());
    let replies = kalah.legal(child).len() as i32;
    32 * stored + 7 * pit as i32 + 3 * replays + 6 * i32::from(threat)
        - 3 * i32::from(given_away)
        - 2 * i32::from(parent.own.get(pit))
        - 4 * replies
}

/// How a game's cost network is best used.
#[derive(Clone, Copy)]
pub struct Tuning {
    /// The least height at which the network saves more time than it takes.
    pub network_height: i32,
    /// The least predicted log2 cost for a look past each move. That takes several times as long as
    /// the network alone, and saves about a quarter of the nodes.
    pub look_ahead_cost: i32,
    /// The weight, in percent, of a move's risk of failing against its cost.
    risk_percent: i32,
}

impl Tuning {
    pub fn of(kalah: Kalah) -> Self {
        match kalah.options() {
            // With no capture, the handcrafted score is poor, and few moves are forcing.
            Options { capture: Capture::None, style: Style::Single, .. } => {
                Self { network_height: 2, look_ahead_cost: 11 * UNIT, risk_percent: 400 }
            }
            Options::MANGALA => {
                Self { network_height: 3, look_ahead_cost: 8 * UNIT, risk_percent: 450 }
            }
            _ => Self { network_height: 5, look_ahead_cost: 8 * UNIT, risk_percent: 250 },
        }
    }

    /// The score of a move from the cost network's `prediction` for the child's test.
    ///
    /// The best move to try is cheap to search and likely to cause a cutoff. Replays and the pits
    /// near the store get a bonus: their subtrees have more transpositions, which the network ignores.
    #[inline(always)]
    pub fn network_score(self, prediction: Prediction, pit: usize, is_replay: bool) -> i32 {
        // This is -log2 of the chance of a cutoff.
        let risk = log_sum(0, -prediction.for_parent(is_replay).odds) * self.risk_percent / 100;
        180 * i32::from(is_replay) + 25 * pit as i32 - prediction.cost - risk
    }
}

/// `log2(2**a + 2**b)` to within 0.07, with all three in [`UNIT`]s.
#[inline(always)]
pub fn log_sum(a: i32, b: i32) -> i32 {
    let closeness = (5 * UNIT - (a - b).abs()).max(0);
    a.max(b) + closeness * closeness / (25 * UNIT)
}
