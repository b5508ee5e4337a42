//! Instances of the package's classes, made without running their Python code.
//!
//! Before CPython 3.14, a daemon thread that runs Python code under a Rust frame aborts the process
//! at exit. So the package hands its classes over on import, and an instance is made as `pickle`
//! would make it, with no call of its `__init__`.

use once_cell::race::OnceBox;
use pyo3::PyClass;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString, PyTuple, PyType};

use super::convert::Object;
use crate::alphabeta::Analysis;
use crate::board::MAX_PITS;
use crate::game::{Move, Position, Side};
use crate::rules::{Reason, Rules};

/// The public classes that the bindings return.
pub struct Classes {
    sides: [Py<PyAny>; 2],
    /// The class of each kind of rules, by its name.
    rules: Py<PyDict>,
    position: Py<PyType>,
    pub game: Py<PyType>,
    pub played: Dataclass,
    outcome: Dataclass,
    analysis: Dataclass,
}

static CLASSES: OnceBox<Classes> = OnceBox::new();

/// Takes both members of `Side`, the classes of rules, and then `Position`, `Game`, `Move`,
/// `Outcome` and `Analysis`.
#[pyfunction(name = "_use_classes")]
pub fn use_classes(
    sides: [Py<PyAny>; 2],
    rules: Py<PyDict>,
    others: [Bound<PyType>; 5],
) -> PyResult<()> {
    let [position, game, dataclasses @ ..] = others;
    let [played, outcome, analysis] = dataclasses.map(Dataclass::of);
    let (played, outcome, analysis) = (played?, outcome?, analysis?);
    let (position, game) = (position.unbind(), game.unbind());
    CLASSES
        .get_or_init(|| Classes { sides, rules, position, game, played, outcome, analysis }.into());
    Ok(())
}

pub fn classes() -> PyResult<&'static Classes> {
    CLASSES.get().ok_or_else(|| PyRuntimeError::new_err("awale._games has not been imported"))
}

pub struct Dataclass {
    pub class: Py<PyType>,
    new: Py<PyAny>,
    fields: Vec<Py<PyString>>,
}

impl Dataclass {
    fn of(class: Bound<PyType>) -> PyResult<Self> {
        let (new, fields) = (class.getattr("__new__")?, class.getattr("__match_args__")?);
        Ok(Self { new: new.unbind(), fields: fields.extract()?, class: class.unbind() })
    }

    /// An instance with these values, in the order of its fields.
    fn make<'py>(&self, values: Bound<'py, PyTuple>) -> PyResult<Object<'py>> {
        let py = values.py();
        let instance = self.new.bind(py).call1((&self.class,))?;
        let state = instance.getattr(pyo3::intern!(py, "__dict__"))?.cast_into::<PyDict>()?;
        for (field, value) in self.fields.iter().zip(values) {
            state.set_item(field, value)?;
        }
        Ok(instance)
    }
}

/// An instance of `class`, a Python subclass of `T`, that holds `base`.
///
/// pyo3 has no public way to do this, so this calls what its own `#[new]` does. A call of the class
/// would make a second object, and slow down `Position.play`.
#[expect(unsafe_code)]
pub fn instance<'py, T: PyClass>(class: &Bound<'py, PyType>, base: T) -> PyResult<Object<'py>>
where
    PyClassInitializer<T>: From<T>,
{
    let (py, class, base) = (class.py(), class.as_type_ptr(), PyClassInitializer::from(base));
    // SAFETY: both types are alive, `class` is checked to be a subclass of `T`, and the result is a
    // new reference.
    unsafe {
        assert!(pyo3::ffi::PyType_IsSubtype(class, T::type_object_raw(py)) == 1);
        let object = pyo3::impl_::pymethods::tp_new_impl::<_, T>(py, base, class)?;
        Ok(Bound::from_owned_ptr(py, object))
    }
}

pub fn side(py: Python<'_>, side: Side) -> PyResult<Object<'_>> {
    Ok(classes()?.sides[side as usize].bind(py).clone())
}

pub fn rules(py: Python<'_>, rules: Rules) -> PyResult<Object<'_>> {
    let class = classes()?.rules.bind(py).as_any().get_item(rules.variant().name())?;
    instance(class.cast()?, super::rules::Rules(rules))
}

pub fn position(py: Python<'_>, position: Position) -> PyResult<Object<'_>> {
    instance(classes()?.position.bind(py), super::position::Position(position))
}

/// An `awale.Move`. Few exist, and making one costs more than playing it, so each is made once.
#[inline(always)]
pub fn played(py: Python<'_>, played: Move) -> PyResult<Object<'_>> {
    static MOVES: [[OnceBox<Py<PyAny>>; 4 * MAX_PITS]; 256] =
        [const { [const { OnceBox::new() }; 4 * MAX_PITS] }; 256];
    let Move { side: mover, pit, captured, replay } = played;
    let slot = &MOVES[usize::from(captured)][4 * pit + 2 * mover as usize + usize::from(replay)];
    let make =
        || classes()?.played.make((side(py, mover)?, pit, captured, replay).into_pyobject(py)?);
    Ok(slot.get_or_try_init(|| make().map(|made| Box::new(made.unbind())))?.bind(py).clone())
}

/// The `awale.Outcome` of a game that finished at `end`.
pub fn outcome(py: Python<'_>, end: Position, reason: Reason) -> PyResult<Object<'_>> {
    let winner = end.leader().map(|winner| side(py, winner)).transpose()?;
    classes()?.outcome.make((winner, end.scores(), reason.name()).into_pyobject(py)?)
}

impl<'py> IntoPyObject<'py> for Analysis {
    type Target = PyAny;
    type Output = Object<'py>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Object<'py>> {
        let Self { value, estimate, bounds, exact, line, turn_length, depth, nodes } = self;
        let (turn, bounds) = (&line[..turn_length], (bounds.lower, bounds.upper));
        let fields = (line.first(), value, exact, &line, depth, nodes, turn, bounds, estimate);
        classes()?.analysis.make(fields.into_pyobject(py)?)
    }
}
