//! Where a search for play spends less. Every cut is outgrown as the depth rises, so none stands in
//! the way of a proof for ever. The numbers lie on a plateau of self-play results.

use super::score::{UNIT, Window};

/// Only a tiny tree is searched this deep. There, estimates that stood in for each other round a
/// cycle would keep it from being proven.
pub const PROVING_DEPTH: u16 = 40;
/// The turns that a line loses when a capture takes it into endgames that do not settle it.
pub const ENDGAME_REDUCTION: u16 = 12;

/// How far each turn of search is thought to move an estimate.
const DRIFT: i32 = UNIT * 35 / 100;
/// Reductions grow with the depth up to this one.
const STEADY_DEPTH: i32 = 30;
/// The most turns that one move loses. With more, a deep search keeps overlooking an only move that
/// the evaluation dislikes, and its value swings from one depth to the next.
const MOST_REDUCTION: i32 = 6;

/// Whether an `estimate` is so far above a window that a search of this depth would hardly bring it
/// back.
#[inline(always)]
pub fn is_far_above(estimate: i32, window: Window, depth: u16) -> bool {
    estimate - DRIFT * (i32::from(depth) + 1) >= window.beta
}

/// The turns that a later move is first searched without. It is number `taken` of its node, counted
/// from 1, and has this `estimate`. The terms are in hundredths of a turn.
#[inline(always)]
pub fn reduction(estimate: i32, window: Window, depth: u16, taken: u8) -> u16 {
    let depth = i32::from(depth);
    let for_depth = 4 * depth.min(STEADY_DEPTH);
    let shortfall = window.alpha - estimate;
    let for_shortfall = (shortfall * (110 + for_depth) / UNIT).clamp(-250, 60 * depth);
    let turns = (25 * i32::from(taken) + for_depth + for_shortfall) / 100;
    turns.clamp(0, (depth - 1).min(MOST_REDUCTION)) as u16
}
