//! Which move the exact search tries first.

use crate::board::Board;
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
