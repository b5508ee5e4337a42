//! Boards and sets of pits as a caller's arrays hold them.
//!
//! ```text
//! board   the mover's pits, its store, the other's pits, its store     a byte each
//! mask    0 or 1 for each pit
//! ```
//!
//! With the size known to the compiler, a row is read or written in a few whole words.

use crate::board::{Board, MAX_SEEDS, Pits, Row};
use crate::error::{Result, refuse};
use crate::game::{Position, Side};
use crate::rules::Rules;
use crate::runtime::with_capacity;

/// The bytes of one board with this many `pits` a side.
pub const fn board_bytes(pits: usize) -> usize {
    2 * (pits + 1)
}

/// One board, unless it holds too many seeds.
#[inline(always)]
pub(super) fn read<const PITS: usize>(bytes: &[u8]) -> Option<Board> {
    let bytes = &bytes[..board_bytes(PITS)];
    let row = |counts: &[u8]| Row::new(&counts[..PITS], counts[PITS]);
    let total: u16 = bytes.iter().map(|&count| u16::from(count)).sum();
    (u64::from(total) <= MAX_SEEDS)
        .then(|| Board { own: row(bytes), other: row(&bytes[PITS + 1..]) })
}

/// The position of each of the `boards`. `turn` gives a row's side to move.
pub fn positions(
    rules: Rules,
    boards: &[u8],
    turn: impl Fn(usize) -> Side,
) -> Result<Vec<Position>> {
    let rows = boards.chunks_exact(board_bytes(rules.pits()));
    let mut positions = with_capacity(rows.len())?;
    for (row, bytes) in rows.enumerate() {
        let Some(board) = sized!(rules.pits(), read)(bytes) else {
            refuse!("row {row} holds more than {MAX_SEEDS} seeds");
        };
        positions.push(Position::of(rules, board, turn(row)));
    }
    Ok(positions)
}

#[inline(always)]
pub(super) fn write<const PITS: usize>(board: Board, bytes: &mut [u8]) {
    for (row, shown) in [board.own, board.other].iter().zip(bytes.chunks_exact_mut(PITS + 1)) {
        shown.copy_from_slice(&row.packed::<PITS>()[..=PITS]);
    }
}

pub(super) fn mask<const PITS: usize>(pits: Pits) -> [u8; PITS] {
    Row::marking(pits).first_pits()
}

pub(super) fn write_boards<const PITS: usize>(boards: &[Board], bytes: &mut [u8]) {
    let rows = |board: Board| [board.own.packed::<PITS>(), board.other.packed::<PITS>()];
    write_words(boards, bytes, PITS + 1, rows);
}

pub(super) fn write_masks<const PITS: usize>(sets: &[Pits], bytes: &mut [u8]) {
    write_words(sets, bytes, PITS, |pits| [mask(pits)]);
}

/// Writes the first `width` bytes of each item's `words`. All but the last few are written whole,
/// which is quicker, and the next word overwrites what is spare.
#[inline(always)]
fn write_words<T: Copy, const WORDS: usize>(
    items: &[T],
    bytes: &mut [u8],
    width: usize,
    words: impl Fn(T) -> [[u8; 8]; WORDS],
) {
    const GROUP: usize = 8;
    let (groups, _) = items[..items.len().saturating_sub(GROUP)].as_chunks::<GROUP>();
    let span = GROUP * WORDS * width;
    for (at, group) in groups.iter().enumerate() {
        let room = &mut bytes[at * span..][..span + 8];
        for (item, &each) in group.iter().enumerate() {
            for (word, whole) in words(each).iter().enumerate() {
                room[(item * WORDS + word) * width..][..8].copy_from_slice(whole);
            }
        }
    }
    let rest = items[groups.len() * GROUP..].iter().flat_map(|&each| words(each));
    for (whole, room) in rest.zip(bytes[groups.len() * span..].chunks_exact_mut(width)) {
        room.copy_from_slice(&whole[..width]);
    }
}
