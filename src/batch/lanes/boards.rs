//! Transposes boards into lanes and back. A board is 16 bytes, so 16 boards make a square.

use bytemuck::must_cast;
use wide::u8x16;

use super::{LANES, Rows, Vector};
use crate::board::{Board, Row};

const SIDE: usize = 16;

type Square = [u8x16; SIDE];

impl<const PITS: usize> Rows<PITS> {
    #[inline(always)]
    pub(super) fn of(boards: &[Board; LANES]) -> Self {
        let mut rows = Self { pits: [[[0; LANES]; PITS]; 2], stores: [[0; LANES]; 2] };
        for (part, boards) in boards.as_chunks::<SIDE>().0.iter().enumerate() {
            let mut square = Square::default();
            for (line, board) in square.iter_mut().zip(boards) {
                *line = must_cast([board.own.to_bytes(), board.other.to_bytes()]);
            }
            transpose(&mut square);
            for (row, places) in square.as_chunks::<8>().0.iter().enumerate() {
                let set = |vector: &mut Vector, place: usize| {
                    vector.as_chunks_mut().0[part] = places[place].to_array();
                };
                (0..PITS).for_each(|pit| set(&mut rows.pits[row][pit], pit));
                set(&mut rows.stores[row], Row::STORE);
            }
        }
        rows
    }

    #[inline(always)]
    pub(super) fn copy_to(&self, boards: &mut [Board; LANES]) {
        for (part, boards) in boards.as_chunks_mut::<SIDE>().0.iter_mut().enumerate() {
            let mut square = Square::default();
            for (row, places) in square.as_chunks_mut::<8>().0.iter_mut().enumerate() {
                let get = |vector: &Vector| u8x16::new(vector.as_chunks().0[part]);
                (0..PITS).for_each(|pit| places[pit] = get(&self.pits[row][pit]));
                places[Row::STORE] = get(&self.stores[row]);
            }
            transpose(&mut square);
            for (board, line) in boards.iter_mut().zip(square) {
                let [own, other]: [[u8; 8]; 2] = must_cast(line);
                *board = Board { own: Row::from_bytes(own), other: Row::from_bytes(other) };
            }
        }
    }
}

/// Four perfect shuffles of the bytes. The compiler does not find them by itself.
#[inline(always)]
fn transpose(square: &mut Square) {
    shuffle(square);
    shuffle(square);
    shuffle(square);
    shuffle(square);
}

/// Interleaves the bytes of the square's upper half with those of its lower half.
#[inline(always)]
fn shuffle(square: &mut Square) {
    let before = *square;
    for line in 0..SIDE / 2 {
        let (upper, lower) = (before[line], before[SIDE / 2 + line]);
        square[2 * line] = u8x16::unpack_low(upper, lower);
        square[2 * line + 1] = u8x16::unpack_high(upper, lower);
    }
}
