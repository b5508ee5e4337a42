//! The turn that stores the most seeds, by a depth-first search over its replays.

use std::collections::HashSet;

use crate::board::Board;
use crate::error::Halt;
use crate::game::{Position, RepetitionHistory};
use crate::runtime::{Limits, with_stack};

/// The limits are checked once in this many moves.
const MOVES_PER_CHECK: u64 = 1024;

/// A whole turn.
pub struct GreedyTurn {
    /// Its moves.
    pub pits: Vec<usize>,
    /// Whether every other turn was tried before the time ran out.
    pub exact: bool,
}

/// The whole turn that leaves the most in the mover's store, with any final sweep. `history` ends
/// at the `root`.
///
/// Among equal turns it takes the one whose pits are nearest the store.
pub fn greedy_turn(
    root: Position,
    history: RepetitionHistory,
    limits: Limits,
) -> Result<GreedyTurn, Halt> {
    let (turn, best, expanded) = Default::default();
    let mut search = Greedy { limits, history, moves: 0, turn, best, most: None, expanded };
    match search.expand(root) {
        Err(Halt::Cancelled) => Err(Halt::Cancelled),
        result => Ok(GreedyTurn { pits: search.best, exact: result.is_ok() }),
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
    most: Option<u8>,
    /// The boards so far on which the opponent has to pass. Many orders of moves lead to each.
    expanded: HashSet<Board>,
}

impl Greedy<'_> {
    fn expand(&mut self, position: Position) -> Result<(), Halt> {
        let board = position.board();
        if position.rules().must_pass(board.flipped()) && !self.expanded.insert(board) {
            return Ok(());
        }
        let all_seeds = board.own.store() + board.in_play();
        for pit in (0..position.rules().pits()).rev().filter(|&pit| position.legal().contains(pit))
        {
            if self.most == Some(all_seeds) {
                break;
            }
            self.moves += 1;
            // The first turn is always finished, so that there is one to give.
            if self.moves.is_multiple_of(MOVES_PER_CHECK) && self.most.is_some() {
                self.limits.check()?;
            }
            let next = self.history.advance_unchecked(position, pit);
            let store = Some(next.position.row(position.turn()).store());
            self.turn.push(pit);
            if next.replay && next.ending.is_none() {
                with_stack(|| self.expand(next.position))?;
            } else if store > self.most {
                self.most = store;
                self.best.clone_from(&self.turn);
            }
            self.turn.pop();
            self.history.undo();
        }
        Ok(())
    }
}
