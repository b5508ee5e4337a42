//! Perfect play, read off the endgames.

use std::cmp::Reverse;

use super::Endgames;
use crate::game::{Position, Trail};

impl Endgames {
    /// The mover's final margin if it plays `pit`, which leads to a known position.
    pub fn margin_after(&self, position: Position, pit: usize) -> i32 {
        let next = position.advance_unchecked(pit);
        let margin = self.margin(next.position.board());
        if next.replay { margin } else { -margin }
    }

    /// Perfect play to the end from a known position, at which the `trail` ends. The side that is
    /// gaining never lets a position of this line come again.
    pub fn line(&self, mut position: Position, mut trail: Trail) -> Vec<usize> {
        let mut line = Vec::new();
        let merit =
            |position, pit| (self.margin_after(position, pit), Reverse(self.delay(position, pit)));
        while let Some(pit) = position.legal().max_by_key(|&pit| merit(position, pit)) {
            line.push(pit);
            position = trail.advance_for_good(position, pit).position;
        }
        line
    }

    /// How far a move leaves the next capture or the end, where a game could go round in circles.
    fn delay(&self, position: Position, pit: usize) -> Option<i32> {
        let board = position.advance_unchecked(pit).position.board();
        let is_quiet = self.rules.can_repeat() && board.in_play() == position.board().in_play();
        is_quiet.then(|| self.distance(board, self.gain(board)))
    }
}
