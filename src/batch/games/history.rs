//! A compact repetition history, for batches that hold millions of games of Oware.
//!
//! It keeps the moves since the last capture instead of the boards, and a Bloom filter of the
//! boards. The moves are replayed only if the filter may have seen the latest board. A rare long
//! game moves to a full [`RepetitionHistory`]. A full one for every game makes a step about twice as
//! slow, and takes over three times the memory.

use crate::board::Board;
use crate::game::{Position, RepetitionHistory, Side};
use crate::rules::Rules;

/// Chosen so that a [`CompactHistory`] is exactly three cache lines.
const MAX_MOVES: usize = 103;

/// What the repetition rule needs of one game.
#[derive(Clone)]
#[repr(C, align(64))]
pub struct CompactHistory {
    /// Three hashed bits in one of these words for each board.
    filter: [u64; 8],
    first: Board,
    /// The history instead of the other fields, once `len` is past [`MAX_MOVES`].
    full: Option<Box<RepetitionHistory>>,
    len: u8,
    moves: [u8; MAX_MOVES],
}

impl CompactHistory {
    pub fn new(first: Board) -> Self {
        let mut compact = Self { filter: [0; 8], first, full: None, len: 0, moves: [0; MAX_MOVES] };
        compact.insert_in_filter(first);
        compact
    }

    /// The history of a game that has had these positions, if there is memory for it.
    pub fn of_positions(positions: &[Position]) -> Option<Self> {
        if let [only] = positions {
            return Some(Self::new(only.board()));
        }
        let mut full = RepetitionHistory::default();
        for &position in positions {
            full.reserve().then(|| full.visit(position))?;
        }
        Some(Self::of_full(full))
    }

    fn of_full(full: RepetitionHistory) -> Self {
        Self { full: Some(Box::new(full)), len: u8::MAX, ..Self::new(Board::default()) }
    }

    /// Forgets everything before the board `first`.
    #[inline(always)]
    pub fn restart(&mut self, first: Board) {
        (self.filter, self.first, self.full, self.len) = ([0; 8], first, None, 0);
        self.insert_in_filter(first);
    }

    /// Adds a move that led to `board`, unless there is no room or the board may have come before.
    /// A capture then needs [`Self::restart`], and any other move that was not added [`Self::visit`].
    #[inline(always)]
    pub fn add_if_new(&mut self, pit: u8, board: Board) -> bool {
        let is_new = usize::from(self.len) < MAX_MOVES && !self.insert_in_filter(board);
        if is_new {
            self.push(pit);
        }
        is_new
    }

    /// Adds a move that led to `now`, and tells how often that came before.
    #[cold]
    pub fn visit(&mut self, pit: u8, now: Position) -> u8 {
        let mover = now.turn().other();
        if usize::from(self.len) < MAX_MOVES {
            let count = self.replayed(now.rules(), mover).filter(|&earlier| earlier == now).count();
            self.push(pit);
            return count as u8;
        }
        if self.full.is_none() {
            *self = Self::of_full(self.replayed(now.rules(), mover).collect());
        }
        self.full.as_mut().map_or(0, |full| full.visit(now))
    }

    /// Makes room for one more move, if there is memory for it.
    pub fn reserve(&mut self) -> bool {
        self.full.as_mut().is_none_or(|full| full.reserve())
    }

    /// The positions that could still come again, up to the current one.
    pub fn positions(&self, now: Position) -> Vec<Position> {
        let kept = self.full.as_ref().map(|full| full.positions(now).collect());
        kept.unwrap_or_else(|| self.replayed(now.rules(), now.turn()).collect())
    }

    fn push(&mut self, pit: u8) {
        self.moves[usize::from(self.len)] = pit;
        self.len += 1;
    }

    /// Puts a board in the filter, and tells whether it may have been there.
    #[inline(always)]
    fn insert_in_filter(&mut self, board: Board) -> bool {
        let hash = board.quick_hash();
        let bits = [55, 49, 43].into_iter().fold(0, |bits, at| bits | 1 << (hash >> at & 63));
        let word = &mut self.filter[(hash >> 61) as usize];
        std::mem::replace(word, *word | bits) & bits == bits
    }

    /// The positions from the first to the latest one, in which it is this side's `turn`.
    fn replayed(&self, rules: Rules, turn: Side) -> impl Iterator<Item = Position> {
        let first = Position::of(rules, self.first, turn.other_unless(self.len.is_multiple_of(2)));
        let mut moves = self.moves[..self.len.into()].iter();
        std::iter::successors(Some(first), move |at| {
            moves.next().map(|&pit| at.with(at.ply(pit.into()).next(), at.turn().other()))
        })
    }
}
