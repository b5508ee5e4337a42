//! A position with its history.

mod side;

mod position;

mod record;
mod repetition;

use std::sync::Arc;

pub use position::{Advance, Position, Setup};
pub use record::{EscapedLines, MARKS, MAX_NESTING, Notes, ReadResult, Record, Tags};
pub use repetition::RepetitionHistory;
pub use side::Side;

use crate::error::Result;
use crate::rules::{Reason, Trace};

/// A move that was played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    pub side: Side,
    /// The pit, in that side's row.
    pub pit: usize,
    /// The seeds that the capture rule moved to the store.
    pub captured: u8,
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
    /// For a variation, the lines that it branches from, the nearest last. Each comes with the
    /// number of its boards that lie before the branch.
    parents: Vec<(Arc<RepetitionHistory>, usize)>,
    /// A copy of `repetition_history` that all its variations share, so that each starts in
    /// constant time. It is made when needed, and lasts until a push.
    shared: Option<Arc<RepetitionHistory>>,
}

impl Game {
    pub fn new(start: Position) -> Self {
        let (history, parents, shared) = Default::default();
        let repetition_history = RepetitionHistory::new(start);
        Self { start, history, repetition_history, ending: start.ending(), parents, shared }
    }

    /// The same, where a return to one of the `earlier` positions is a repetition too.
    pub fn following(earlier: RepetitionHistory, start: Position) -> Self {
        let len = earlier.boards().len();
        Self { parents: vec![(Arc::new(earlier), len)], ..Self::new(start) }
    }

    /// A variation with no moves yet, instead of the move with this number from 1.
    pub fn variation(&mut self, number: usize) -> Option<Self> {
        let mut variation = Self::new(self.before(number)?);
        if self.repeatable(number - 1).next().is_some() {
            let own = self.shared.get_or_insert_with(|| Arc::new(self.repetition_history.clone()));
            variation.parents = [&self.parents[..], &[(Arc::clone(own), number - 1)]].concat();
        }
        Some(variation)
    }

    /// Plays this game's moves in an `empty` game, which may have other rules or other parents.
    pub fn replayed(&self, mut empty: Self) -> Result<Self> {
        for (played, _) in &self.history {
            empty.push(played.pit as u64)?;
        }
        Ok(empty)
    }

    /// The positions that could come again after this many moves, from the latest back. The
    /// position that those moves reach is not among them.
    pub fn repeatable(&self, moves: usize) -> impl Iterator<Item = Position> {
        let (now, own) = (self.after(moves), self.repetition_history.boards().iter().take(moves));
        let earlier = self.parents.iter().flat_map(|(line, len)| &line.boards()[..*len]);
        (earlier.chain(own).rev())
            .take_while(move |board| board.in_play() == now.board().in_play())
            .zip([now.turn().other(), now.turn()].into_iter().cycle())
            .map(move |(&board, turn)| now.with(board, turn))
    }

    /// How often the position that the next move reaches has come before this variation began.
    fn count_in_parents(&self, next: Position) -> u8 {
        let (mut count, mut distance) = (0u8, self.history.len() + 1);
        for (line, len) in self.parents.iter().rev() {
            count = count.saturating_add(line.count_before(next.board(), len + distance % 2));
            distance += len;
        }
        count
    }

    /// The position that this many of its moves reach.
    fn after(&self, moves: usize) -> Position {
        moves.checked_sub(1).map_or(self.start, |last| self.history[last].1)
    }

    pub fn start(&self) -> Position {
        self.start
    }

    pub fn position(&self) -> Position {
        self.after(self.history.len())
    }

    /// The position before a move, by its number from 1, if the game has that move.
    pub fn before(&self, number: usize) -> Option<Position> {
        (1..=self.history.len()).contains(&number).then(|| self.after(number - 1))
    }

    pub fn history(&self) -> &[(Move, Position)] {
        &self.history
    }

    /// What the repetition rule needs to go on from here.
    pub fn repetition_history(&self) -> RepetitionHistory {
        let latest_first = Vec::from_iter(self.repeatable(self.history.len()));
        latest_first.into_iter().rev().chain([self.position()]).collect()
    }

    /// The trace of the last move, if there is one.
    pub fn last_trace(&self) -> Option<Trace> {
        let (played, _) = self.history.last()?;
        let before = self.after(self.history.len() - 1);
        Some(before.rules().trace(before.board(), played.pit, self.ending))
    }

    pub fn ending(&self) -> Option<Reason> {
        self.ending
    }

    /// Plays a move, if it is legal.
    #[inline(always)]
    pub fn push(&mut self, pit: u64) -> Result<Move> {
        let position = self.position();
        let (side, pit) = (position.turn(), position.check(pit)?);
        let next = position.advance_unchecked(pit);
        let in_parents = self.count_in_parents(next.position);
        let times_before = self.repetition_history.visit(next.position).saturating_add(in_parents);
        let next = next.with_repetition_rule(times_before);
        let played = Move { side, pit, captured: next.captured, replay: next.replay };
        self.history.push((played, next.position));
        (self.ending, self.shared) = (next.ending, None);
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
