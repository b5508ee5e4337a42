//! Exact values of Oware in a game that has earlier positions.
//!
//! A tablebase assumes that no position has come before. In a game, a return to an earlier position
//! can end the game with no further gain. So the history can only pull a gain towards 0, and only if
//! the side that gains cannot avoid such a position. Perfect play raises that side's [`Advantage`]
//! with every move, so its gain is safe unless it has had a greater advantage before. Otherwise a
//! [`Detour`] finds how much it can still gain.

use std::collections::{HashMap, HashSet};

use super::Tablebase;
use crate::error::Result;
use crate::game::{Position, RepetitionHistory, Side};
use crate::runtime::{Limits, with_stack};

/// More than any distance in a tablebase, so that one seed outweighs it.
const DISTANCES: i32 = 1024;
/// The limits are checked once in this many positions.
const POSITIONS_PER_CHECK: usize = 1024;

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
        let mut detour = Detour::new(self, side, position, history, limits);
        for gain in (1..=gain.abs()).rev().map(|seeds| seeds * gain.signum()) {
            if detour.reaches(position, seen_by(side, position, lead + gain))? {
                return Ok(lead + gain);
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

/// A search for a way in which one side gains, without meeting a position that would end the game.
///
/// A side that can force a gain never needs to repeat a position. So the result for a position does
/// not depend on the path to it, and each is searched only once in a pass.
struct Detour<'a> {
    tablebase: &'a Tablebase,
    limits: Limits<'a>,
    /// The side that gains.
    side: Side,
    /// The positions that have come so often that one more visit ends the game.
    fatal: HashSet<Position>,
    /// From this advantage on, the side's perfect play meets none of them.
    safe_advantage: Advantage,
    /// The positions from which the side is proven to reach its target.
    proven: HashSet<Position>,
    /// The positions that this pass has entered.
    entered: HashSet<Position>,
}

impl<'a> Detour<'a> {
    fn new(
        tablebase: &'a Tablebase,
        side: Side,
        root: Position,
        history: &RepetitionHistory,
        limits: Limits<'a>,
    ) -> Self {
        let mut visits = HashMap::<Position, u8>::new();
        for position in history.positions(root) {
            let count = visits.entry(position).or_default();
            *count = count.saturating_add(1);
        }
        visits.retain(|at, &mut count| at.rules().end_by_repetition(at.board(), count).is_some());
        let advantages =
            visits.keys().filter_map(|&at| tablebase.advantage(at, tablebase.gain(at.board())));
        let own = advantages.filter(|&(gainer, _)| gainer == side).map(|(_, advantage)| advantage);
        let safe_advantage = own.max().unwrap_or_default();
        let (proven, entered) = Default::default();
        let fatal = visits.into_keys().collect();
        Self { tablebase, limits, side, fatal, safe_advantage, proven, entered }
    }

    /// Whether the side can end with a value of `target`, which is more than it has at `root`. The
    /// target must not rise from one call to the next.
    fn reaches(&mut self, root: Position, target: i32) -> Result<bool> {
        // A pass counts a position that it is still searching as a failure. If that position is
        // proven later, those failures may be wrong, and another pass is needed.
        loop {
            let proven_before = self.proven.len();
            self.entered.clear();
            let is_reached = self.search(root, target)?;
            if is_reached || self.proven.len() == proven_before {
                return Ok(is_reached);
            }
        }
    }

    /// One pass of [`Self::reaches`], from a position where the tablebase promises the `target`.
    fn search(&mut self, position: Position, target: i32) -> Result<bool> {
        let advantage = self.tablebase.advantage(position, self.tablebase.gain(position.board()));
        let is_safe = advantage.is_some_and(|(_, advantage)| advantage >= self.safe_advantage);
        if is_safe || self.proven.contains(&position) {
            return Ok(true);
        } else if !self.entered.insert(position) {
            return Ok(false);
        } else if self.entered.len().is_multiple_of(POSITIONS_PER_CHECK) {
            self.limits.check()?;
        }
        // The side needs one move that succeeds, and its opponent one that fails.
        let is_sides_move = position.turn() == self.side;
        let mut is_reached = !is_sides_move;
        for pit in self.tablebase.moves_best_first(position) {
            let next = position.advance_unchecked(pit).position;
            let is_promised =
                seen_by(self.side, next, self.tablebase.value(next.board())) >= target;
            // After a capture, or at the end of the game, the history no longer matters.
            let is_quiet = next.board().in_play() == position.board().in_play();
            is_reached = is_promised
                && !self.fatal.contains(&next)
                && (!is_quiet || with_stack(|| self.search(next, target))?);
            if is_reached == is_sides_move {
                break;
            }
        }
        if is_reached {
            self.proven.insert(position);
        }
        Ok(is_reached)
    }
}

/// Converts the value of the mover in `position` to that of `side`.
fn seen_by(side: Side, position: Position, value: i32) -> i32 {
    if position.turn() == side { value } else { -value }
}
