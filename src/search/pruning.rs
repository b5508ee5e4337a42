//! The forward pruning and reductions of the selective search.
//!
//! A deep enough search outgrows each of them, so none can block a proof for ever. The constants
//! were tuned by self-play, and small changes to them make no measurable difference.

use super::score::{Eval, Window};

/// From this depth on, a table entry is reused only after the same history. Only a tiny tree is
/// searched so deep. There, estimates could otherwise be passed round a cycle and never be proven.
pub const PROVING_DEPTH: u16 = 40;
/// The reduction after a capture that leads into a tablebase which is not exact under the search's
/// rules. Its value is still a very good estimate.
pub const TABLEBASE_REDUCTION: u16 = 12;

/// The reverse futility margin for each turn of depth, in percent of the evaluation's error.
const FUTILITY_PERCENT: i32 = 35;
/// Late move reductions grow with the depth up to this one.
const MAX_SCALING_DEPTH: i32 = 30;
/// The largest late move reduction. With more, a deep search keeps overlooking an only move that
/// the evaluation dislikes, and its value swings from one depth to the next.
const MAX_REDUCTION: i32 = 6;

/// Reverse futility pruning: whether the static evaluation is so far above beta that a search of
/// this depth is unlikely to bring it back.
#[inline(always)]
pub fn is_reverse_futile(eval: Eval, window: Window, depth: u16) -> bool {
    eval.value - eval.error * FUTILITY_PERCENT / 100 * (i32::from(depth) + 1) >= window.beta
}

/// The late move reduction, in turns. It grows with the move's number, with the depth, and with how
/// far the static evaluation after the move falls short of alpha, relative to its error.
#[inline(always)]
pub fn late_move_reduction(eval: Eval, window: Window, depth: u16, move_count: u8) -> u16 {
    // Each term is in hundredths of a turn.
    let depth = i32::from(depth);
    let for_depth = 4 * depth.min(MAX_SCALING_DEPTH);
    let shortfall = window.alpha - eval.value;
    let for_shortfall = (shortfall * (110 + for_depth) / eval.error).clamp(-250, 60 * depth);
    let turns = (25 * i32::from(move_count) + for_depth + for_shortfall) / 100;
    turns.clamp(0, (depth - 1).min(MAX_REDUCTION)) as u16
}
