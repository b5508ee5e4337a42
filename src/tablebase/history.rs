//! Exact values of Oware in a game that has earlier positions.
//!
//! A tablebase assumes that no position has come before. In a game, a return to an earlier position
//! can end the game with no further gain. So the history can only pull a gain towards 0, and only if
//! the side that gains cannot avoid such a position. Perfect play raises that side's [`Advantage`]
//! with every move, so its gain is safe unless it has had a greater advantage before. Otherwise a
//! [`Prover`] finds how much it can still gain.

use super::{Proofs, Prover, Tablebase};
use crate::error::Result;
use crate::game::{Position, RepetitionHistory, Side};
use crate::runtime::Limits;

/// More than any distance in a tablebase, so that one seed outweighs it.
const DISTANCES: i32 = 1024;

/// How well a side stands in the tablebase. A larger gain is better, and among equal gains the one
/// with the shorter distance to the next capture. It is 0 for a side that gains nothing.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Advantage(u16);

impl Tablebase {
    /// The side that gains in a position of Oware, and its advantage. `gain` is the mover's.
    #[inline(always)]
    pub fn advantage(&self, position: Position, gain: i32) -> Option<(Side, Advantage)> {
        (gain != 0).then(|| {
            let advantage = DISTANCES * gain.abs() - self.distance(position.board(), gain);
            (position.turn().other_unless(gain > 0), Advantage(advantage as u16))
        })
    }

    /// The mover's value in the game whose `history` ends at `position`.
    pub fn value_in_game(
        &self,
        position: Position,
        history: &RepetitionHistory,
        limits: Limits,
    ) -> Result<i32> {
        let (lead, gain) = (position.board().lead(), self.gain(position.board()));
        let Some((side, _)) = self.advantage(position, gain) else { return Ok(lead) };
        let proofs = &mut Proofs::default();
        for seeds in (1..=gain.abs()).rev() {
            let goal = (side, lead * gain.signum() + seeds);
            if Prover::new(self, position, history, goal, proofs, limits).succeeds()? {
                return Ok(lead + seeds * gain.signum());
            }
        }
        Ok(lead)
    }

    /// The same if the mover plays `pit`. It leaves the `history` as it was.
    pub fn value_in_game_after(
        &self,
        position: Position,
        pit: usize,
        history: &mut RepetitionHistory,
        limits: Limits,
    ) -> Result<i32> {
        let next = history.advance_unchecked(position, pit).position;
        let value = self.value_in_game(next, history, limits);
        history.undo();
        Ok(-value?)
    }

    /// Perfect play to the end of that game, in which the mover's value is `value`.
    pub fn line_in_game(
        &self,
        mut position: Position,
        mut history: RepetitionHistory,
        mut value: i32,
        limits: Limits,
    ) -> Result<Vec<usize>> {
        let mut line = Vec::new();
        while !position.is_over() {
            limits.check_cancelled()?;
            let mut pits = self.moves_best_first(position).peekable();
            // The last move needs no proof, since one of them has the position's value.
            while let Some(pit) = pits.next() {
                if pits.peek().is_none()
                    || self.value_in_game_after(position, pit, &mut history, limits)? == value
                {
                    line.push(pit);
                    position = history.advance_unchecked(position, pit).position;
                    break;
                }
            }
            value = -value;
        }
        Ok(line)
    }
}
