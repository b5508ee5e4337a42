//! The repetition history: how often a position has come before, with the same side to move.
//!
//! In Oware turns alternate and stores only grow. So a repetition can only lie an even number of
//! moves back, and after the last capture.

use std::collections::BTreeSet;

use super::{Advance, Position};
use crate::board::Board;
use crate::rules::oware::MAX_REPEATS;

/// The first boards of a history are searched one by one, which is quickest for the usual short
/// one. Later boards are looked up in a tree, so that a very long game does not take quadratic time.
const SCANNED: usize = 256;

/// The boards of a game, up to the current one. It stays empty where none can repeat.
#[derive(Clone, Debug, Default)]
pub struct RepetitionHistory {
    boards: Vec<Board>,
    /// A Bloom filter of the boards, with two words for each side. A clear bit proves that a board
    /// is new.
    filter: [u64; 4],
    /// Each board after the first [`SCANNED`], with its index.
    later: BTreeSet<(Board, usize)>,
}

impl RepetitionHistory {
    /// The history of a game that starts at `position`.
    pub fn new(position: Position) -> Self {
        Self::from_iter([position])
    }

    /// Forgets everything before `position`.
    pub fn restart(&mut self, position: Position) {
        self.boards.clear();
        self.later.clear();
        self.filter = [0; 4];
        self.visit(position);
    }

    /// Makes room for one more position, if there is memory for it.
    pub fn reserve(&mut self) -> bool {
        self.boards.try_reserve(1).is_ok()
    }

    /// Each board as its mover saw it, in the order of play.
    pub(super) fn boards(&self) -> &[Board] {
        &self.boards
    }

    /// The positions that could still come again, up to the `current` one.
    pub fn positions(&self, current: Position) -> impl Iterator<Item = Position> {
        let seeds = current.board().in_play();
        let boards = &self.boards[self.boards.partition_point(|board| board.in_play() > seeds)..];
        let turn = move |at: usize| current.turn().other_unless((boards.len() - at) % 2 == 1);
        boards.iter().enumerate().map(move |(at, &board)| current.with(board, turn(at)))
    }

    /// Plays a move that is known to be legal from `position`, the current one, under all the rules.
    #[inline(always)]
    pub fn advance_unchecked(&mut self, position: Position, pit: usize) -> Advance {
        let next = position.advance_unchecked(pit);
        next.with_repetition_rule(self.visit(next.position))
    }

    /// Takes back the last [`Self::advance_unchecked`].
    #[inline(always)]
    pub fn undo(&mut self) {
        if let Some(board) = self.boards.pop()
            && self.boards.len() >= SCANNED
        {
            self.later.remove(&(board, self.boards.len()));
        }
    }

    /// Adds the next position of the game, and tells how often it came before.
    #[inline(always)]
    pub fn visit(&mut self, position: Position) -> u8 {
        if !position.rules().can_repeat() {
            return 0;
        }
        let (board, index) = (position.board(), self.boards.len());
        let hash = board.quick_hash() >> 57;
        let word = &mut self.filter[2 * (index % 2) + hash as usize / 64];
        let (bit, before) = (1 << (hash % 64), *word);
        *word |= bit;
        let count = if before & bit == 0 { 0 } else { self.count_before(board, index) };
        if index >= SCANNED {
            self.later.insert((board, index));
        }
        self.boards.push(board);
        count
    }

    /// How often `board` stands an even number of places before `index`.
    #[inline(always)]
    pub(super) fn count_before(&self, board: Board, index: usize) -> u8 {
        let stores = |board: &Board| (board.own.store(), board.other.store());
        let mut count = if index > SCANNED { self.count_later(board, index) } else { 0 };
        let mut at = index.min(SCANNED + index % 2);
        while at >= 2 && stores(&self.boards[at - 2]) == stores(&board) {
            at -= 2;
            count += u8::from(self.boards[at] == board);
        }
        count
    }

    /// [`Self::count_before`] among the boards that are not scanned.
    #[cold]
    fn count_later(&self, board: Board, index: usize) -> u8 {
        let visits = self.later.range((board, 0)..(board, index));
        visits.filter(|(_, at)| at % 2 == index % 2).take(MAX_REPEATS.into()).count() as u8
    }
}

/// The history of a game that has had these positions.
impl FromIterator<Position> for RepetitionHistory {
    fn from_iter<I: IntoIterator<Item = Position>>(positions: I) -> Self {
        let mut history = Self::default();
        positions.into_iter().for_each(|position| _ = history.visit(position));
        history
    }
}
