//! The turn that stores the most seeds, by a depth-first search over its replays.

use std::collections::HashSet;

use crate::board::Board;
use crate::error::Halt;
use crate::game::{Position, RepetitionHistory};
use crate::runtime::{Limits, with_stack};

/// The limits are checked once in this many moves.
const MOVES_PER_CHECK: u64 = 1024;

/// The whole turn that leaves the most in the mover's store, with any final sweep. `history` ends
/// at the `root`.
///
/// Among equal turns it takes the one whose pits are nearest the store.
/// The flag tells whether every other turn was tried before the time ran out.
pub fn greedy_turn(
    root: Position,
    history: RepetitionHistory,
    limits: Limits,
) -> Result<(Vec<usize>, bool), Halt> {
    let (turn, best, expanded) = Default::default();
    let mut search = Greedy { limits, history, moves: 0, turn, best, best_store: None, expanded };
    match search.expand(root) {
        Err(Halt::Cancelled) => Err(Halt::Cancelled),
        result => Ok((search.best, result.is_ok())),
    }
}

struct Greedy<'a> {
    limits: Limits<'a>,
    history: RepetitionHistory,
    moves: u64,
    /// The pits from the root to the current position.
    turn: Vec<usize>,
    /// The best whole turn so far, and the store that it leaves.
    best: Vec<usize>,
    best_store: Option<u8>,
    /// The expanded boards on which the opponent must pass. Many orders of moves transpose to each.
    expanded: HashSet<Board>,
}

impl Greedy<'_> {
    fn expand(&mut self, position: Position) -> Result<(), Halt> {
        let board = position.board();
        if position.rules().must_pass(board.flipped()) && !self.expanded.insert(board) {
            return Ok(());
        }
        let all_seeds = board.own.store() + board.in_play();
        for pit in position.legal().rev() {
            if self.best_store == Some(all_seeds) {
                break;
            }
            self.moves += 1;
            // Never stop before one turn is complete, so that there is always a result.
            if self.moves.is_multiple_of(MOVES_PER_CHECK) && self.best_store.is_some() {
                self.limits.check()?;
            }
            let next = self.history.advance_unchecked(position, pit);
            let store = Some(next.position.row(position.turn()).store());
            self.turn.push(pit);
            if next.replay && next.ending.is_none() {
                with_stack(|| self.expand(next.position))?;
            } else if store > self.best_store {
                self.best_store = store;
                self.best.clone_from(&self.turn);
            }
            self.turn.pop();
            self.history.undo();
        }
        Ok(())
    }
}
