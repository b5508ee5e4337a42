//! The plain values of `awale._games.values`, made without running their Python code.
//!
//! Before CPython 3.14, a daemon thread that runs Python code under a Rust frame aborts the process
//! at exit. So the package hands its classes over on import, and an instance is filled in field by
//! field, as `pickle` does.

use once_cell::race::OnceBox;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString, PyTuple};

use super::convert::Object;
use crate::alphabeta::Analysis;
use crate::board::MAX_PITS;
use crate::game::{Move, Position, Side};
use crate::rules::Reason;

struct Classes {
    sides: [Py<PyAny>; 2],
    played: Dataclass,
    outcome: Dataclass,
    analysis: Dataclass,
}

static CLASSES: OnceBox<Classes> = OnceBox::new();

struct Dataclass {
    class: Py<PyAny>,
    new: Py<PyAny>,
    fields: Vec<Py<PyString>>,
}

impl Dataclass {
    fn of(class: Object) -> PyResult<Self> {
        let (new, fields) = (class.getattr("__new__")?, class.getattr("__match_args__")?);
        Ok(Self { new: new.unbind(), fields: fields.extract()?, class: class.unbind() })
    }

    /// An instance with these values, in the order of its fields.
    fn make<'py>(
        &self,
        py: Python<'py>,
        values: impl IntoPyObject<'py, Output = Bound<'py, PyTuple>, Error = PyErr>,
    ) -> PyResult<Object<'py>> {
        let instance = self.new.bind(py).call1((&self.class,))?;
        let state = instance.getattr(pyo3::intern!(py, "__dict__"))?.cast_into::<PyDict>()?;
        for (field, value) in self.fields.iter().zip(values.into_pyobject(py)?) {
            state.set_item(field, value)?;
        }
        Ok(instance)
    }
}

/// Takes both members of `Side`, and the dataclasses `Move`, `Outcome` and `Analysis`.
#[pyfunction(name = "_use_values")]
pub fn use_values(
    sides: [Py<PyAny>; 2],
    played: Object,
    outcome: Object,
    analysis: Object,
) -> PyResult<()> {
    let [played, outcome, analysis] = [played, outcome, analysis].map(Dataclass::of);
    let classes = Classes { sides, played: played?, outcome: outcome?, analysis: analysis? };
    CLASSES.get_or_init(|| Box::new(classes));
    Ok(())
}

fn classes() -> PyResult<&'static Classes> {
    CLASSES
        .get()
        .ok_or_else(|| PyRuntimeError::new_err("awale._games.values has not been imported"))
}

/// An `awale.Side`.
pub fn side(py: Python<'_>, side: Side) -> PyResult<Object<'_>> {
    Ok(classes()?.sides[side as usize].bind(py).clone())
}

/// An `awale.Move`. Few exist, and making one costs more than playing it, so each is made once.
pub fn played(py: Python<'_>, played: Move) -> PyResult<Object<'_>> {
    static MOVES: [[OnceBox<Py<PyAny>>; 4 * MAX_PITS]; 256] =
        [const { [const { OnceBox::new() }; 4 * MAX_PITS] }; 256];
    let Move { side: mover, pit, captured, replay } = played;
    let slot = &MOVES[usize::from(captured)][4 * pit + 2 * mover as usize + usize::from(replay)];
    let make = || classes()?.played.make(py, (side(py, mover)?, pit, captured, replay));
    Ok(slot.get_or_try_init(|| make().map(|made| Box::new(made.unbind())))?.bind(py).clone())
}

/// The `awale.Outcome` of a game that finished at `end`.
pub fn outcome(py: Python<'_>, end: Position, reason: Reason) -> PyResult<Object<'_>> {
    let winner = end.leader().map(|winner| side(py, winner)).transpose()?;
    classes()?.outcome.make(py, (winner, end.scores(), reason.name()))
}

/// An `awale.Analysis`.
pub fn analysis(py: Python<'_>, found: Analysis) -> PyResult<Object<'_>> {
    let Analysis { value, exact, line, turn_length, depth, nodes } = found;
    let (pit, whole_turn) = (line.first().copied(), &line[..turn_length]);
    classes()?.analysis.make(py, (pit, value, exact, &line, depth, nodes, whole_turn))
}

/// An `awale.Analysis` for each of the lines `found`.
pub fn analyses(py: Python<'_>, found: Vec<Analysis>) -> PyResult<Vec<Object<'_>>> {
    found.into_iter().map(|each| analysis(py, each)).collect()
}
