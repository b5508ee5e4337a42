//! A game of Oware since its last capture, in few bytes: a batch holds millions.
//!
//! It keeps the moves instead of the boards, and a Bloom filter of the boards. The moves are played
//! again only if the filter may have seen the latest board. A rare long game goes on in a [`Trail`].

use crate::board::Board;
use crate::game::{Position, Trail};

/// The moves that fill the rest of a log's three cache lines.
const ROOM: usize = 103;

/// What the repetition rule needs of one game.
#[derive(Clone)]
#[repr(C, align(64))]
pub struct Log {
    /// Three hashed bits in one of these words for each board.
    filter: [u64; 8],
    first: Board,
    /// The game instead, once `len` is past [`ROOM`].
    trail: Option<Box<Trail>>,
    len: u8,
    moves: [u8; ROOM],
}

impl Log {
    pub fn new(first: Board) -> Self {
        let mut log = Self { filter: [0; 8], first, trail: None, len: 0, moves: [0; ROOM] };
        log.remember(first);
        log
    }

    /// The log of a game that has had these positions, if there is memory for it.
    pub fn of_history(history: &[Position]) -> Option<Self> {
        if let [only] = history {
            return Some(Self::new(only.board()));
        }
        let mut trail = Trail::default();
        for &position in history {
            trail.reserve().then(|| trail.visit(position))?;
        }
        Some(Self::of(trail))
    }

    fn of(trail: Trail) -> Self {
        Self { trail: Some(Box::new(trail)), len: u8::MAX, ..Self::new(Board::default()) }
    }

    /// Forgets everything before the board `first`.
    #[inline(always)]
    pub fn restart(&mut self, first: Board) {
        (self.filter, self.first, self.trail, self.len) = ([0; 8], first, None, 0);
        self.remember(first);
    }

    /// Adds a move that captured nothing and led to `board`, unless the log is full or the board
    /// may have come before. Then it is for [`Self::visit`].
    #[inline(always)]
    pub fn add_if_new(&mut self, pit: u8, board: Board) -> bool {
        let is_new = usize::from(self.len) < ROOM && !self.remember(board);
        if is_new {
            self.push(pit);
        }
        is_new
    }

    /// Adds a move from `before` to `now`, and tells how often that came before.
    #[cold]
    pub fn visit(&mut self, before: Position, pit: u8, now: Position) -> u8 {
        if usize::from(self.len) < ROOM {
            let twins = self.replayed(before).filter(|&earlier| earlier == now).count();
            self.push(pit);
            return twins as u8;
        }
        if self.trail.is_none() {
            let mut trail = Trail::default();
            self.replayed(before).for_each(|earlier| _ = trail.visit(earlier));
            *self = Self::of(trail);
        }
        self.trail.as_mut().map_or(0, |trail| trail.visit(now))
    }

    /// Makes room for one more move, if there is memory for it.
    pub fn reserve(&mut self) -> bool {
        self.trail.as_mut().is_none_or(|trail| trail.reserve())
    }

    /// The positions that could still come again, up to the current one.
    pub fn positions(&self, now: Position) -> Vec<Position> {
        let kept = self.trail.as_ref().map(|trail| trail.positions(now).collect());
        kept.unwrap_or_else(|| self.replayed(now).collect())
    }

    #[inline(always)]
    fn push(&mut self, pit: u8) {
        self.moves[usize::from(self.len)] = pit;
        self.len += 1;
    }

    /// Puts a board in the filter, and tells whether it may have been there.
    #[inline(always)]
    fn remember(&mut self, board: Board) -> bool {
        let hash = board.scatter();
        let bits = [55, 49, 43].into_iter().fold(0, |bits, at| bits | 1 << (hash >> at & 63));
        let word = &mut self.filter[(hash >> 61) as usize];
        std::mem::replace(word, *word | bits) & bits == bits
    }

    /// The positions from the first to the current one.
    fn replayed(&self, now: Position) -> impl Iterator<Item = Position> {
        let first = now.with(self.first, now.turn().other_unless(self.len.is_multiple_of(2)));
        let mut moves = self.moves[..self.len.into()].iter();
        std::iter::successors(Some(first), move |at| {
            moves.next().map(|&pit| at.with(at.ply(pit.into()).next(), at.turn().other()))
        })
    }
}
