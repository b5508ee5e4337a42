//! `VectorGame`.

use std::sync::Mutex;

use numpy::{PyReadonlyArrayDyn as In, PyReadwriteArrayDyn as Out};
use pyo3::prelude::*;
use pyo3::types::PyString;

use super::{Boards, PitArray, detached_if_large, illegal_move};
use crate::batch::games::{self, Games, Refusal, View, snapshot};
use crate::batch::{Cause, RowError, arrays};
use crate::bindings::convert::{self, Object};
use crate::bindings::position::{self, Position};
use crate::error::Error;
use crate::game::Side;
use crate::runtime::{ForkCheck, lock};

/// The arrays of a `Step`.
type Arrays<'py> = (Out<'py, u8>, Out<'py, u8>, Out<'py, u8>, Out<'py, i8>, Out<'py, u8>);

fn view<'a>(arrays: &'a mut Arrays) -> PyResult<View<'a>> {
    Ok(View {
        boards: arrays.0.as_slice_mut()?,
        legal: arrays.1.as_slice_mut()?,
        turn: arrays.2.as_slice_mut()?,
        rewards: arrays.3.as_slice_mut()?,
        done: arrays.4.as_slice_mut()?,
    })
}

/// The state of a `VectorGame`.
#[pyclass(name = "_VectorGame", module = "awale._core", frozen)]
pub struct VectorGame {
    games: Mutex<Games>,
    fork_check: ForkCheck,
    #[pyo3(get)]
    start: Position,
    #[pyo3(get)]
    size: usize,
}

#[pymethods]
impl VectorGame {
    #[new]
    fn new(start: &Object, size: &Object) -> PyResult<Self> {
        let (py, start, size) =
            (start.py(), position::start(start)?, convert::size("size", size, 0, 1)?);
        let games = Mutex::new(detached_if_large(py, size, || Games::new(start, size))?);
        Ok(Self { games, fork_check: ForkCheck::default(), start: Position(start), size })
    }

    /// Resets the games that are `chosen`. Any `starts` hold a board and a side to move for every game.
    fn reset(
        &self,
        py: Python<'_>,
        chosen: In<u8>,
        starts: Option<(Boards, In<u8>)>,
        mut arrays: Arrays,
    ) -> PyResult<()> {
        let (mut view, chosen) = (view(&mut arrays)?, chosen.as_slice()?);
        let mut new_starts = Vec::new();
        if let Some((boards, turns)) = starts {
            let (bytes, turns) = (boards.bytes()?, turns.as_slice()?);
            let rows = (0..self.size).filter(|&row| chosen[row] != 0);
            new_starts = boards.read_rows(rows, |row| {
                let turn = Side::North.other_unless(turns[row] == 1);
                let start = arrays::position(self.start.0.rules(), bytes, row, turn)?;
                if start.is_over() {
                    Err(RowError { row, cause: Cause::Finished })
                } else {
                    Ok(start)
                }
            })?;
        }
        self.locked(py, |games| games.reset(chosen, &new_starts, &mut view))
    }

    /// Fills in the boards of the games that the last step ended.
    fn final_boards(&self, py: Python<'_>, mut boards: Out<u8>) -> PyResult<()> {
        let boards = boards.as_slice_mut()?;
        self.locked(py, |games| games.final_boards(boards))
    }

    fn step(&self, pits: PitArray, given: &Object, mut arrays: Arrays) -> PyResult<()> {
        let (py, view) = (given.py(), &mut view(&mut arrays)?);
        let stepped = match &pits {
            PitArray::U8(pits) => {
                let pits = pits.as_slice()?;
                self.locked(py, |games| games.step(pits, view))
            }
            PitArray::U64(pits) => {
                let pits = pits.as_slice()?;
                self.locked(py, |games| games.step(pits, view))
            }
        };
        match stepped? {
            Ok(()) => Ok(()),
            Err(Refusal::Illegal(game, at)) => Err(illegal_move("game", game, at, given)?.into()),
            Err(Refusal::Memory) => Err(games::no_room().into()),
        }
    }

    fn save<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyString>> {
        // Unlike a returned `String`, this raises `MemoryError` instead of a panic.
        PyString::from_bytes(py, self.locked(py, |games| snapshot::save(games))??.as_bytes())
    }

    fn restore(&self, py: Python<'_>, text: &Object) -> PyResult<()> {
        let text = convert::text("the saved text", text)?;
        Ok(self.locked(py, |games| snapshot::restore(games, text))??)
    }
}

impl VectorGame {
    /// Waits for the games, unless their holder is a thread that a fork left behind.
    fn locked<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut Games) -> T + Send,
    ) -> PyResult<T> {
        const FORKED: &str =
            "another thread was using this VectorGame when the process forked; make a new one";
        let result = detached_if_large(py, self.size, || {
            self.fork_check.enter().map(|_entered| work(&mut lock(&self.games)))
        });
        Ok(result.ok_or(Error::Fault(FORKED))?)
    }
}
