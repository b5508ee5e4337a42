//! Oware's repetition rule: a position that comes again with the same side to move ends the game.
//!
//! Turns alternate and stores only grow, so a twin can only lie an even number of moves back, and
//! after the last capture.

use super::{Advance, Position};
use crate::board::Board;
use crate::rules::Reason;

/// The boards of a game, up to the current one. It stays empty where none can repeat.
#[derive(Clone, Debug, Default)]
pub struct Trail {
    boards: Vec<Board>,
    /// Two words for each side, with a hashed bit for every board since the last restart. A clear
    /// bit spares the search for a twin.
    filter: [u64; 4],
}

impl Trail {
    /// The trail of a game that starts at `position`.
    pub fn new(position: Position) -> Self {
        let mut trail = Self::default();
        trail.visit(position);
        trail
    }

    /// Forgets everything before `position`.
    #[inline]
    pub fn restart(&mut self, position: Position) {
        self.boards.clear();
        self.filter = [0; 4];
        self.visit(position);
    }

    /// Makes room for one more position, if there is memory for it.
    #[inline]
    pub fn reserve(&mut self) -> bool {
        self.boards.try_reserve(1).is_ok()
    }

    /// Gives back the room that a long game took.
    pub fn shrink(&mut self) {
        self.boards.shrink_to(16);
    }

    /// The positions of the trail, which ends at `current`.
    pub fn positions(&self, current: Position) -> Vec<Position> {
        let turn = |at: usize| current.turn().other_unless((self.boards.len() - at) % 2 == 1);
        self.boards.iter().enumerate().map(|(at, &board)| current.with(board, turn(at))).collect()
    }

    /// Plays a legal move from `position`, the current one, under all the rules.
    #[inline(always)]
    pub fn advance_unchecked(&mut self, position: Position, pit: usize) -> Advance {
        let next = position.advance_unchecked(pit);
        if self.visit(next.position) && next.ending.is_none() {
            let ending = Some(Reason::Repetition);
            return Advance { position: next.position.swept(), ending, ..next };
        }
        next
    }

    /// Like [`Self::advance_unchecked`] for a move that is never taken back, so a capture clears the trail.
    #[inline(always)]
    pub fn advance_for_good(&mut self, position: Position, pit: usize) -> Advance {
        let next = self.advance_unchecked(position, pit);
        if next.captured > 0 {
            self.restart(next.position);
        }
        next
    }

    /// Takes back the last [`Self::advance_unchecked`].
    #[inline]
    pub fn retreat(&mut self) {
        self.boards.pop();
    }

    /// Adds the next position of the game, and tells whether it is a repetition.
    #[inline(always)]
    pub fn visit(&mut self, position: Position) -> bool {
        if !position.rules().can_repeat() {
            return false;
        }
        let board = position.board();
        let hash = board.scatter() >> 57;
        let (word, bit) =
            (&mut self.filter[2 * position.turn() as usize + hash as usize / 64], 1 << (hash % 64));
        let stores = |board: Board| (board.own.store(), board.other.store());
        let earlier = self.boards.iter().rev().skip(1).step_by(2);
        let repeats = *word & bit != 0
            && earlier
                .take_while(|twin| stores(**twin) == stores(board))
                .any(|twin| *twin == board);
        *word |= bit;
        self.boards.push(board);
        repeats
    }
}
