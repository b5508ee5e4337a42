//! The parts of the package that are written in Python: plain values and pictures.

use pyo3::call::PyCallArgs;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

use super::convert::Object;
use crate::board::MAX_PITS;
use crate::game::Move;
use crate::game::Side;

/// Calls a name of `awale._values`.
pub fn value<'py>(
    py: Python<'py>,
    name: &str,
    args: impl PyCallArgs<'py>,
) -> PyResult<Object<'py>> {
    py.import("awale._values")?.getattr(name)?.call1(args)
}

/// Calls a function of `awale._pictures`.
pub fn picture<'py>(
    py: Python<'py>,
    name: &str,
    args: impl PyCallArgs<'py>,
) -> PyResult<Object<'py>> {
    py.import("awale._pictures")?.getattr(name)?.call1(args)
}

/// An `awale.Side`.
pub fn side(py: Python<'_>, side: Side) -> PyResult<Object<'_>> {
    static SIDES: [PyOnceLock<Py<PyAny>>; 2] = [const { PyOnceLock::new() }; 2];
    let make = || value(py, "Side", (side as u8,)).map(Bound::unbind);
    Ok(SIDES[side as usize].get_or_try_init(py, make)?.bind(py).clone())
}

/// An `awale.Move`. Few exist, and making one costs more than playing it, so each is made once.
pub fn played(py: Python<'_>, played: Move) -> PyResult<Object<'_>> {
    static MOVES: [[PyOnceLock<Py<PyAny>>; 4 * MAX_PITS]; 256] =
        [const { [const { PyOnceLock::new() }; 4 * MAX_PITS] }; 256];
    let Move { side: mover, pit, captured, replay } = played;
    let slot = &MOVES[usize::from(captured)][4 * pit + 2 * mover as usize + usize::from(replay)];
    let make = || value(py, "Move", (side(py, mover)?, pit, captured, replay)).map(Bound::unbind);
    Ok(slot.get_or_try_init(py, make)?.bind(py).clone())
}
