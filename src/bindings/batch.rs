//! The array work behind `awale._batch`, which checks types and shapes, allocates the results and
//! words the errors. Every array here is aligned, contiguous and of the right size. Flags come as
//! bytes, since fresh memory need not hold valid `bool`s.

use std::sync::Arc;

use numpy::{Element, PyReadonlyArrayDyn as In, PyReadwriteArrayDyn as Out};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use super::convert::Object;
use crate::batch::arrays;
use crate::batch::transitions::{self, Transitions};
use crate::game::{self, Side};
use crate::puzzle::batch::{Count, Turns};
use crate::runtime::collect;

/// With fewer boards, waiting to get the GIL back could cost more than the work.
const DETACH_BOARDS: usize = 1024;

pub fn detached_if_large<T: Send>(
    py: Python<'_>,
    boards: usize,
    work: impl FnOnce() -> T + Send,
) -> T {
    if boards < DETACH_BOARDS { work() } else { py.detach(work) }
}

/// The bowl or pit to play on each board. A negative one has wrapped to a large one.
pub enum PitArray<'py> {
    Bytes(In<'py, u8>),
    Words(In<'py, u64>),
}

/// The derived conversion builds an exception for each variant that fails, which a step would feel.
impl<'py> FromPyObject<'_, 'py> for PitArray<'py> {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        value.extract().map(Self::Words).or_else(|_| value.extract().map(Self::Bytes))
    }
}

/// Plays each board of `rows`, `(op, my, op_after, my_after)`, and returns the first bad row.
/// A single `num` is for every board.
#[pyfunction(name = "_play_batch")]
pub fn play_batch(
    rows: &Object,
    num: PitArray,
    mut replay: Out<u8>,
    most: u64,
) -> PyResult<Option<usize>> {
    let replay = replay.as_slice_mut()?;
    match rows.get_item(0)?.getattr("itemsize")?.extract()? {
        1 => play_as::<u8>(rows, num, replay, most),
        2 => play_as::<u16>(rows, num, replay, most),
        4 => play_as::<u32>(rows, num, replay, most),
        _ => play_as::<u64>(rows, num, replay, most),
    }
}

fn play_as<T: Count + Element>(
    rows: &Object,
    num: PitArray,
    replay: &mut [u8],
    most: u64,
) -> PyResult<Option<usize>> {
    fn play<T: Count + Element, N: Count + Element>(
        py: Python,
        turns: Turns<T>,
        num: &[N],
    ) -> Option<usize> {
        detached_if_large(py, turns.replay.len(), || match *num {
            [num] => turns.play(|_| num.into()).err(),
            _ => turns.play(|row| num[row].into()).err(),
        })
    }
    let (op, my, mut op_after, mut my_after): (In<T>, In<T>, Out<T>, Out<T>) = rows.extract()?;
    let (op_after, my_after) = (op_after.as_slice_mut()?, my_after.as_slice_mut()?);
    let turns = Turns { op: op.as_slice()?, my: my.as_slice()?, op_after, my_after, replay, most };
    Ok(match num {
        PitArray::Bytes(num) => play(rows.py(), turns, num.as_slice()?),
        PitArray::Words(num) => play(rows.py(), turns, num.as_slice()?),
    })
}

/// The arrays of a `Transition`, with the booleans as bytes.
type TransitionArrays<'py> =
    (Out<'py, u8>, Out<'py, u8>, Out<'py, u8>, Out<'py, u8>, Out<'py, i16>);

/// Plays a pit on each board, and returns the first bad row. A single pit is for every board.
#[pyfunction(name = "_step_batch")]
pub fn step_batch(
    rules: &Object,
    boards: In<u8>,
    pits: In<i64>,
    mut out: TransitionArrays,
) -> PyResult<Option<usize>> {
    let (py, rules) = (rules.py(), super::rules::rules(rules)?);
    let (boards, pits) = (boards.as_slice()?, pits.as_slice()?);
    let out = Transitions {
        boards: out.0.as_slice_mut()?,
        legal: out.1.as_slice_mut()?,
        replay: out.2.as_slice_mut()?,
        done: out.3.as_slice_mut()?,
        margin: out.4.as_slice_mut()?,
    };
    Ok(detached_if_large(py, out.done.len(), || transitions::step(rules, boards, pits, out).err()))
}

/// Boards that have been read and checked.
#[pyclass(name = "_Boards", module = "awale._core", frozen)]
pub struct Boards(pub Arc<Vec<game::Position>>);

/// The positions of `boards` with these sides to move, or else with South. In their place comes the
/// first row that holds too many seeds, or that is finished if all must be `unfinished`.
#[pyfunction(name = "_read_boards")]
pub fn read_boards<'py>(
    rules: &Object<'py>,
    boards: In<u8>,
    turns: Option<In<u8>>,
    unfinished: bool,
) -> PyResult<Object<'py>> {
    let (py, rules, boards) = (rules.py(), super::rules::rules(rules)?, boards.as_slice()?);
    let turns = turns.as_ref().map(In::as_slice).transpose()?.unwrap_or_default();
    let (read, mut bad) = (arrays::positions(rules, boards), None);
    let size = read.len();
    let checked = read.enumerate().map(|(row, position)| {
        let Some(position) = position.filter(|position| !(unfinished && position.is_over())) else {
            bad.get_or_insert(row);
            return game::Position::start(rules, Side::South);
        };
        position.with(position.board(), Side::North.other_unless(turns.get(row) == Some(&1)))
    });
    let positions = detached_if_large(py, size, || collect(checked))?;
    bad.map_or_else(
        || Boards(Arc::new(positions)).into_bound_py_any(py),
        |row| row.into_bound_py_any(py),
    )
}
