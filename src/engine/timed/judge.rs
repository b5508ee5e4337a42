//! What is known of a position without searching it.
//!
//! Oware's endgames know no history. A cycle is worth 0, so a history can only draw a gain towards
//! 0, and only if the side that gains must go through a position that has come before. Perfect play
//! raises that side's [`Headway`] at every move. So its gain is safe unless it has stood better.

use super::estimate::Estimator;
use super::score::{Margins, UNIT};
use crate::board::Board;
use crate::endgames::Endgames;
use crate::game::{Advance, Position, Side, Trail};

/// What the endgames prove under the rules of a search.
#[derive(Clone, Copy, PartialEq)]
enum Proves {
    Margin,
    Winner,
    Nothing,
}

/// How well a side stands: more for a larger gain, and then for a nearer one. 0 if it gains nothing.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Headway(u16);

/// The positions before a node that could still come again.
#[derive(Clone, Copy, Default)]
pub struct Past {
    /// 0 if there are none.
    pub hash: u64,
    /// The most that each side has had among them.
    headway: [Headway; 2],
}

pub struct Judge<'a> {
    pub estimator: Estimator,
    endgames: Option<&'a Endgames>,
    /// The seeds that they had when the search began.
    known: u8,
    proves: Proves,
    /// The seeds in play at the root, where a side that gains has to be led on to its capture.
    leading_on: Option<u8>,
}

impl<'a> Judge<'a> {
    pub fn new(root: Position, endgames: Option<&'a Endgames>) -> Self {
        let rules = root.rules();
        let proves = match (rules.has_exact_endgames(), rules.has_endgames_of_same_winner()) {
            (true, _) => Proves::Margin,
            (false, true) => Proves::Winner,
            (false, false) => Proves::Nothing,
        };
        let known = endgames.map_or(0, Endgames::seeds) as u8;
        let leading_on = rules.can_repeat().then_some(root.board().in_play());
        Self { estimator: Estimator::new(rules), endgames, known, proves, leading_on }
    }

    /// The endgames, if they hold a board.
    #[inline(always)]
    pub fn endgames(&self, board: Board) -> Option<&'a Endgames> {
        self.endgames.filter(|_| (1..=self.known).contains(&board.in_play()))
    }

    /// The same, if they also prove something of it.
    #[inline(always)]
    pub fn proving_endgames(&self, board: Board) -> Option<&'a Endgames> {
        self.endgames(board).filter(|_| self.proves != Proves::Nothing)
    }

    /// The past of the position at which a `trail` ends.
    pub fn past_of(&self, root: Position, trail: &Trail) -> Past {
        let mut past = Past::default();
        if let Some(earlier) = trail.earlier() {
            // A search gets these only if they are too many to look up. No gain is then safe.
            past = Past { hash: earlier.hash(), headway: [Headway(u16::MAX); 2] };
        }
        // The last of the trail's positions is the root itself.
        let mut positions = trail.positions(root).peekable();
        while let Some(position) = positions.next().filter(|_| positions.peek().is_some()) {
            past = self.past_with(past, position);
        }
        past
    }

    /// The past after a move from `position`, unless no earlier position can come again.
    #[inline(always)]
    pub fn past_after(&self, past: Past, position: Position, next: &Advance) -> Option<Past> {
        let can_come_again = next.captured == 0 && position.rules().can_repeat();
        can_come_again.then(|| self.past_with(past, position))
    }

    #[inline(always)]
    fn past_with(&self, mut past: Past, position: Position) -> Past {
        // A sum, since the order of the positions does not matter.
        past.hash = past.hash.wrapping_add(position.board().fingerprint(position.turn() as u64));
        if let Some(endgames) = self.proving_endgames(position.board())
            && let Some((side, headway)) =
                headway(endgames, position, endgames.gain(position.board()))
        {
            past.headway[side as usize] = headway.max(past.headway[side as usize]);
        }
        past
    }

    /// The margins that perfect play can end with.
    #[inline(always)]
    pub fn range(&self, position: Position, past: &Past) -> Margins {
        let board = position.board();
        let (lead, seeds) = (board.lead(), i32::from(board.in_play()));
        let any = Margins { lower: lead - seeds, upper: lead + seeds };
        let Some(endgames) = self.proving_endgames(board) else { return any };
        let gain = endgames.gain(board);
        let has_slipped = |(side, now): (Side, Headway)| now < past.headway[side as usize];
        let is_safe = past.hash == 0 || !headway(endgames, position, gain).is_some_and(has_slipped);
        let kept = if is_safe { gain } else { 0 };
        let (lower, upper) = (lead + gain.min(kept), lead + gain.max(kept));
        match self.proves {
            Proves::Margin => Margins { lower, upper },
            _ => Margins {
                lower: if lower < 0 { any.lower } else { any.lower.max(lower.min(1)) },
                upper: if upper > 0 { any.upper } else { any.upper.min(upper.max(-1)) },
            },
        }
    }

    /// The mover's likely final margin, in [`UNIT`]s.
    #[inline(always)]
    pub fn guess(&mut self, board: Board) -> i32 {
        let lead = UNIT * board.lead();
        let Some(endgames) = self.endgames(board) else {
            return if board.in_play() == 0 { lead } else { lead + self.estimator.gain(board) };
        };
        let (gain, mut delay) = (endgames.gain(board), 0);
        if self.leading_on == Some(board.in_play()) {
            delay = (1 + endgames.distance(board, gain)).min(UNIT / 2 - 1);
        }
        lead + UNIT * gain - delay * gain.signum()
    }
}

/// The side that gains in a known position of Oware, and how well it stands.
#[inline(always)]
fn headway(endgames: &Endgames, position: Position, gain: i32) -> Option<(Side, Headway)> {
    (gain != 0).then(|| {
        let headway = 1024 * gain.abs() - endgames.distance(position.board(), gain);
        (position.turn().other_unless(gain > 0), Headway(headway as u16))
    })
}
