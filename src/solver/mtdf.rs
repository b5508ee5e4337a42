//! MTD(f): an exact value, and then a perfect line, from a series of null-window tests.
//!
//! The caller runs the tests, on one machine or on many. Its `run_test` must return a fail-soft
//! bound on the share: a lower one if it reaches the threshold, and otherwise an upper one.

use super::forecast::{Forecaster, LARGE_SEEDS};
use super::{NullWindowTest, first_guess};
use crate::alphabeta::{Bounds, Progress, ValueBounds};
use crate::board::Board;
use crate::error::Result;
use crate::game::{Advance, Position};
use crate::network::{Networks, UNIT};
use crate::runtime::Limits;
use crate::tablebase::Tablebase;

/// The state of MTD(f), which finds the value for the root's mover, after `pit` if one is given.
#[derive(Clone, Copy)]
pub struct Mtdf {
    pub root: Position,
    pub pit: Option<usize>,
    /// The board to solve.
    board: Board,
    /// 1 if the mover on `board` is the root's mover, and otherwise -1.
    sign: i32,
    /// The proven bounds on the share of the mover on `board`.
    share: Bounds,
    /// The next test comes as close to this share as the bounds allow.
    guess: i32,
    /// The nodes that the value has taken so far. They decide how much work a guess is worth.
    pub nodes: u64,
    /// The `nodes` at which a better guess is due.
    next_guess_at: u64,
}

impl Mtdf {
    /// Starts with the guess of the value network, or else that the root's value is its lead.
    pub fn new(root: Position, pit: Option<usize>) -> Self {
        let (board, sign) = match pit.map(|pit| root.advance_unchecked(pit)) {
            Some(next) => (next.position.board(), if next.replay { 1 } else { -1 }),
            None => (root.board(), 1),
        };
        let value = match root.rules().as_kalah().and_then(Networks::of) {
            // Any estimate between two shares rounds up, for the reason in `guess`.
            Some(networks) => board.lead() + networks.value.evaluate(board).div_euclid(UNIT) + 2,
            None => sign * root.board().lead(),
        };
        let (share, guess) = (Bounds::up_to(board.in_play().into()), share_for(board, value));
        let next_guess_at = first_guess::next_pause(0);
        Self { root, pit, board, sign, share, guess, nodes: 0, next_guess_at }
    }

    /// Takes a good guess at the root's value, and turns off [`Self::improve_guess`].
    pub fn with_guess(mut self, value: i32) -> Self {
        self.guess(value);
        self.next_guess_at = u64::MAX;
        self
    }

    pub fn nodes_until_guess(&self) -> u64 {
        self.next_guess_at.saturating_sub(self.nodes)
    }

    /// Takes a guess from the heuristic search if one is due, and returns whether it did.
    pub fn improve_guess(&mut self, tablebase: Option<&Tablebase>, limits: Limits) -> Result<bool> {
        let is_due = self.nodes >= self.next_guess_at && self.next_guess_at < u64::MAX;
        if is_due {
            self.next_guess_at = first_guess::next_pause(self.nodes);
            self.guess(first_guess::estimate(self.root, self.pit, self.nodes, tablebase, limits)?);
        }
        Ok(is_due)
    }

    fn guess(&mut self, value: i32) {
        // Round up between two shares: the first test then separates them, and two prove either.
        self.guess = share_for(self.board, self.sign * value + 1);
    }

    /// What is proven about the root's value.
    pub fn proven(&self) -> ValueBounds {
        let root_value = |share| self.sign * (worst_value(self.board) + 2 * share);
        let bounds = Bounds::between(root_value(self.share.lower), root_value(self.share.upper));
        ValueBounds { pit: self.pit, bounds }
    }

    /// The root's value, once it is proven.
    pub fn value(&self) -> i32 {
        self.proven().bounds.lower
    }

    /// Reports the bounds so far, and returns the test to run, or `None` if they have met.
    pub fn next_test(&self, progress: &Progress) -> Option<NullWindowTest> {
        progress.report(self.pit, self.proven().bounds);
        self.likely_tests().next()
    }

    /// The tests that are still needed if the guess is right.
    pub fn likely_tests(&self) -> impl Iterator<Item = NullWindowTest> + use<> {
        let (Bounds { lower, upper }, board) = (self.share, self.board.pits());
        let thresholds = (self.guess.min(upper).max(lower + 1)..=upper).take(2);
        thresholds.map(move |threshold| NullWindowTest { board, threshold })
    }

    /// Whether a test succeeds if the guess is right.
    pub fn expects_success(&self, test: NullWindowTest) -> bool {
        test.threshold <= self.guess
    }

    /// Takes in the `bound` that a test has proven.
    pub fn narrow(&mut self, test: NullWindowTest, bound: i32) {
        // Clamp the bound: a damaged, unverified tablebase could make `lower` pass `upper`.
        let Bounds { lower, upper } = self.share;
        if bound >= test.threshold {
            self.share.lower = bound.min(upper);
        } else {
            self.share.upper = bound.max(lower);
        }
    }

    /// Runs tests until the value is proven. After an error, a later call goes on from there.
    pub fn run<E>(
        &mut self,
        progress: &Progress,
        mut run_test: impl FnMut(NullWindowTest) -> Result<i32, E>,
    ) -> Result<i32, E> {
        while let Some(test) = self.next_test(progress) {
            self.narrow(test, run_test(test)?);
        }
        Ok(self.value())
    }
}

/// Perfect play to the end from a `root` whose mover has this `value`. It reports the best move
/// while it proves the rest.
pub fn line<E>(
    root: Position,
    value: i32,
    progress: &Progress,
    mut run_test: impl FnMut(NullWindowTest) -> Result<i32, E>,
) -> Result<Vec<usize>, E> {
    let (mut line, mut position) = (Vec::new(), root);
    while !position.is_over() {
        let value = if position.turn() == root.turn() { value } else { -value };
        let pit = best_move(position, value, &mut run_test)?;
        line.push(pit);
        progress.report_best_move(Some(line[0]));
        position = position.advance_unchecked(pit).position;
    }
    progress.report_best_move(None);
    Ok(line)
}

/// A move that keeps the mover's `value`, in an unfinished position. Among equal moves it takes
/// the first in the [`line_order`].
pub fn best_move<E>(
    position: Position,
    value: i32,
    mut run_test: impl FnMut(NullWindowTest) -> Result<i32, E>,
) -> Result<usize, E> {
    let pits = line_order(position, value);
    // The least preferred move needs no test: if all the others fail, it keeps the value.
    for &pit in pits[1..].iter().rev() {
        let Advance { position: next, replay, .. } = position.advance_unchecked(pit);
        let next_value = if replay { value } else { -value };
        // No move beats the value, so one test shows whether this move keeps it. After a replay the
        // mover must reach that value's share; otherwise the opponent must fail to beat its own.
        let threshold = share_for(next.board(), next_value) + i32::from(!replay);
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
/// large board, testing moves in that order would take about as long as proving the value. So a
/// large board uses the prover's order, whose tests are mostly in the transposition table already.
fn line_order(position: Position, value: i32) -> Vec<usize> {
    let (board, mut pits) = (position.board(), Vec::from_iter(position.legal()));
    let large_game = position.rules().as_kalah().filter(|_| board.in_play() > LARGE_SEEDS);
    if let Some(forecaster) = large_game.and_then(Forecaster::for_large_boards) {
        let test = NullWindowTest { board: board.pits(), threshold: share_for(board, value) };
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

/// The value if the mover's share is 0. Each seed of share adds two.
fn worst_value(board: Board) -> i32 {
    board.lead() - i32::from(board.in_play())
}

/// The share that gives the mover this `value`.
fn share_for(board: Board, value: i32) -> i32 {
    (value - worst_value(board)) / 2
}
