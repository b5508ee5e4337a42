//! The core's checks of arguments, for the package's Python code. Each raises as the core would.

use pyo3::prelude::*;

use super::convert::{self, Object};
use super::puzzle::any_turn;
use crate::puzzle::Bowls;

/// Both rows of `play`, as lists.
#[pyfunction(name = "_check_board")]
pub fn check_board(op_bowls: &Object, my_bowls: &Object) -> PyResult<(Bowls, Bowls)> {
    let turn = any_turn(op_bowls, my_bowls, None)?;
    turn.sowing()?;
    Ok((turn.op, turn.my))
}

/// `True` or `False`, Python's or NumPy's.
#[pyfunction(name = "_check_flag")]
pub fn check_flag(name: &str, value: &Object) -> PyResult<bool> {
    convert::flag(name, value)
}

/// Whether [`check_flag`] would take it.
#[pyfunction(name = "_is_flag")]
pub fn is_flag(value: &Object) -> bool {
    value.extract::<bool>().is_ok()
}

/// A player, as 0 or 1.
#[pyfunction(name = "_check_side")]
pub fn check_side(name: &str, value: &Object) -> PyResult<u8> {
    Ok(convert::side(name, value)? as u8)
}

/// The argument `seconds`.
#[pyfunction(name = "_check_seconds")]
pub fn check_seconds(seconds: &Object) -> PyResult<f64> {
    Ok(convert::seconds(seconds)?.as_secs_f64())
}
