//! The timed search's transposition table, which lasts for one call and holds whole boards.

use std::sync::Mutex;
use std::time::Duration;

use crate::board::Board;
use crate::error::{Error, Result};
use crate::game::{Advance, Position};

/// A hash of the positions, since the root, that could still come again.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Past(u64);

impl Past {
    /// The past after a move from `position`. It is a sum, since the order of those positions does
    /// not matter. Each term is mixed once more, as sums of plain scatters would collide: a scatter
    /// is nearly linear in the seeds.
    #[inline(always)]
    pub fn after(self, position: Position, next: &Advance) -> Self {
        if next.captured > 0 || !position.rules().can_repeat() {
            return Self::default();
        }
        let hash = position.board().scatter() ^ position.turn() as u64;
        Self(self.0.wrapping_add((hash ^ hash >> 32).wrapping_mul(hash | 1)))
    }
}

/// A value for the side to move.
#[derive(Clone, Copy, Debug, Default)]
pub struct Score {
    pub value: i32,
    /// Whether it rests on finished games alone, with no estimate.
    pub proven: bool,
}

/// On which side of the true value a score lies.
#[derive(Clone, Copy, Default)]
pub enum Bound {
    Lower,
    #[default]
    Upper,
}

/// The result of searching one board.
#[derive(Clone, Copy, Default)]
pub struct Note {
    pub board: Board,
    /// The score holds only after this past.
    pub past: Past,
    pub score: Score,
    pub depth: u16,
    pub pit: u8,
    pub bound: Bound,
}

/// A thread that finds a slot in use goes without it.
pub struct Notes(Vec<Mutex<Note>>);

/// About what a search writes in a second.
const BYTES_PER_SECOND: f64 = 4e7;
/// What a search of no depth would get. Each turn doubles it, up to [`MOST_DOUBLINGS`].
const BASE_BYTES: usize = 256;
const MOST_DOUBLINGS: u16 = 18;
const MIN_BYTES: usize = 4096;

impl Notes {
    /// Empty notes of at most `bytes`. Clearing them takes time, so a short search gets few.
    pub fn new(bytes: usize, time: Option<Duration>, depth: u16) -> Result<Self> {
        let for_time = time.map_or(bytes, |time| (time.as_secs_f64() * BYTES_PER_SECOND) as usize);
        let for_depth = BASE_BYTES << depth.min(MOST_DOUBLINGS);
        let bytes = bytes.min(for_time).min(for_depth).max(MIN_BYTES);
        let (mut slots, len) = (Vec::new(), bytes / size_of::<Mutex<Note>>());
        slots.try_reserve_exact(len).map_err(|why| Error::Memory(why.to_string()))?;
        slots.resize_with(len, Mutex::default);
        Ok(Self(slots))
    }

    #[inline]
    pub fn get(&self, board: Board) -> Option<Note> {
        Some(*self.slot(board).try_lock().ok()?).filter(|note| note.board == board)
    }

    #[inline]
    pub fn put(&self, note: Note) {
        if let Ok(mut slot) = self.slot(note.board).try_lock() {
            *slot = note;
        }
    }

    #[inline]
    fn slot(&self, board: Board) -> &Mutex<Note> {
        &self.0[((u128::from(board.scatter()) * self.0.len() as u128) >> 64) as usize]
    }
}
