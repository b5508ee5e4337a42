//! A margin and a line, from the answers to yes-or-no questions. Whoever answers them, on one
//! machine or on many, gets the same margin and the same line.

use super::claim::Claim;
use crate::board::Board;
use crate::engine::{Bounds, Progress};
use crate::game::{Advance, Position};

/// The mover's final margin, after the move `pit` if one is given.
///
/// `bound` gives a lower bound on the share if a claim holds, and otherwise an upper bound.
pub fn margin<E>(
    root: Position,
    pit: Option<usize>,
    progress: &Progress,
    mut bound: impl FnMut(Claim) -> Result<i32, E>,
) -> Result<i32, E> {
    let (board, sign) = match pit.map(|pit| root.advance_unchecked(pit)) {
        Some(next) => (next.position.board(), if next.replay { 1 } else { -1 }),
        None => (root.board(), 1),
    };
    let margin = |share| sign * (worst_margin(board) + 2 * share);
    let (mut lower, mut upper) = (0, i32::from(board.in_play()));
    let mut need = (sign * root.board().lead() - worst_margin(board)) / 2;
    loop {
        let (a, b) = (margin(lower), margin(upper));
        progress.report(Bounds { pit, lower: a.min(b), upper: a.max(b) });
        if lower == upper {
            return Ok(a);
        }
        need = need.clamp(lower + 1, upper);
        // A damaged tablebase, opened unverified, could make the bounds cross.
        match bound(Claim { board: board.pits(), need })? {
            bound if bound >= need => lower = bound.min(upper),
            bound => upper = bound.max(lower),
        }
    }
}

/// Perfect play to the end from a position whose mover has this `margin`.
///
/// Among equal moves it takes the first in a fixed order, so the line depends on neither the
/// network, earlier work nor the threads.
pub fn line<E>(
    mut position: Position,
    mut margin: i32,
    mut bound: impl FnMut(Claim) -> Result<i32, E>,
) -> Result<Vec<usize>, E> {
    let mut line = Vec::new();
    while !position.is_over() {
        let mut pits: Vec<_> = position.legal().collect();
        pits.sort_by_key(|&pit| {
            let ply = position.ply(pit);
            (ply.replay, ply.board.own.store())
        });
        while let Some(pit) = pits.pop() {
            let Advance { position: next, replay, .. } = position.advance_unchecked(pit);
            let next_margin = if replay { margin } else { -margin };
            // No move does better, so a bound on one side is enough.
            let need = (next_margin - worst_margin(next.board())) / 2 + i32::from(!replay);
            let claim = Claim { board: next.board().pits(), need };
            if pits.is_empty() || (bound(claim)? >= need) == replay {
                line.push(pit);
                (position, margin) = (next, next_margin);
                break;
            }
        }
    }
    Ok(line)
}

/// The mover's margin if it gets none of the seeds in play. Each one that it gets adds two.
fn worst_margin(board: Board) -> i32 {
    board.lead() - i32::from(board.in_play())
}
