//! The games of a `VectorGame`. Their arrays are as [`super::batch`] says.

use numpy::{Element, PyReadonlyArrayDyn as In, PyReadwriteArrayDyn as Out};
use pyo3::prelude::*;
use pyo3::types::PyString;

use super::batch::{Boards, PitArray, detached_if_large};
use super::convert::{self, Object};
use super::position::{self, Position};
use crate::batch::games::{self, Refusal, View, snapshot};
use crate::error::Error;
use crate::puzzle::batch::Count;
use crate::runtime::Lock;

/// The arrays of a `Step`, with the booleans as bytes.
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
#[pyclass(name = "_Games", module = "awale._core", frozen)]
pub struct Games {
    games: Lock<games::Games>,
    #[pyo3(get)]
    start: Position,
    #[pyo3(get)]
    size: usize,
}

#[pymethods]
impl Games {
    #[new]
    fn new(start: &Object, size: &Object) -> PyResult<Self> {
        let (py, start, size) =
            (start.py(), position::start(start)?, convert::size("size", size, 0, 1)?);
        let games = Lock::new(detached_if_large(py, size, || games::Games::new(start, size))?);
        Ok(Self { games, start: Position(start), size })
    }

    /// `starts` are for the games that are `chosen`, in order.
    fn reset(
        &self,
        py: Python<'_>,
        chosen: In<u8>,
        starts: Option<&Boards>,
        mut arrays: Arrays,
    ) -> PyResult<()> {
        let (mut view, chosen) = (view(&mut arrays)?, chosen.as_slice()?);
        self.locked(py, |games| {
            games.reset(chosen, starts.map_or(&[], |starts| &starts.0), &mut view)
        })
    }

    /// Fills in the boards of the games that the last step ended.
    fn final_boards(&self, py: Python<'_>, mut boards: Out<u8>) -> PyResult<()> {
        let boards = boards.as_slice_mut()?;
        self.locked(py, |games| games.final_boards(boards))
    }

    /// Returns the first game whose move is illegal, and its position.
    fn step(
        &self,
        py: Python<'_>,
        pits: PitArray,
        mut arrays: Arrays,
    ) -> PyResult<Option<(usize, Position)>> {
        let view = &mut view(&mut arrays)?;
        let stepped = match pits {
            PitArray::Bytes(pits) => self.step_as(py, pits.as_slice()?, view)?,
            PitArray::Words(pits) => self.step_as(py, pits.as_slice()?, view)?,
        };
        match stepped {
            Ok(()) => Ok(None),
            Err(Refusal::Illegal(game, position)) => Ok(Some((game, Position(position)))),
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

impl Games {
    fn step_as<N: Count + Element>(
        &self,
        py: Python,
        pits: &[N],
        view: &mut View,
    ) -> PyResult<Result<(), Refusal>> {
        self.locked(py, |games| games.step(pits, view))
    }

    /// Waits for the games, unless their holder is a thread that a fork left behind.
    fn locked<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut games::Games) -> T + Send,
    ) -> PyResult<T> {
        const FORKED: &str =
            "another thread was using this VectorGame when the process forked; make a new one";
        let result = detached_if_large(py, self.size, || match self.games.hold(|| Ok(()))? {
            Some(mut held) => Ok(work(&mut held.value)),
            None => Err(Error::Fault(FORKED)),
        });
        Ok(result?)
    }
}
