//! Which move the exact search tries first.

use crate::board::Board;
use crate::network::UNIT;
use crate::network::cost::Forecast;
use crate::rules::kalah::Kalah;

/// How early to try a move that is no replay. It stores `gain` seeds and leaves the opponent to move
/// on `child`. `pits` is the board's or more: a constant lets the compiler unroll the loop.
///
/// The weights are tuned for small trees, not for strong play: a move that forces matters proves a
/// bound far sooner than a better one that hoards seeds.
#[inline(always)]
pub fn promise(
    kalah: Kalah,
    pits: usize,
    parent: Board,
    pit: usize,
    gain: i32,
    child: Board,
) -> i32 {
    let after = child.flipped();
    let (mut replays, mut threat) = (0, 0);
    for pit in 0..pits {
        let (ours, theirs) = (kalah.play(after, pit), kalah.play(child, pit));
        replays += 3 * i32::from(ours.replay) - 2 * i32::from(theirs.replay);
        threat = threat.max(ours.captured);
    }
    let given = after.other.in_play().saturating_sub(parent.other.in_play());
    let replies = kalah.legal(child).len() as i32;
    32 * gain + 7 * pit as i32 + 3 * replays + 6 * i32::from(threat)
        - 3 * i32::from(given)
        - 2 * i32::from(parent.own.get(pit))
        - 4 * replies
}

/// How early to try a move by the network's `forecast` for the position after it. The best move to
/// try is cheap to decide and likely to succeed. Replays and the pits near the store get a little
/// more, since their proofs share more positions, which the network does not count.
#[inline(always)]
pub fn bargain(forecast: Forecast, pit: usize, is_replay: bool) -> i32 {
    let against = if is_replay { -forecast.odds } else { forecast.odds };
    // Within 0.07 of -log2 of the chance of success, which is log2(1 + 2**against).
    let near = (5 * UNIT - against.abs()).max(0);
    let doubt = against.max(0) + near * near / (25 * UNIT);
    180 * i32::from(is_replay) + 25 * pit as i32 - forecast.cost - 5 * doubt / 2
}
