//! The solver's ordering scores. A move with a higher score is tried sooner.
//!
//! The scores aim at a small tree, not at strong play. A forcing move proves a bound far sooner
//! than a better move that hoards seeds.

use crate::board::Board;
use crate::network::UNIT;
use crate::network::cost::Prediction;
use crate::rules::kalah::Kalah;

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

/// The score of a move from the cost network's `prediction` for the child's test.
///
/// The best move to try is cheap to search and likely to cause a cutoff. Replays and the pits near
/// the store get a bonus: their subtrees have more transpositions, which the network ignores.
#[inline(always)]
pub fn network_score(prediction: Prediction, pit: usize, is_replay: bool) -> i32 {
    // This is -log2 of the chance of a cutoff.
    let risk = log_sum(0, -prediction.for_parent(is_replay).odds);
    180 * i32::from(is_replay) + 25 * pit as i32 - prediction.cost - 5 * risk / 2
}

/// `log2(2**a + 2**b)` to within 0.07, with all three in [`UNIT`]s.
#[inline(always)]
pub fn log_sum(a: i32, b: i32) -> i32 {
    let closeness = (5 * UNIT - (a - b).abs()).max(0);
    a.max(b) + closeness * closeness / (25 * UNIT)
}
