//! Values and perfect play, read from a tablebase.

use std::cmp::Reverse;

use super::Tablebase;
use crate::board::Pits;
use crate::error::{Result, refuse};
use crate::game::{Position, RepetitionHistory};
use crate::notation::variant;
use crate::rules::Rules;

impl Tablebase {
    /// Refuses rules for which this tablebase does not even give estimates.
    pub fn check_serves(&self, rules: Rules) -> Result<()> {
        if !self.rules.shares_tablebase_with(rules) {
            let [given, own] = [rules, self.rules].map(variant::title);
            refuse!("position is of {given}, and this tablebase is for {own}");
        }
        Ok(())
    }

    /// The mover's value, if the tablebase holds the position and is exact under its rules.
    pub fn probe(&self, position: Position) -> Result<i32> {
        let (rules, board) = (position.rules(), position.board());
        self.check_serves(rules)?;
        if !rules.has_exact_tablebase() {
            refuse!(
                "a tablebase is exact for Oware only with cycle='split' and end_at_majority=False; \
                 for {rules}, use search(). For the board's value under the tablebase's own rules, \
                 probe Position(tablebase.rules, p.south, p.north, p.turn)"
            );
        } else if !self.contains(board) {
            let (seeds, most) = (board.in_play(), self.seeds());
            refuse!("position has {seeds} seeds in play, and this tablebase holds up to {most}");
        }
        self.check_unchanged()?;
        let value = self.value(board);
        self.check_unchanged().map(|()| value)
    }

    /// The mover's value if it plays `pit`, which must lead to a position in the tablebase.
    pub fn value_after(&self, position: Position, pit: usize) -> i32 {
        let next = position.advance_unchecked(pit);
        let value = self.value(next.position.board());
        if next.replay { value } else { -value }
    }

    /// Perfect play to the end from a position in the tablebase, at which `history` ends.
    ///
    /// Among equal moves it takes the shortest way to the next capture. So the side that is gaining
    /// never repeats a position of this line.
    pub fn line(&self, mut position: Position, mut history: RepetitionHistory) -> Vec<usize> {
        let mut line = Vec::new();
        while let Some(pit) = self.best_among(position, position.legal()) {
            line.push(pit);
            position = history.advance_unchecked(position, pit).position;
        }
        line
    }

    /// The best of these legal moves: by its value, then by the shortest way to the next capture.
    pub(super) fn best_among(&self, position: Position, pits: Pits) -> Option<usize> {
        pits.max_by_key(|&pit| {
            (self.value_after(position, pit), Reverse(self.distance_after(position, pit)))
        })
    }

    /// The legal moves, in the order of [`Self::best_among`].
    pub(super) fn moves_best_first(&self, position: Position) -> impl Iterator<Item = usize> {
        let mut untried = position.legal();
        std::iter::from_fn(move || {
            let best = self.best_among(position, untried)?;
            untried = untried.without(Pits::only(best));
            Some(best)
        })
    }

    /// [`Self::distance`] after a quiet move of Oware. Otherwise `None`, which counts as shortest.
    fn distance_after(&self, position: Position, pit: usize) -> Option<i32> {
        let board = position.advance_unchecked(pit).position.board();
        let is_quiet = self.rules.can_repeat() && board.in_play() == position.board().in_play();
        is_quiet.then(|| self.distance(board, self.gain(board)))
    }
}
