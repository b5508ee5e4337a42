//! A position with its history.

mod side;

mod position;

mod earlier;

mod record;
mod repetition;

pub use earlier::EarlierPositions;
pub use position::{Advance, Position, Setup};
pub use record::{EscapedLines, MAX_NESTING, Mark, Notes, ReadResult, Record, Tags};
pub use repetition::RepetitionHistory;
pub use side::Side;

use crate::error::Result;
use crate::rules::{Reason, Trace};

/// A search gets its own copy of up to this many positions, which is quicker to look through than a
/// shared index.
const MAX_COPIED: usize = 512;

/// A move that was played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    /// Who played it.
    pub side: Side,
    /// The pit, in that side's row.
    pub pit: usize,
    /// The seeds that the capture rule moved to the store.
    pub captured: u8,
    /// Whether the same side moves next.
    pub replay: bool,
}

/// A start and the legal moves played from it.
#[derive(Clone, Debug)]
pub struct Game {
    start: Position,
    /// Each move, and the position after it.
    history: Vec<(Move, Position)>,
    repetition_history: RepetitionHistory,
    ending: Option<Reason>,
    /// Its positions, for its variations to share. It is made when needed, and lasts until a push.
    index: Option<EarlierPositions>,
}

impl Game {
    /// A game with no moves yet.
    pub fn new(start: Position) -> Self {
        Self::following(None, start)
    }

    /// The same, where a return to one of the `earlier` positions is a repetition too.
    pub fn following(earlier: Option<EarlierPositions>, start: Position) -> Self {
        let repetition_history = RepetitionHistory::following(earlier, start);
        Self { start, history: Vec::new(), repetition_history, ending: start.ending(), index: None }
    }

    /// A variation with no moves yet, instead of the move with this number from 1.
    pub fn variation(&mut self, number: usize) -> Option<Self> {
        let start = self.before(number)?;
        let can_repeat = self.repeatable(number - 1).next().is_some();
        Some(Self::following(can_repeat.then(|| self.indexed(number - 1)), start))
    }

    /// Plays this game's moves in an `empty` game, which may have other rules or other earlier positions.
    pub fn replayed(&self, mut empty: Self) -> Result<Self> {
        for (played, _) in &self.history {
            empty.push(played.pit as u64)?;
        }
        Ok(empty)
    }

    /// Whether it goes on from positions that could come again.
    pub fn has_earlier_positions(&self) -> bool {
        self.repeatable(0).next().is_some()
    }

    /// The positions that could come again after this many moves, from the latest back. The
    /// position that those moves reach is not among them.
    pub fn repeatable(&self, moves: usize) -> impl Iterator<Item = Position> {
        let own = (0..moves).rev().map(|moves| self.after(moves));
        let earlier =
            self.repetition_history.earlier().into_iter().flat_map(EarlierPositions::backwards);
        let seeds = self.after(moves).board().in_play();
        own.chain(earlier)
            .take_while(move |at| at.rules().can_repeat() && at.board().in_play() == seeds)
    }

    /// Every position before the one that this many moves reach.
    fn indexed(&mut self, moves: usize) -> EarlierPositions {
        let index = self.index.take().unwrap_or_else(|| {
            let positions = (0..self.history.len()).map(|moves| self.after(moves)).collect();
            EarlierPositions::new(self.repetition_history.earlier().cloned(), positions)
        });
        self.index.insert(index).cut(moves)
    }

    /// The position that this many of its moves reach.
    fn after(&self, moves: usize) -> Position {
        moves.checked_sub(1).map_or(self.start, |last| self.history[last].1)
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
        (1..=self.history.len()).contains(&number).then(|| self.after(number - 1))
    }

    /// Each move, and the position after it.
    pub fn history(&self) -> &[(Move, Position)] {
        &self.history
    }

    /// What the repetition rule needs to go on from here. A review asks after each pop, so this
    /// must not take longer for a longer game.
    pub fn repetition_history(&mut self) -> RepetitionHistory {
        let (moves, position) = (self.history.len(), self.position());
        let latest: Vec<_> = self.repeatable(moves).take(MAX_COPIED + 1).collect();
        if latest.len() > MAX_COPIED {
            return RepetitionHistory::following(Some(self.indexed(moves)), position);
        }
        let mut repetition_history = RepetitionHistory::default();
        for position in latest.into_iter().rev().chain([position]) {
            repetition_history.visit(position);
        }
        repetition_history
    }

    /// The trace of the last move, if there is one.
    pub fn last_trace(&self) -> Option<Trace> {
        let (played, _) = self.history.last()?;
        let before = self.after(self.history.len() - 1);
        Some(before.rules().trace(before.board(), played.pit, self.ending))
    }

    /// Why the game ended, if it has.
    pub fn ending(&self) -> Option<Reason> {
        self.ending
    }

    /// Plays a move, if it is legal.
    pub fn push(&mut self, pit: u64) -> Result<Move> {
        let position = self.position();
        let (side, pit) = (position.turn(), position.check(pit)?);
        let next = self.repetition_history.advance_unchecked(position, pit);
        let played = Move { side, pit, captured: next.captured, replay: next.replay };
        self.history.push((played, next.position));
        (self.ending, self.index) = (next.ending, None);
        Ok(played)
    }

    /// Takes back the last move, if there is one.
    pub fn pop(&mut self) -> Option<Move> {
        let (played, _) = self.history.pop()?;
        self.repetition_history.undo();
        self.ending = None;
        Some(played)
    }
}
