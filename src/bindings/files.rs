//! Files of games, which others may be using too.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use super::runner::run;
use crate::notation::ogn::MAX_BYTES;
use crate::runtime::shared_file;

/// A file's bytes, or enough of them to show that there are too many.
#[pyfunction(name = "_read_file")]
pub fn read_file(py: Python<'_>, path: PathBuf) -> PyResult<Vec<u8>> {
    run(py, |limits| shared_file::read(&path, MAX_BYTES + 1, limits))
}

/// Gives a file its `new` bytes, unless it no longer holds the `expected` ones. Tells whether it did.
#[pyfunction(name = "_write_file")]
pub fn write_file(
    py: Python<'_>,
    path: PathBuf,
    expected: Option<PyBackedBytes>,
    new: PyBackedBytes,
) -> PyResult<bool> {
    run(py, |limits| shared_file::write(&path, expected.as_deref(), &new, limits))
}
