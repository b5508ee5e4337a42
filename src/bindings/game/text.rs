//! Records from Python's texts.

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};

use super::{Game, notes};
use crate::bindings::convert::{Object, wrong_type};
use crate::bindings::rules;
use crate::error::Error;
use crate::notation::ogn::{self, GivenRules};

/// The games of a text. After a `ValueError` it goes on with the next game.
#[pyclass(name = "_Reader", module = "awale._core")]
pub struct Reader(ogn::Games);

#[pymethods]
impl Reader {
    /// With `must_agree`, a game is refused if its Variant tag gives other `rules`.
    #[new]
    fn new(text: &Object, rules: Option<&Object>, must_agree: bool) -> PyResult<Self> {
        let (bytes, rules) = (bytes(text)?, given_rules(rules, must_agree)?);
        Ok(Self(text.py().detach(|| ogn::Games::new(bytes, rules))?))
    }

    /// The next game, if there is one.
    fn next(&mut self, py: Python<'_>) -> PyResult<Option<Game>> {
        self.0.next().map(|record| notes::game_of(py, record?)).transpose()
    }
}

/// The text of each game in a file's bytes. Raises `ValueError` for a game that cannot be read.
#[pyfunction(name = "_split_games")]
pub fn split_games(py: Python<'_>, data: &[u8]) -> PyResult<Vec<String>> {
    Ok(py.detach(|| ogn::split(data))?)
}

/// The argument `rules`.
pub fn given_rules(rules: Option<&Object>, must_agree: bool) -> PyResult<GivenRules> {
    Ok(match rules.map(rules::rules).transpose()? {
        None => GivenRules::None,
        Some(rules) if must_agree => GivenRules::Required(rules),
        Some(rules) => GivenRules::IfUntagged(rules),
    })
}

/// The bytes of the argument `text`.
pub fn bytes<'a>(text: &'a Object) -> PyResult<&'a [u8]> {
    match (text.cast::<PyBytes>(), text.cast::<PyString>()) {
        (Ok(bytes), _) => Ok(bytes.as_bytes()),
        (_, Ok(text)) => {
            Ok(text.to_str().map_err(|error| lone_surrogate(text, &error))?.as_bytes())
        }
        _ => Err(wrong_type("text", "str or bytes", text)),
    }
}

/// Places the `UnicodeEncodeError` of a text on its line.
fn lone_surrogate(text: &Bound<PyString>, error: &PyErr) -> Error {
    let start = error.value(text.py()).getattr("start").and_then(|start| start.extract());
    let before: String = text.to_string_lossy().chars().take(start.unwrap_or(0)).collect();
    let breaks = before.replace("\r\n", "\n").matches(['\r', '\n']).count();
    Error::Value("the text is not valid Unicode".to_owned()).on_line(1 + breaks)
}
