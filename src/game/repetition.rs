//! The repetition history: how often a position has come before, with the same side to move.
//!
//! In Oware turns alternate and stores only grow. So a repetition can only lie an even number of
//! moves back, and after the last capture.

use std::collections::HashMap;

use super::{Advance, EarlierPositions, Position};
use crate::board::Board;
use crate::rules::Reason;

/// The first boards of a history are searched one by one, which is quickest for the usual short
/// one. Later boards are counted in a hash map, so that a game of any length takes linear time.
const SCANNED: usize = 256;
/// Few histories outgrow this many boards.
const DEFAULT_CAPACITY: usize = 64;

/// How often each board has come, on an even or an odd move.
type Visits = HashMap<(Board, usize), u8>;

/// The boards of a game, up to the current one. It stays empty where none can repeat.
#[derive(Clone, Debug, Default)]
pub struct RepetitionHistory {
    boards: Vec<Board>,
    /// A Bloom filter of the boards since the last restart, with two words for each side. A clear
    /// bit proves that a board is new.
    filter: [u64; 4],
    /// The boards after the first [`SCANNED`].
    later: Option<Visits>,
    /// What came before the first board.
    earlier: Option<EarlierPositions>,
}

impl RepetitionHistory {
    /// The history of a game that starts at `position`.
    pub fn new(position: Position) -> Self {
        Self::following(None, position)
    }

    /// The same, where the game goes on from `earlier` positions.
    pub fn following(earlier: Option<EarlierPositions>, position: Position) -> Self {
        let mut history = Self { earlier, ..Self::default() };
        history.visit(position);
        history
    }

    /// What came before the first of its [`Self::positions`].
    pub fn earlier(&self) -> Option<&EarlierPositions> {
        self.earlier.as_ref()
    }

    /// An empty history that will seldom need to grow.
    pub fn with_default_capacity() -> Self {
        Self { boards: Vec::with_capacity(DEFAULT_CAPACITY), ..Self::default() }
    }

    /// Forgets everything before `position`.
    #[inline]
    pub fn restart(&mut self, position: Position) {
        self.boards.clear();
        (self.filter, self.later, self.earlier) = ([0; 4], None, None);
        self.visit(position);
    }

    /// Makes room for one more position, if there is memory for it.
    #[inline]
    pub fn reserve(&mut self) -> bool {
        self.boards.try_reserve(1).is_ok()
            && self.later.as_mut().is_none_or(|later| later.try_reserve(1).is_ok())
    }

    /// The positions that could still come again, up to the `current` one.
    pub fn positions(&self, current: Position) -> impl Iterator<Item = Position> {
        let seeds = current.board().in_play();
        let boards = &self.boards[self.boards.partition_point(|board| board.in_play() > seeds)..];
        let turn = move |at: usize| current.turn().other_unless((boards.len() - at) % 2 == 1);
        boards.iter().enumerate().map(move |(at, &board)| current.with(board, turn(at)))
    }

    /// Those [`Self::positions`] and the [`Self::earlier`] ones that could still come again.
    pub fn all_positions(&self, current: Position) -> impl Iterator<Item = Position> {
        let earlier = self.earlier.iter().flat_map(EarlierPositions::backwards);
        let seeds = current.board().in_play();
        self.positions(current).chain(earlier.take_while(move |at| at.board().in_play() == seeds))
    }

    /// Plays a move that is known to be legal from `position`, the current one, under all the rules.
    #[inline(always)]
    pub fn advance_unchecked(&mut self, position: Position, pit: usize) -> Advance {
        let next = position.advance_unchecked(pit);
        let (reached, times_before) = (next.position, self.visit(next.position));
        if times_before > 0
            && next.ending.is_none()
            && let Some(end) = reached.rules().end_by_repetition(reached.board(), times_before)
        {
            let position = reached.with(end, reached.turn());
            return Advance { position, ending: Some(Reason::Repetition), ..next };
        }
        next
    }

    /// [`Self::advance_unchecked`] without inlining, like [`Position::advance_outlined`].
    #[inline(never)]
    pub fn advance_outlined(&mut self, position: Position, pit: usize) -> Advance {
        self.advance_unchecked(position, pit)
    }

    /// [`Self::advance_unchecked`] for a move that is never taken back, so that a capture clears
    /// the history.
    #[inline(always)]
    pub fn advance_without_undo(&mut self, position: Position, pit: usize) -> Advance {
        let next = self.advance_unchecked(position, pit);
        if next.captured > 0 {
            self.restart(next.position);
        }
        next
    }

    /// Takes back the last [`Self::advance_unchecked`].
    #[inline]
    pub fn undo(&mut self) {
        if let Some(board) = self.boards.pop()
            && self.boards.len() >= SCANNED
        {
            self.forget_later(board);
        }
    }

    /// Adds the next position of the game, and tells how often it came before.
    #[inline(always)]
    pub fn visit(&mut self, position: Position) -> u8 {
        if !position.rules().can_repeat() {
            return 0;
        }
        let board = position.board();
        let hash = board.quick_hash() >> 57;
        let word = &mut self.filter[2 * position.turn() as usize + hash as usize / 64];
        let (bit, before) = (1 << (hash % 64), *word);
        *word |= bit;
        let mut count = if before & bit == 0 { 0 } else { self.scan(board) };
        if self.boards.len() >= SCANNED {
            count = count.saturating_add(self.count_later(board));
        }
        if let Some(earlier) = &self.earlier {
            count = count.saturating_add(earlier.count(position));
        }
        self.boards.push(board);
        count
    }

    /// How often the next board occurs among the first [`SCANNED`].
    #[inline(always)]
    fn scan(&self, board: Board) -> u8 {
        let stores = |board: &Board| (board.own.store(), board.other.store());
        let (mut count, len) = (0, self.boards.len());
        let mut at = len.min(SCANNED + len % 2);
        while at >= 2 && stores(&self.boards[at - 2]) == stores(&board) {
            at -= 2;
            count += u8::from(self.boards[at] == board);
        }
        count
    }

    /// Adds the next board to the map, and returns how often it was there already.
    #[cold]
    fn count_later(&mut self, board: Board) -> u8 {
        let later = self.later.get_or_insert_default();
        let visits = later.entry((board, self.boards.len() % 2)).or_default();
        std::mem::replace(visits, visits.saturating_add(1))
    }

    /// Takes the board that has just been popped out of the map.
    #[cold]
    fn forget_later(&mut self, board: Board) {
        let (later, key) = (self.later.get_or_insert_default(), (board, self.boards.len() % 2));
        if let Some(visits @ 2..) = later.remove(&key) {
            later.insert(key, visits - 1);
        }
    }
}
