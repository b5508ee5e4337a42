//! A position with its history.

mod side;

mod position;

mod record;
mod trail;

pub use position::{Advance, Position};
pub use record::{MAX_NESTING, Mark, Notes, Record, Tags};
pub use side::Side;
pub use trail::Trail;

use crate::error::Result;
use crate::rules::Reason;

/// A move that was played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    /// Who played it.
    pub side: Side,
    /// The pit, in that side's row.
    pub pit: usize,
    /// The seeds that the capture rule moved to the store.
    pub captured: u8,
    /// Whether the last seed earned another move.
    pub replay: bool,
}

/// A start and the legal moves played from it.
#[derive(Clone, Debug)]
pub struct Game {
    start: Position,
    /// Each move, and the position after it.
    history: Vec<(Move, Position)>,
    trail: Trail,
    ending: Option<Reason>,
}

impl Game {
    /// A game with no moves yet.
    pub fn new(start: Position) -> Self {
        Self { start, history: Vec::new(), trail: Trail::new(start), ending: start.ending() }
    }

    /// The first position.
    pub fn start(&self) -> Position {
        self.start
    }

    /// The current position.
    pub fn position(&self) -> Position {
        self.history.last().map_or(self.start, |&(_, position)| position)
    }

    /// The position before a move, by its number from 1, if the game has that move.
    pub fn before(&self, number: usize) -> Option<Position> {
        (1..=self.history.len())
            .contains(&number)
            .then(|| number.checked_sub(2).map_or(self.start, |at| self.history[at].1))
    }

    /// Each move, and the position after it.
    pub fn history(&self) -> &[(Move, Position)] {
        &self.history
    }

    /// What the repetition rule needs to go on from here.
    pub fn trail(&self) -> Trail {
        self.trail.since_capture(self.position())
    }

    /// Why the game ended, if it has.
    pub fn ending(&self) -> Option<Reason> {
        self.ending
    }

    /// Plays a move, if it is legal.
    pub fn push(&mut self, pit: u64) -> Result<Move> {
        let position = self.position();
        let (side, pit) = (position.turn(), position.check(pit)?);
        let next = self.trail.advance_unchecked(position, pit);
        let played = Move { side, pit, captured: next.captured, replay: next.replay };
        self.history.push((played, next.position));
        self.ending = next.ending;
        Ok(played)
    }

    /// Takes back the last move, if there is one.
    pub fn pop(&mut self) -> Option<Move> {
        let (played, _) = self.history.pop()?;
        self.trail.retreat();
        self.ending = None;
        Some(played)
    }
}
