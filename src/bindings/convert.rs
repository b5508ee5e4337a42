//! Python arguments to Rust values, with errors that name the argument, the place and the value.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::time::Duration;

use pyo3::exceptions::{PyOverflowError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes, PyString};

use crate::error::{Error, excerpt, refuse};
use crate::game::Side;
use crate::runtime::UserPath;

pub type Object<'py> = Bound<'py, PyAny>;
/// An argument that may be `None`.
pub type OrNone<'a, 'py> = Option<&'a Object<'py>>;

/// Whether the `repr` of `value` is the package's own Python code, which Rust must not run.
fn has_package_repr(value: &Object) -> PyResult<bool> {
    let class = value.get_type();
    Ok(class.module()? == "awale" && class.getattr("__repr__")?.hasattr("__code__")?)
}

/// A short `repr` on one line.
pub fn show(value: &Object) -> String {
    if let (Ok(true), Ok(name)) = (has_package_repr(value), value.get_type().name()) {
        return format!("<awale.{name}>");
    }
    match value.repr() {
        Ok(text) => excerpt(&text.to_string_lossy().replace('\n', " ")),
        // Python refuses to print an integer of thousands of digits.
        Err(_) => "a value too large to print".to_owned(),
    }
}

/// The `TypeError` for a `value` that is not what `name` takes.
pub fn wrong_type(name: impl Display, expected: &str, value: &Object) -> PyErr {
    let kind = value.get_type().name().map(|name| name.to_string()).unwrap_or_default();
    PyTypeError::new_err(format!("{name} must be {expected}, not {} ({kind})", show(value)))
}

/// A `str` that holds no lone surrogate.
pub fn text<'a>(name: impl Display, value: &'a Object) -> PyResult<&'a str> {
    let text = value.cast::<PyString>().map_err(|_| wrong_type(&name, "a str", value))?;
    let Ok(text) = text.to_str() else {
        refuse!("{name} is not valid Unicode: {} holds a lone surrogate", show(value));
    };
    Ok(text)
}

/// [`text`], for the package's Python code.
#[pyfunction(name = "_check_text")]
pub fn check_text(name: &str, value: &Object) -> PyResult<String> {
    text(name, value).map(str::to_owned)
}

/// A player, as `Side` or as 0 or 1.
pub fn side(name: &str, value: &Object) -> PyResult<Side> {
    Ok(if integer(name, value, 0..=1)? == 0 { Side::South } else { Side::North })
}

pub fn seconds(value: &Object) -> PyResult<Duration> {
    match value.extract() {
        Ok(time @ 0.0..f64::INFINITY) => {
            Ok(Duration::try_from_secs_f64(time).unwrap_or(Duration::MAX))
        }
        Err(error) if error.is_instance_of::<PyTypeError>(value.py()) => {
            Err(wrong_type("seconds", "a number", value))
        }
        _ => refuse!("seconds must be finite and not negative, not {}", show(value)),
    }
}

/// The argument `seconds`, for the package's Python code.
#[pyfunction(name = "_check_seconds")]
pub fn check_seconds(value: &Object) -> PyResult<f64> {
    Ok(seconds(value)?.as_secs_f64())
}

/// The argument `seed`. With none it comes from the system each time, so that forked children differ.
pub fn seed(value: OrNone) -> PyResult<u64> {
    match value {
        Some(seed) => integer("seed", seed, 0..=u64::MAX),
        None => Ok(getrandom::u64().map_err(|_| Error::Fault("the system has no random seed"))?),
    }
}

/// A `bool`, Python's or NumPy's.
#[pyfunction(name = "_check_flag")]
pub fn flag(name: &str, value: &Object) -> PyResult<bool> {
    value.extract().map_err(|_| wrong_type(name, "True or False", value))
}

/// Anything with `__index__`; `None` if it is negative or does not fit 64 bits.
#[inline(always)]
pub fn index(name: impl Display, value: &Object) -> PyResult<Option<u64>> {
    match value.extract() {
        Ok(number) => Ok(Some(number)),
        Err(error) if error.is_instance_of::<PyOverflowError>(value.py()) => Ok(None),
        Err(error) if error.is_instance_of::<PyTypeError>(value.py()) => {
            Err(wrong_type(name, "an integer", value))
        }
        Err(error) => Err(error),
    }
}

/// An integer within `range`.
pub fn integer(name: impl Display, value: &Object, range: RangeInclusive<u64>) -> PyResult<u64> {
    match index(&name, value)? {
        Some(number) if range.contains(&number) => Ok(number),
        _ => Err(out_of_range(name, value, range).into()),
    }
}

/// [`integer`], for the package's Python code.
#[pyfunction(name = "_check_integer")]
pub fn check_integer(name: &str, value: &Object, low: u64, high: u64) -> PyResult<u64> {
    integer(name, value, low..=high)
}

/// The error for an integer `value` that is not within `range`.
pub fn out_of_range(name: impl Display, value: &Object, range: RangeInclusive<u64>) -> Error {
    let (low, high) = range.into_inner();
    let high = match high {
        ..=0xffff_ffff => high.to_string(),
        _ => format!("2**{} - 1", high.ilog2() + 1),
    };
    Error::Value(format!("{name} must be from {low} to {high}, not {}", show(value)))
}

/// A count of at least `min`, multiplied by `unit`. One that overflows raises `MemoryError`.
pub fn size(name: &str, value: &Object, min: u64, unit: usize) -> PyResult<usize> {
    let count = index(name, value)?;
    if count.map_or_else(|| value.call_method0("__index__")?.lt(0), |count| Ok(count < min))? {
        refuse!("{name} must be at least {min}, not {}", show(value));
    }
    let bytes = count.and_then(|count| usize::try_from(count).ok()?.checked_mul(unit));
    Ok(bytes.ok_or_else(|| Error::Memory(format!("{name} is too large: {}", show(value))))?)
}

/// The argument `threads`; `None` means every core.
pub fn threads(value: OrNone) -> PyResult<Option<usize>> {
    value.map(|value| Ok(integer("threads", value, 1..=1024)? as usize)).transpose()
}

/// Fills `counts` from a sequence of as many integers in `0..=max`, read by position.
pub fn row(name: &str, value: &Object, max: u64, counts: &mut [u64]) -> PyResult<()> {
    let (py, len) = (value.py(), counts.len());
    let not_a_row = || wrong_type(name, &format!("a sequence of {len} integers"), value);
    let is_text = value.is_instance_of::<PyString>()
        || value.is_instance_of::<PyBytes>()
        || value.is_instance_of::<PyByteArray>();
    // Sets have no order, and a mapping or a DataFrame would yield its labels.
    let is_flat = match value.getattr_opt("ndim")? {
        Some(ndim) => ndim.eq(1)?,
        None => value.hasattr("__getitem__")? && !value.hasattr("keys")?,
    };
    if is_text || !is_flat {
        return Err(not_a_row());
    }
    match value.len() {
        Ok(found) if found == len => {}
        Ok(found) => refuse!("{name} must hold {len} counts, not {found}: {}", show(value)),
        Err(error) if error.is_instance_of::<PyOverflowError>(py) => {
            refuse!("{name} must hold {len} counts, and {} is longer", show(value))
        }
        Err(error) if error.is_instance_of::<PyTypeError>(py) => return Err(not_a_row()),
        Err(error) => return Err(error),
    }
    let mut items = value.try_iter()?;
    for (place, count) in counts.iter_mut().enumerate() {
        let Some(item) = items.next() else {
            refuse!("{name} must hold {len} counts, not {place}: {}", show(value));
        };
        *count = integer(format_args!("{name}[{place}]"), &item?, 0..=max)?;
    }
    Ok(())
}

impl FromPyObject<'_, '_> for UserPath {
    type Error = PyErr;

    fn extract(value: Borrowed<PyAny>) -> PyResult<Self> {
        value.extract().map(|(name, file)| Self { name, file })
    }
}
