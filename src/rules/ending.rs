//! The end of a game: why it came, and who gets the seeds that are left.

use crate::board::{Board, Row};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// Kalah and Mangala: a row's pits are empty.
    EmptyRow,
    /// Kalah with passes: every pit is empty.
    EmptyBoard,
    /// Oware: a store holds more than half the seeds.
    Majority,
    NoMove,
    /// Oware: a position came back.
    Repetition,
}

impl Reason {
    /// The reason's name in Python.
    pub fn name(self) -> &'static str {
        match self {
            Self::EmptyRow => "empty_row",
            Self::EmptyBoard => "empty_board",
            Self::Majority => "majority",
            Self::NoMove => "no_move",
            Self::Repetition => "repetition",
        }
    }
}

/// Whether a store holds more than half the seeds, so that the other cannot catch up.
pub fn has_majority(board: Board) -> bool {
    is_majority(board.own.store().max(board.other.store()), board.total())
}

/// Whether `seeds` are more than half of the `total`.
pub const fn is_majority(seeds: u8, total: u8) -> bool {
    seeds > total / 2
}

/// A side's score at the end of Kalah or Oware: it takes the seeds that are `left` in its own pits.
pub const fn final_score(store: u8, left: u8) -> u8 {
    store.wrapping_add(left)
}

/// The board with empty pits, and each side's [`final_score`] in its store.
pub(super) const fn swept(board: Board) -> Board {
    const fn sweep(row: Row) -> Row {
        Row::EMPTY.plus(Row::STORE, final_score(row.store(), row.in_play()))
    }
    Board { own: sweep(board.own), other: sweep(board.other) }
}

/// The board with empty pits, and half of their seeds in each store. An odd one goes to nobody.
pub(super) const fn split(board: Board) -> Board {
    const fn take(row: Row, half: u8) -> Row {
        Row::EMPTY.plus(Row::STORE, row.store() + half)
    }
    let half = board.in_play() / 2;
    Board { own: take(board.own, half), other: take(board.other, half) }
}
