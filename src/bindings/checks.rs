//! The core's checks of arguments, for the package's Python code. Each raises as the core would.

use pyo3::prelude::*;

use super::convert::{self, Object};
use super::position::named_pit;
use super::puzzle::any_board;
use crate::puzzle::Bowls;

/// Both rows of `play`, as lists.
#[pyfunction(name = "_check_board")]
pub fn check_board(op_bowls: &Object, my_bowls: &Object) -> PyResult<(Bowls, Bowls)> {
    any_board(op_bowls, my_bowls).map(|turn| (turn.op, turn.my))
}

/// An integer from `low` to `high`.
#[pyfunction(name = "_check_integer")]
pub fn check_integer(name: &str, value: &Object, low: u64, high: u64) -> PyResult<u64> {
    convert::integer(name, value, low..=high)
}

/// The number or the letter of one of a row's `pits`, as a number.
#[pyfunction(name = "_check_pit")]
pub fn check_pit(name: &str, value: &Object, pits: u64) -> PyResult<u64> {
    let pit = named_pit(name, value)?.filter(|&pit| pit < pits);
    pit.ok_or_else(|| convert::out_of_range(name, value, 0..=pits - 1).into())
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
