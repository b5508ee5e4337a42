//! The timed search's transposition table, which lasts for one call and holds whole boards.

use std::sync::Mutex;

use crate::board::Board;
use crate::error::{Error, Result};

/// A value for the side to move.
#[derive(Clone, Copy, Debug, Default)]
pub struct Score {
    pub value: i32,
    /// Whether it rests on finished games alone, with no estimate.
    pub proven: bool,
}

/// The result of searching one board.
#[derive(Clone, Copy, Default)]
pub struct Note {
    pub board: Board,
    /// A hash of the earlier positions that could still repeat; the score holds only for those.
    pub past: u64,
    pub score: Score,
    pub depth: u16,
    pub pit: u8,
    /// Whether the score is a lower bound; otherwise it is an upper one.
    pub is_lower: bool,
}

/// A thread that finds a slot in use goes without it.
pub struct Notes(Vec<Mutex<Note>>);

impl Notes {
    pub fn new(bytes: usize) -> Result<Self> {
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
