//! MTD(f): an exact margin, and then a perfect line, from a series of null-window tests.
//!
//! The caller runs the tests, on one machine or on many. `run_test` must return a fail-soft bound
//! on the share: a lower one if it reaches the threshold, and otherwise an upper one.

use super::NullWindowTest;
use crate::alphabeta::{Bounds, Progress};
use crate::board::Board;
use crate::game::{Advance, Position};

/// The mover's final margin, after the move `pit` if one is given.
pub fn margin<E>(
    root: Position,
    pit: Option<usize>,
    progress: &Progress,
    mut run_test: impl FnMut(NullWindowTest) -> Result<i32, E>,
) -> Result<i32, E> {
    let (board, sign) = match pit.map(|pit| root.advance_unchecked(pit)) {
        Some(next) => (next.position.board(), if next.replay { 1 } else { -1 }),
        None => (root.board(), 1),
    };
    let root_margin = |share| sign * (worst_margin(board) + 2 * share);
    let (mut lower, mut upper) = (0, i32::from(board.in_play()));
    // The first guess is that the game ends with the lead that the root has now.
    let mut threshold = share_for(board, sign * root.board().lead());
    loop {
        progress.report(pit, Bounds::between(root_margin(lower), root_margin(upper)));
        if lower == upper {
            return Ok(root_margin(lower));
        }
        threshold = threshold.clamp(lower + 1, upper);
        // Without `min` and `max`, a damaged tablebase that was opened unverified could cross the bounds.
        match run_test(NullWindowTest { board: board.pits(), threshold })? {
            bound if bound >= threshold => lower = bound.min(upper),
            bound => upper = bound.max(lower),
        }
    }
}

/// Perfect play to the end from a position whose mover has this `margin`.
pub fn line<E>(
    mut position: Position,
    mut margin: i32,
    mut run_test: impl FnMut(NullWindowTest) -> Result<i32, E>,
) -> Result<Vec<usize>, E> {
    let mut line = Vec::new();
    while !position.is_over() {
        let pit = best_move(position, margin, &mut run_test)?;
        let next = position.advance_unchecked(pit);
        line.push(pit);
        (position, margin) = (next.position, if next.replay { margin } else { -margin });
    }
    Ok(line)
}

/// A move that keeps the mover's `margin`, in an unfinished position.
///
/// Among equal moves it takes the first in a fixed order: replays, then the most seeds stored, then
/// the pit nearest the store. So it depends on neither the network, earlier work nor the threads.
pub fn best_move<E>(
    position: Position,
    margin: i32,
    mut run_test: impl FnMut(NullWindowTest) -> Result<i32, E>,
) -> Result<usize, E> {
    let mut pits: Vec<_> = position.legal().collect();
    pits.sort_by_key(|&pit| {
        let ply = position.ply(pit);
        (ply.replay, ply.board.own.store())
    });
    // The last move in that order needs no test.
    for &pit in pits[1..].iter().rev() {
        let Advance { position: next, replay, .. } = position.advance_unchecked(pit);
        let next_margin = if replay { margin } else { -margin };
        // No move beats the margin, so one test is enough. After a replay the mover must reach its
        // share, and otherwise the opponent must fail to get one seed more than its own.
        let threshold = share_for(next.board(), next_margin) + i32::from(!replay);
        let test = NullWindowTest { board: next.board().pits(), threshold };
        if (run_test(test)? >= threshold) == replay {
            return Ok(pit);
        }
    }
    Ok(pits[0])
}

/// The mover's margin if it gets none of the seeds in play. Each one that it gets adds two.
fn worst_margin(board: Board) -> i32 {
    board.lead() - i32::from(board.in_play())
}

/// The share with which the mover ends on this `margin`.
fn share_for(board: Board, margin: i32) -> i32 {
    (margin - worst_margin(board)) / 2
}
