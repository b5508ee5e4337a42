//! Transposes boards into lanes and back. Each loop narrows or widens the integers by one step,
//! which vectorises well.

use super::{LANES, Rows};
use crate::board::{Board, Row};

/// Four places of each game in a `u32`, indexed by row, half of the row, and lane.
type Halves = [[[u32; LANES]; 2]; 2];

impl<const PITS: usize> Rows<PITS> {
    #[inline(always)]
    pub(super) fn of(boards: &[Board; LANES]) -> Self {
        let mut halves: Halves = [[[0; LANES]; 2]; 2];
        for (lane, board) in boards.iter().enumerate() {
            [halves[0][0][lane], halves[0][1][lane]] = board.own.halves();
            [halves[1][0][lane], halves[1][1][lane]] = board.other.halves();
        }
        let mut pairs = [[0u16; LANES]; 8];
        for (half, fours) in halves.as_flattened().iter().enumerate() {
            for (lane, &four) in fours.iter().enumerate() {
                (pairs[2 * half][lane], pairs[2 * half + 1][lane]) =
                    (four as u16, (four >> 16) as u16);
            }
        }
        let mut rows = Self { pits: [[[0; LANES]; PITS]; 2], stores: [[0; LANES]; 2] };
        let seeds = |lane: usize, row: usize, at: usize| {
            let place = if at < PITS { at } else { Row::STORE };
            (pairs[4 * row + place / 2][lane] >> (8 * (place % 2))) as u8
        };
        for lane in 0..LANES {
            rows.write(lane, |row, at| seeds(lane, row, at));
        }
        rows
    }

    #[inline(always)]
    pub(super) fn copy_to(&self, boards: &mut [Board; LANES]) {
        let mut halves: Halves = [[[0; LANES]; 2]; 2];
        for lane in 0..LANES {
            for (half, fours) in halves.as_flattened_mut().iter_mut().enumerate() {
                let seeds = |at: usize| match 4 * (half % 2) + at {
                    Row::STORE => self.stores[half / 2][lane],
                    pit if pit < PITS => self.pits[half / 2][pit][lane],
                    _ => 0,
                };
                fours[lane] = u32::from_le_bytes([seeds(0), seeds(1), seeds(2), seeds(3)]);
            }
        }
        for (lane, board) in boards.iter_mut().enumerate() {
            board.own = Row::of_halves([halves[0][0][lane], halves[0][1][lane]]);
            board.other = Row::of_halves([halves[1][0][lane], halves[1][1][lane]]);
        }
    }
}
