//! An array of boards, and `step_batch`.

use numpy::{PyReadonlyArrayDyn as In, PyReadwriteArrayDyn as Out};
use pyo3::prelude::*;

use super::{detached_if_large, illegal_move};
use crate::batch::transitions::{self, Transitions};
use crate::batch::{Cause, RowError, arrays};
use crate::bindings::convert::{self, Object};
use crate::bindings::rules;
use crate::board::MAX_SEEDS;
use crate::error::Error;
use crate::game::{Position, Side};
use crate::rules::Rules;
use crate::runtime::with_capacity;

/// An argument that holds boards, as `awale._batch.boards.Boards`.
#[derive(FromPyObject)]
pub struct Boards<'py> {
    name: String,
    given: Object<'py>,
    bytes: In<'py, u8>,
}

impl Boards<'_> {
    pub(super) fn bytes(&self) -> PyResult<&[u8]> {
        Ok(self.bytes.as_slice()?)
    }

    /// The position of each board, with South to move.
    pub fn positions(&self, rules: Rules) -> PyResult<Vec<Position>> {
        let bytes = self.bytes()?;
        self.read_rows(0..self.given.len()?, |row| arrays::position(rules, bytes, row, Side::South))
    }

    /// What `read` gives for each of these `rows`.
    pub(super) fn read_rows(
        &self,
        mut rows: impl Iterator<Item = usize> + Clone + Send,
        read: impl Fn(usize) -> Result<Position, RowError> + Sync,
    ) -> PyResult<Vec<Position>> {
        let len = rows.clone().count();
        let mut positions = with_capacity(len)?;
        let read_all =
            || rows.try_for_each(|row| read(row).map(|position| positions.push(position)));
        match detached_if_large(self.given.py(), len, read_all) {
            Ok(()) => Ok(positions),
            Err(error) => Err(self.row_error(error, None)?.into()),
        }
    }

    /// The error for a bad row. `pits` are the moves that were given with the boards.
    fn row_error(
        &self,
        RowError { row, cause }: RowError,
        pits: Option<&Object>,
    ) -> PyResult<Error> {
        let board = format!("row {row}: {}[{row}]", self.name);
        Ok(match (cause, pits) {
            (Cause::IllegalMove(position), Some(pits)) => illegal_move("row", row, position, pits)?,
            (Cause::TooManySeeds(total), _) => {
                // A board with a count that fits no byte has come as one with too many seeds.
                let rows: [Vec<Object>; 2] =
                    self.given.get_item(row)?.call_method0("tolist")?.extract()?;
                for (side, counts) in rows.iter().enumerate() {
                    for (pit, count) in counts.iter().enumerate() {
                        convert::integer(format!("{board}[{side}][{pit}]"), count, 0..=MAX_SEEDS)?;
                    }
                }
                Error::Value(format!(
                    "{board} holds {total} seeds, and a board holds up to {MAX_SEEDS}"
                ))
            }
            _ => Error::Value(format!("{board} is finished, so no game can be played from it")),
        })
    }
}

/// The arrays of a `Transition`.
type TransitionArrays<'py> =
    (Out<'py, u8>, Out<'py, u8>, Out<'py, u8>, Out<'py, u8>, Out<'py, i16>);

/// Plays a pit on each board. A single pit is for every board.
#[pyfunction(name = "_step_batch")]
pub fn step_batch(
    rules: &Object,
    boards: Boards,
    pits: In<i64>,
    given_pits: &Object,
    mut out: TransitionArrays,
) -> PyResult<()> {
    let (py, rules) = (rules.py(), rules::rules(rules)?);
    let (bytes, pits) = (boards.bytes()?, pits.as_slice()?);
    let out = Transitions {
        boards: out.0.as_slice_mut()?,
        legal: out.1.as_slice_mut()?,
        replay: out.2.as_slice_mut()?,
        done: out.3.as_slice_mut()?,
        margin: out.4.as_slice_mut()?,
    };
    let stepped =
        detached_if_large(py, out.done.len(), || transitions::step(rules, bytes, pits, out));
    stepped.or_else(|error| Err(boards.row_error(error, Some(given_pits))?.into()))
}
