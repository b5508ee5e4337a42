//! One move on each of many boards, with no history.

use super::BadRow;
use super::arrays::{board_bytes, mask, read, write, write_boards, write_masks};
use super::lanes::{self, LANES};
use crate::accelerated;
use crate::board::{Board, Pits};
use crate::game::{Position, Side};
use crate::rules::Rules;
use crate::rules::kalah::Kalah;

/// The pit that leaves its board as it is.
const NO_MOVE: i64 = -1;

/// Room for what the moves lead to. Flags are 0 or 1.
pub struct Transitions<'a> {
    /// From the side that is now to move.
    pub boards: &'a mut [u8],
    /// A mask for each board.
    pub legal: &'a mut [u8],
    pub replay: &'a mut [u8],
    pub done: &'a mut [u8],
    /// The lead of the side that was to move.
    pub margin: &'a mut [i16],
}

/// Plays a pit on each board; a single pit is for all.
pub fn step(rules: Rules, boards: &[u8], pits: &[i64], out: Transitions) -> Result<(), BadRow> {
    let (mut batch, mut first) = (Batch { rules, boards, pits, out }, 0);
    if let Some(kalah) = rules.as_kalah().filter(|kalah| kalah.is_plain()) {
        first = sized!(kalah.pits(), plain in_lanes)(&mut batch, kalah)?;
    }
    sized!(rules.pits(), one_by_one)(&mut batch, first)
}

struct Batch<'a, 'out> {
    rules: Rules,
    boards: &'a [u8],
    pits: &'a [i64],
    out: Transitions<'out>,
}

impl Batch<'_, '_> {
    fn pit(&self, row: usize) -> i64 {
        self.pits[row.min(self.pits.len() - 1)]
    }

    /// Steps one row, whatever it holds.
    #[inline(always)]
    fn step_row<const PITS: usize>(&mut self, row: usize) -> Result<(), BadRow> {
        let bytes = row * board_bytes(PITS)..(row + 1) * board_bytes(PITS);
        let (before, pit, out) = (&self.boards[bytes.clone()], self.pit(row), &mut self.out);
        let board = read::<PITS>(before).ok_or(row)?;
        let mut position = Position::of(self.rules, board, Side::South);
        if pit == NO_MOVE && self.rules.must_pass(board) {
            write::<PITS>(position.board(), &mut out.boards[bytes]);
        } else if pit == NO_MOVE {
            out.boards[bytes].copy_from_slice(before);
        } else {
            let pit = position.check(pit as u64).map_err(|_| row)?;
            position = position.advance_unchecked(pit).position;
            write::<PITS>(position.board(), &mut out.boards[bytes]);
        }
        let replay = position.turn() == Side::South;
        out.legal.as_chunks_mut().0[row] = mask::<PITS>(position.legal());
        (out.replay[row], out.done[row]) = (replay.into(), position.is_over().into());
        out.margin[row] = position.board().flipped_unless(replay).lead() as i16;
        Ok(())
    }

    /// Steps [`LANES`] rows from the `first`. The lanes are right only for a legal move that does
    /// not end its game, so any other row is stepped again alone, over what they wrote.
    #[inline(always)]
    fn step_lanes<const PITS: usize>(&mut self, kalah: Kalah, first: usize) -> Result<(), BadRow> {
        let span = |width: usize| first * width..(first + LANES) * width;
        let (mut boards, mut pits, mut alone) = ([Board::default(); LANES], [0; LANES], [0; LANES]);
        let rows = self.boards[span(board_bytes(PITS))].chunks_exact(board_bytes(PITS));
        for (lane, bytes) in (0..LANES).zip(rows) {
            // A bad board comes in as a finished one, and a pit off the board as the last pit.
            let board = read::<PITS>(bytes).unwrap_or_default();
            let asked = self.pit(first + lane) as u64;
            let pit = asked.min(PITS as u64 - 1);
            (boards[lane], pits[lane]) = (board, pit as u8);
            let is_legal = (pit == asked) & kalah.legal(board).contains(pit as usize);
            alone[lane] = (kalah.is_over(board) | !is_legal).into();
        }
        let played = lanes::kalah::play::<PITS>(&mut boards, &pits, kalah.options().capture);
        let out = &mut self.out;
        write_boards::<PITS>(&boards, &mut out.boards[span(board_bytes(PITS))]);
        write_masks::<PITS>(&played.legal.map(Pits::from_bits), &mut out.legal[span(PITS)]);
        out.replay[span(1)].copy_from_slice(&played.replay);
        out.done[span(1)].fill(0);
        for (lane, margin) in (0..LANES).zip(&mut out.margin[span(1)]) {
            *margin = boards[lane].flipped_unless(played.replay[lane] != 0).lead() as i16;
            alone[lane] |= played.is_over[lane];
        }
        lanes::marked(&alone).try_for_each(|lane| self.step_row::<PITS>(first + lane))
    }
}

/// Steps the rows of plain Kalah that fill whole lanes, and returns their number.
fn in_lanes<const PITS: usize>(batch: &mut Batch, mut kalah: Kalah) -> Result<usize, BadRow> {
    accelerated!(batch, &mut kalah, |batch, kalah| {
        let rows = batch.out.done.len() / LANES * LANES;
        for first in (0..rows).step_by(LANES) {
            batch.step_lanes::<PITS>(kalah.as_plain(), first)?;
        }
        Ok(rows)
    })
}

/// Steps the rows from the `first` on.
fn one_by_one<const PITS: usize>(batch: &mut Batch, first: usize) -> Result<(), BadRow> {
    (first..batch.out.done.len()).try_for_each(|row| batch.step_row::<PITS>(row))
}
