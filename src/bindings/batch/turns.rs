//! `play_batch`.

use numpy::{Element, PyReadonlyArrayDyn as In, PyReadwriteArrayDyn as Out};
use pyo3::prelude::*;

use super::{PitArray, detached_if_large, move_in_row};
use crate::bindings::convert::{Object, out_of_range};
use crate::bindings::puzzle::{BOWLS, any_bowl};
use crate::error::{Error, refuse};
use crate::puzzle::MAX_GRAINS;
use crate::puzzle::batch::{Cause, Count, RowError, Turns};

/// The names of the two rows, in the order in which the core numbers them.
const NAMES: [&str; 2] = ["op_bowls", "my_bowls"];

/// Plays each board of `rows`, which is `(op, my, op_after, my_after)` seen as unsigned. `given` is
/// `(op, my, num)`, and `max_count` is the largest value of the results' `dtype`.
#[pyfunction(name = "_play_batch")]
pub fn play_batch(
    rows: &Object,
    num: PitArray,
    mut replay: Out<u8>,
    given: [Object; 3],
    dtype: &Object,
    max_count: u64,
) -> PyResult<()> {
    if given[2].getattr("ndim")?.eq(0)? {
        // A single `num` is checked even if there is no row to play it on.
        any_bowl(&move_in_row(&given[2], 0)?)?;
    }
    let replay = replay.as_slice_mut()?;
    let played = match dtype.getattr("itemsize")?.extract()? {
        1 => play_as::<u8>(rows, num, replay, max_count),
        2 => play_as::<u16>(rows, num, replay, max_count),
        4 => play_as::<u32>(rows, num, replay, max_count),
        _ => play_as::<u64>(rows, num, replay, max_count),
    }?;
    let Err(RowError { row, cause }) = played else { return Ok(()) };
    let why = match cause {
        Cause::Count { side, bowl } => {
            let count = given[side].call_method1("item", (row, bowl))?;
            out_of_range(format!("{}[{bowl}]", NAMES[side]), &count, 0..=MAX_GRAINS)
        }
        Cause::Num => out_of_range("num", &move_in_row(&given[2], row)?, BOWLS),
        Cause::Total(error) => error,
        Cause::Overflow { side, bowl, count } => {
            // `str(dtype)` would run NumPy's Python code.
            let name = dtype.getattr("type")?.getattr("__name__")?;
            Error::Value(format!(
                "{}[{bowl}] would reach {count}, which overflows {name}",
                NAMES[side]
            ))
        }
    };
    refuse!("row {row}: {why}")
}

fn play_as<T: Count + Element>(
    rows: &Object,
    num: PitArray,
    replay: &mut [u8],
    max_count: u64,
) -> PyResult<Result<(), RowError>> {
    let (op, my, mut op_after, mut my_after): (In<T>, In<T>, Out<T>, Out<T>) = rows.extract()?;
    let (op, my) = (op.as_slice()?, my.as_slice()?);
    let (op_after, my_after) = (op_after.as_slice_mut()?, my_after.as_slice_mut()?);
    let turns = Turns { op, my, op_after, my_after, replay, max_count };
    Ok(match num {
        PitArray::U8(num) => play_with(rows.py(), turns, num.as_slice()?),
        PitArray::U64(num) => play_with(rows.py(), turns, num.as_slice()?),
    })
}

fn play_with<T: Count + Element, N: Count + Element>(
    py: Python,
    turns: Turns<T>,
    nums: &[N],
) -> Result<(), RowError> {
    detached_if_large(py, turns.replay.len(), || match *nums {
        [for_all] => turns.play(|_| for_all.into()),
        _ => turns.play(|row| nums[row].into()),
    })
}
