//! Transposes boards into lanes and back. A board is 16 bytes, so 16 boards make a square.

use bytemuck::must_cast;
use wide::u8x16;

use super::{LANES, Places};
use crate::accelerated;
use crate::board::{Board, Row};

const SIDE: usize = 16;

type Square = [u8x16; SIDE];

/// Copies the boards into the lanes. One compiled copy serves every size.
#[inline(never)]
pub(super) fn to_lanes(boards: &[Board; LANES], places: &mut Places) {
    accelerated!(&mut &*boards, places, |boards, places| {
        for (part, boards) in boards.as_chunks::<SIDE>().0.iter().enumerate() {
            let mut square = Square::default();
            for (line, board) in square.iter_mut().zip(boards) {
                *line = must_cast([board.own.to_bytes(), board.other.to_bytes()]);
            }
            transpose(&mut square);
            for (place, line) in places.as_flattened_mut().iter_mut().zip(square) {
                place.as_chunks_mut().0[part] = line.to_array();
            }
        }
    });
}

/// The inverse of [`to_lanes`].
#[inline(never)]
pub(super) fn from_lanes(places: &Places, boards: &mut [Board; LANES]) {
    accelerated!(&mut &*places, boards, |places, boards| {
        for (part, boards) in boards.as_chunks_mut::<SIDE>().0.iter_mut().enumerate() {
            let mut square = Square::default();
            for (line, place) in square.iter_mut().zip(places.as_flattened()) {
                *line = u8x16::new(place.as_chunks().0[part]);
            }
            transpose(&mut square);
            for (board, line) in boards.iter_mut().zip(square) {
                let [own, other]: [[u8; 8]; 2] = must_cast(line);
                *board = Board { own: Row::from_bytes(own), other: Row::from_bytes(other) };
            }
        }
    });
}

/// Transposes 16 by 16 bytes in four perfect shuffles, which the compiler does not find by itself.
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
