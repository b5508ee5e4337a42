//! MTD(f): an exact margin, and then a perfect line, from a series of null-window tests.
//!
//! The caller runs the tests, on one machine or on many. `run_test` must return a fail-soft bound
//! on the share: a lower one if it reaches the threshold, and otherwise an upper one.

use super::NullWindowTest;
use super::forecast::{Forecaster, LARGE_SEEDS};
use crate::alphabeta::{Bounds, Progress};
use crate::board::Board;
use crate::game::{Advance, Position};

/// The search for the final margin of the mover at a root, after the move `pit` if one is given.
#[derive(Clone, Copy)]
pub struct Mtdf {
    pit: Option<usize>,
    /// The board to solve.
    board: Board,
    /// 1 if its mover is the root's, and otherwise -1.
    sign: i32,
    /// What is proven about its mover's share.
    share: Bounds,
    /// The next test comes as close to this share as the bounds allow.
    guess: i32,
}

impl Mtdf {
    /// Its first guess is that the game ends with the lead that the root has now.
    pub fn new(root: Position, pit: Option<usize>) -> Self {
        let (board, sign) = match pit.map(|pit| root.advance_outlined(pit)) {
            Some(next) => (next.position.board(), if next.replay { 1 } else { -1 }),
            None => (root.board(), 1),
        };
        let (share, guess) =
            (Bounds::up_to(board.in_play().into()), share_for(board, sign * root.board().lead()));
        Self { pit, board, sign, share, guess }
    }

    /// Takes a new guess at the root's margin.
    pub fn guess(&mut self, margin: i32) {
        // A guess between two shares is rounded up: either of them is then proven in two tests.
        self.guess = share_for(self.board, self.sign * margin + 1);
    }

    /// What is proven about the root's margin.
    pub fn bounds(&self) -> Bounds {
        let root_margin = |share| self.sign * (worst_margin(self.board) + 2 * share);
        Bounds::between(root_margin(self.share.lower), root_margin(self.share.upper))
    }

    /// Reports the bounds so far, and returns the test to run, or `None` if they have met.
    pub fn next_test(&self, progress: &Progress) -> Option<NullWindowTest> {
        progress.report(self.pit, self.bounds());
        let Bounds { lower, upper } = self.share;
        (lower < upper).then(|| NullWindowTest {
            board: self.board.pits(),
            threshold: self.guess.clamp(lower + 1, upper),
        })
    }

    /// Whether a test succeeds if the guess is right.
    pub fn expects_success(&self, test: NullWindowTest) -> bool {
        test.threshold <= self.guess
    }

    /// Takes in the `bound` that a test has proven.
    pub fn narrow(&mut self, test: NullWindowTest, bound: i32) {
        // A damaged tablebase that was opened unverified could otherwise cross the bounds.
        let Bounds { lower, upper } = self.share;
        if bound >= test.threshold {
            self.share.lower = bound.min(upper);
        } else {
            self.share.upper = bound.max(lower);
        }
    }

    /// Runs tests until the margin is proven. After an error, a later call goes on from there.
    pub fn run<E>(
        &mut self,
        progress: &Progress,
        mut run_test: impl FnMut(NullWindowTest) -> Result<i32, E>,
    ) -> Result<i32, E> {
        while let Some(test) = self.next_test(progress) {
            self.narrow(test, run_test(test)?);
        }
        Ok(self.bounds().lower)
    }
}

/// Perfect play to the end from a `root` whose mover has this `margin`, after the move `pit` if one
/// is given. With no `pit`, it reports the best move while it proves the rest.
pub fn line<E>(
    root: Position,
    mut pit: Option<usize>,
    margin: i32,
    progress: &Progress,
    mut run_test: impl FnMut(NullWindowTest) -> Result<i32, E>,
) -> Result<Vec<usize>, E> {
    if pit.is_none() && !root.is_over() {
        pit = Some(best_move(root, margin, &mut run_test)?);
        progress.report_best_move(pit);
    }
    let mut line = Vec::from_iter(pit);
    let mut position = pit.map_or(root, |pit| root.advance_outlined(pit).position);
    while !position.is_over() {
        let margin = if position.turn() == root.turn() { margin } else { -margin };
        let pit = best_move(position, margin, &mut run_test)?;
        line.push(pit);
        position = position.advance_outlined(pit).position;
    }
    progress.report_best_move(None);
    Ok(line)
}

/// A move that keeps the mover's `margin`, in an unfinished position. Among equal moves it takes
/// the first in the [`line_order`].
pub fn best_move<E>(
    position: Position,
    margin: i32,
    mut run_test: impl FnMut(NullWindowTest) -> Result<i32, E>,
) -> Result<usize, E> {
    let pits = line_order(position, margin);
    // The last move in that order needs no test.
    for &pit in pits[1..].iter().rev() {
        let Advance { position: next, replay, .. } = position.advance_outlined(pit);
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

/// The legal moves, with the most preferred last. The order depends on the position alone, and not
/// on the threads, the tables or earlier work.
///
/// Usually replays are preferred, then the most seeds stored, then the pit nearest the store. On a
/// large board, testing moves in that order would take about as long as the value did. So there it
/// is the prover's order, whose tests have mostly been run already.
fn line_order(position: Position, margin: i32) -> Vec<usize> {
    let (board, mut pits) = (position.board(), Vec::from_iter(position.legal()));
    let large_game = position.rules().as_kalah().filter(|_| board.in_play() > LARGE_SEEDS);
    if let Some(forecaster) = large_game.and_then(Forecaster::for_large_boards) {
        let test = NullWindowTest { board: board.pits(), threshold: share_for(board, margin) };
        let scores = forecaster.ordering_scores(test);
        pits.sort_by_key(|&pit| scores[pit]);
    } else {
        pits.sort_by_key(|&pit| {
            let ply = position.ply(pit);
            (ply.replay, ply.board.own.store())
        });
    }
    pits
}

/// The mover's margin if it gets none of the seeds in play. Each one that it gets adds two.
fn worst_margin(board: Board) -> i32 {
    board.lead() - i32::from(board.in_play())
}

/// The share with which the mover ends on this `margin`.
fn share_for(board: Board, margin: i32) -> i32 {
    (margin - worst_margin(board)) / 2
}
