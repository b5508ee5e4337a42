//! Records of games as plain values, and the files that hold them.

use std::collections::BTreeMap;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::IntoPyDict;

use super::convert::{Object, OrNone};
use super::game::Game;
use super::runner::run;
use super::{rules, values};
use crate::error::Result;
use crate::game::{EscapedLines, Notes, ReadResult, Record, Tags};
use crate::notation::ogn::{self, GivenRules};
use crate::runtime::{UserPath, shared_file};

/// A tuple of a bare `Game`, and then the values that `Game._restore` takes.
impl<'py> IntoPyObject<'py> for Record {
    type Target = PyAny;
    type Output = Object<'py>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Object<'py>> {
        let game = values::instance(values::classes()?.game.bind(py), Game::of(self.game))?;
        let (tags, Notes { comments, marks, variations }) =
            (self.tags.into_py_dict(py)?, self.notes);
        let result = self.read_result.map(|ReadResult { tag, marker }| (tag, marker));
        let EscapedLines { above, below } = self.escaped_lines;
        let fields = (game, tags, comments, marks, variations, result, (above, below));
        Ok(fields.into_pyobject(py)?.into_any())
    }
}

/// A tuple of a game, its tags as pairs, its three kinds of notes, and any result that was read.
impl FromPyObject<'_, '_> for Record {
    type Error = PyErr;

    fn extract(value: Borrowed<PyAny>) -> PyResult<Self> {
        type Texts = BTreeMap<usize, String>;
        type Fields<'py, V> = (PyRef<'py, Game>, Tags, Texts, Texts, V, Option<ReadResult>);
        let (game, tags, comments, marks, variations, read_result): Fields<_> = value.extract()?;
        let (game, notes) = (game.with(|game| game.clone()), Notes { comments, marks, variations });
        Ok(Self { game, tags, notes, read_result, escaped_lines: EscapedLines::default() })
    }
}

impl FromPyObject<'_, '_> for ReadResult {
    type Error = PyErr;

    fn extract(value: Borrowed<PyAny>) -> PyResult<Self> {
        value.extract().map(|(tag, marker)| Self { tag, marker })
    }
}

#[pyfunction(name = "_write_record")]
pub fn write_record(record: Record) -> Result<String> {
    ogn::write(&record)
}

/// The record of a text that holds one game.
#[pyfunction(name = "_read_record")]
pub fn read_record(py: Python<'_>, text: &[u8], rules: OrNone) -> PyResult<Record> {
    let rules = given_rules(rules, true)?;
    Ok(py.detach(|| ogn::read(text, rules))?)
}

/// The records of a text. After a `ValueError` it goes on with the next one.
#[pyclass(name = "_Reader", module = "awale._core")]
pub struct Reader(ogn::Games);

#[pymethods]
impl Reader {
    /// With `must_agree`, a game is refused if its Variant tag gives other `rules`.
    #[new]
    fn new(py: Python<'_>, text: &[u8], rules: OrNone, must_agree: bool) -> PyResult<Self> {
        let rules = given_rules(rules, must_agree)?;
        Ok(Self(py.detach(|| ogn::Games::new(text, rules))?))
    }

    fn next(&mut self) -> Result<Option<Record>> {
        self.0.next().transpose()
    }
}

fn given_rules(rules: OrNone, must_agree: bool) -> PyResult<GivenRules> {
    Ok(GivenRules { rules: rules.map(rules::rules).transpose()?, must_agree })
}

/// The text of each game in a file's bytes. Raises `ValueError` for a game that cannot be read.
#[pyfunction(name = "_split_games")]
pub fn split_games(py: Python<'_>, data: &[u8], untagged: OrNone) -> PyResult<Vec<String>> {
    let rules = given_rules(untagged, false)?;
    Ok(py.detach(|| ogn::split(data, rules))?)
}

/// A file's bytes, or enough of them to show that there are too many.
#[pyfunction(name = "_read_file")]
pub fn read_file(py: Python<'_>, path: UserPath) -> PyResult<Vec<u8>> {
    run(py, |limits| shared_file::read(&path, ogn::MAX_BYTES + 1, limits))
}

/// Gives a file its `new` bytes, unless it no longer holds the `expected` ones. Tells whether it did.
#[pyfunction(name = "_write_file")]
pub fn write_file(
    py: Python<'_>,
    path: UserPath,
    expected: Option<PyBackedBytes>,
    new: PyBackedBytes,
) -> PyResult<bool> {
    run(py, |limits| shared_file::write(&path, expected.as_deref(), &new, limits))
}
