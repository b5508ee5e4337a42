//! Many turns of the puzzle, in rows of seven unsigned counts.
//!
//! A board of small counts is played by adding a row of the table [`GAINS`], which is several times
//! as fast. Any other board goes through [`Turn::play`], which also fills that table.

use std::array::from_fn;
use std::sync::LazyLock;

use crate::accelerated;
use crate::batch::BadRow;
use crate::puzzle::{MAX_GRAINS, RESERVE, Turn};

const ROW: usize = RESERVE + 1;
/// Boards are played in blocks of a fixed size, which spares the bounds checks.
const BLOCK: usize = 8;
const SPAN: usize = BLOCK * ROW + 1;

/// What a turn adds to each bowl once the one played is emptied. No entry is over 20.
#[derive(Clone, Copy)]
#[repr(align(16))]
struct Gains {
    my: [u8; 8],
    /// The last byte is the replay flag.
    op: [u8; 8],
}

/// By a bowl's grains, then by the bowl. It is built on the heap, as the caller's stack may be small.
static GAINS: LazyLock<Vec<[Gains; RESERVE]>> = LazyLock::new(|| {
    let gains = |num: usize, grains: usize| {
        let mut turn = Turn { num: num as u64, ..Turn::default() };
        turn.my[num] = grains as u64;
        let replay = turn.play() == Ok(true);
        let bytes = |row: [u64; ROW], last| from_fn(|at| *row.get(at).unwrap_or(&last) as u8);
        Gains { my: bytes(turn.my, 0), op: bytes(turn.op, replay.into()) }
    };
    (0..256).map(|grains| from_fn(|num| gains(num, grains))).collect()
});

/// The boards before and after, and a replay flag for each.
pub struct Turns<'a, T> {
    /// The opponents' rows, end to end.
    pub op: &'a [T],
    /// The players' rows, end to end.
    pub my: &'a [T],
    /// Room for the opponents' rows after the turn.
    pub op_after: &'a mut [T],
    /// Room for the players' rows after the turn.
    pub my_after: &'a mut [T],
    /// Room for the replay flags, as 0 or 1.
    pub replay: &'a mut [u8],
    /// The largest value of the array's own type. Signed counts come as unsigned, so a negative one
    /// is above it.
    pub max_count: u64,
}

/// An unsigned integer. Eight of them, a row and one more, fill a word or whole vectors.
pub trait Count: Copy + Into<u64> {
    /// The low bits of `count`.
    fn narrow(count: u64) -> Self;
    /// Whether any count has one of these `bits`.
    fn any(op: &[Self; 8], my: &[Self; 8], bits: Self) -> bool;
    /// The sums, none of which may overflow.
    fn add(row: &[Self; 8], gains: &[u8; 8]) -> [Self; 8];
}

macro_rules! wide_counts {
    ($($count:ty)*) => {$(
        impl Count for $count {
            fn narrow(count: u64) -> Self {
                count as Self
            }

            #[inline(always)]
            fn any(op: &[Self; 8], my: &[Self; 8], bits: Self) -> bool {
                (0..8).fold(0, |all, at| all | op[at] | my[at]) & bits != 0
            }

            #[inline(always)]
            fn add(row: &[Self; 8], gains: &[u8; 8]) -> [Self; 8] {
                from_fn(|at| row[at].wrapping_add(gains[at].into()))
            }
        }
    )*};
}
wide_counts!(u16 u32 u64);

impl Count for u8 {
    fn narrow(count: u64) -> Self {
        count as Self
    }

    #[inline(always)]
    fn any(op: &[u8; 8], my: &[u8; 8], bits: u8) -> bool {
        (u64::from_le_bytes(*op) | u64::from_le_bytes(*my)) & u64::from_le_bytes([bits; 8]) != 0
    }

    #[inline(always)]
    fn add(row: &[u8; 8], gains: &[u8; 8]) -> [u8; 8] {
        u64::from_le_bytes(*row).wrapping_add(u64::from_le_bytes(*gains)).to_le_bytes()
    }
}

impl<T: Count> Turns<'_, T> {
    /// Plays bowl `num(row)` on each board.
    pub fn play(mut self, num: impl Fn(usize) -> u64) -> Result<(), BadRow> {
        accelerated!(&mut self, &mut (), |turns, ()| turns.play_all(num))
    }

    #[inline(always)]
    fn play_all(&mut self, num: impl Fn(usize) -> u64) -> Result<(), BadRow> {
        let mut row = 0;
        while row < self.replay.len() {
            row = self.play_small(row, &num);
            self.play_row(row, num(row)).ok_or(row)?;
            row += 1;
        }
        Ok(())
    }

    /// Plays boards by their gains, from `row` on, and returns the first that it cannot: a large
    /// one, a bad one, or one of the last. A row's eighth count belongs to the next row, which then
    /// overwrites it.
    #[inline(always)]
    fn play_small(&mut self, mut row: usize, num: impl Fn(usize) -> u64) -> usize {
        let (all_gains, large) =
            (&GAINS[..256], T::narrow(!(self.max_count / 2).min(MAX_GRAINS / 32)));
        while let Some(op) = self.op[row * ROW..].first_chunk::<SPAN>()
            && let Some(my) = self.my[row * ROW..].first_chunk::<SPAN>()
            && let Some(op_after) = self.op_after[row * ROW..].first_chunk_mut::<SPAN>()
            && let Some(my_after) = self.my_after[row * ROW..].first_chunk_mut::<SPAN>()
            && let Some(replay) = self.replay[row..].first_chunk_mut::<BLOCK>()
        {
            for (at, replay) in (0..).step_by(ROW).zip(replay) {
                let (Some(op), Some(my)) = (op[at..].first_chunk(), my[at..].first_chunk()) else {
                    return row;
                };
                let num = num(row);
                if num >= RESERVE as u64 {
                    return row;
                }
                // Another thread may be writing to the caller's arrays, so what is checked and
                // what is used must be one and the same copy.
                let num = num as usize;
                let (op, grains, my): ([T; 8], u64, [T; 8]) = (*op, my[num].into(), *my);
                if T::any(&op, &my, large) || grains > 255 {
                    return row;
                }
                let gains = &all_gains[grains as usize][num];
                let (op, my) = (T::add(&op, &gains.op), T::add(&my, &gains.my));
                op_after[at..at + 8].copy_from_slice(&op);
                my_after[at..at + 8].copy_from_slice(&my);
                my_after[at + num] = T::narrow(gains.my[num].into());
                *replay = gains.op[ROW];
                row += 1;
            }
        }
        row
    }

    /// Plays any row. `None` if `play` would refuse it, or if a count would not fit the array's type.
    fn play_row(&mut self, row: usize, num: u64) -> Option<()> {
        let wide = |rows: &[T]| from_fn(|bowl| rows[row * ROW + bowl].into());
        let fits =
            |turn: &Turn| turn.op.iter().chain(&turn.my).all(|&count| count <= self.max_count);
        let mut turn = Some(Turn { op: wide(self.op), my: wide(self.my), num }).filter(fits)?;
        self.replay[row] = turn.play().ok().filter(|_| fits(&turn))?.into();
        self.op_after[row * ROW..][..ROW].copy_from_slice(&turn.op.map(T::narrow));
        self.my_after[row * ROW..][..ROW].copy_from_slice(&turn.my.map(T::narrow));
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn equals_single_turns<T: Count>(max_count: u64) {
        const SIZE: usize = 1000;
        let counts = |step| {
            (0..SIZE * ROW).map(move |at| T::narrow(at as u64 * step % max_count.min(601) / 2))
        };
        let (op, my): (Vec<T>, Vec<T>) = (counts(37).collect(), counts(59).collect());
        let [by_gains, singly] = [true, false].map(|by_gains| {
            let (mut op_after, mut my_after, mut replay) = (op.clone(), my.clone(), [0; SIZE]);
            let mut turns = Turns {
                op: &op,
                my: &my,
                op_after: &mut op_after,
                my_after: &mut my_after,
                replay: &mut replay,
                max_count,
            };
            let num = |row| (row % RESERVE) as u64;
            if by_gains {
                turns.play_all(num).unwrap();
            } else {
                (0..SIZE).for_each(|row| turns.play_row(row, num(row)).unwrap());
            }
            (op_after.into_iter().chain(my_after).map(T::into).collect::<Vec<u64>>(), replay)
        });
        assert!(by_gains == singly);
    }

    /// The tests in Python run only the copy that this processor chooses.
    #[test]
    fn the_portable_code_is_right_in_every_width() {
        equals_single_turns::<u8>(u8::MAX.into());
        equals_single_turns::<u16>(u16::MAX.into());
        equals_single_turns::<u32>(u32::MAX.into());
        equals_single_turns::<u64>(u64::MAX);
    }
}
