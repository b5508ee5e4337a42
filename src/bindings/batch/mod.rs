//! The array work behind `awale._batch`, which checks types and shapes and allocates the results.
//!
//! Every array that the core reads or writes is aligned, contiguous and of the right size. Flags
//! come as bytes, since fresh memory need not hold valid `bool`s. Converting an input can change a
//! number that is out of range, so each input also comes as it was `given`, for an error to quote from.

mod boards;

mod turns;
mod vector_game;

use numpy::PyReadonlyArrayDyn as In;
use pyo3::prelude::*;

pub use boards::{Boards, step_batch};
pub use turns::play_batch;
pub use vector_game::VectorGame;

use super::convert::{self, Object};
use crate::error::Error;
use crate::game::Position;

/// With fewer boards, waiting to get the GIL back could cost more than the work.
const MIN_BOARDS_TO_DETACH: usize = 1024;

fn detached_if_large<T: Send>(py: Python<'_>, boards: usize, work: impl FnOnce() -> T + Send) -> T {
    if boards < MIN_BOARDS_TO_DETACH { work() } else { py.detach(work) }
}

/// The bowl or pit to play on each board. A negative one has wrapped to a large one.
pub enum PitArray<'py> {
    U8(In<'py, u8>),
    U64(In<'py, u64>),
}

/// The derived conversion builds an exception for each variant that fails, which is too slow for a step.
impl<'py> FromPyObject<'_, 'py> for PitArray<'py> {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        value.extract().map(Self::U64).or_else(|_| value.extract().map(Self::U8))
    }
}

/// The move for a `row`, from an array that holds one for each row or one for all.
fn move_in_row<'py>(given: &Object<'py>, row: usize) -> PyResult<Object<'py>> {
    let size: usize = given.getattr("size")?.extract()?;
    given.call_method1("item", (if size == 1 { 0 } else { row },))
}

/// The error for the illegal move of a `row` of pits. `label` is the word for a row.
fn illegal_move(label: &str, row: usize, position: Position, given: &Object) -> PyResult<Error> {
    let pit = move_in_row(given, row)?;
    let why = position.illegal(convert::show(&pit), pit.extract().ok());
    Ok(Error::IllegalMove(format!("{label} {row}: {why}")))
}
