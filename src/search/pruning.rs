//! The forward pruning and reductions of the selective search.
//!
//! A deep enough search overcomes each of these rules, so none can block a proof for ever. The
//! constants were tuned by self-play, and small changes to them make no measurable difference.

use super::score::{Eval, Window};

/// From this depth on, a table entry is reused only after the same history. Otherwise an estimate
/// could be passed round a cycle and never be proven. Only tiny trees are searched this deep.
pub const PROVING_DEPTH: u16 = 40;
/// The reduction, in turns, after a capture that leads into the tablebase. Even where the tablebase
/// is not exact under the search's rules, its value is a very good estimate.
pub const TABLEBASE_REDUCTION: u16 = 12;

/// The reverse futility margin for each turn of depth, in percent of the evaluation's error.
const FUTILITY_PERCENT: i32 = 35;
/// Late move reductions stop growing with the depth beyond this depth.
const MAX_SCALING_DEPTH: i32 = 30;
/// The largest late move reduction. With more, a deep search keeps overlooking an only move that
/// the evaluation dislikes, and its value swings from one depth to the next.
const MAX_REDUCTION: i32 = 6;

/// Reverse futility pruning: whether the static evaluation is so far above beta that a search of
/// this depth is unlikely to bring it back.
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
