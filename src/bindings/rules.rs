//! The base of the classes of rules.

use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::convert::{self, Object, wrong_type};
use super::values;
use crate::error::refuse;
use crate::notation::variant;
use crate::rules::{self, Setting, Value};

/// A game, its size and its options.
#[pyclass(name = "_Rules", module = "awale._core", subclass, frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct Rules(pub rules::Rules);

#[pymethods]
impl Rules {
    /// `options` has a value for each option of the `game`.
    #[new]
    fn new(game: &str, pits: &Object, seeds: &Object, options: &Object) -> PyResult<Self> {
        let mut variant = variant::read(game, None)?.variant();
        for Setting { name, value: default } in variant.settings() {
            let given = &options.get_item(name)?;
            let text = match default {
                Value::Flag(_) => convert::flag(name, given)?.to_string(),
                Value::Number(_) => convert::index(name, given)?
                    .map_or_else(|| convert::show(given), |number| number.to_string()),
                Value::Word(_) => convert::text(name, given)?.to_owned(),
            };
            variant::set_option(&mut variant, name, &text)?;
        }
        let size = |name, value| match convert::index(name, value)? {
            Some(number) => PyResult::Ok(number),
            None => refuse!("{name} must be a small positive number, not {}", convert::show(value)),
        };
        Ok(Self(rules::Rules::new(variant, size("pits", pits)?, size("seeds", seeds)?)?))
    }

    #[staticmethod]
    fn _parse<'py>(text: &Object<'py>) -> PyResult<Object<'py>> {
        values::rules(text.py(), variant::read(convert::text("text", text)?, None)?)
    }

    /// The pits a side.
    #[getter]
    fn pits(&self) -> usize {
        self.0.pits()
    }

    /// The seeds in each pit at the start.
    #[getter]
    fn seeds(&self) -> u8 {
        self.0.seeds()
    }

    /// Every option.
    fn _settings<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        as_dict(py, self.0.variant().settings().into_iter())
    }

    /// The options that are not at their defaults.
    fn _options<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        as_dict(py, self.0.non_default_options())
    }

    /// The name of their game, and the options that the name does not give.
    fn _named_game<'py>(&self, py: Python<'py>) -> PyResult<(&'static str, Bound<'py, PyDict>)> {
        let game = variant::named_game_of(self.0);
        Ok((game.name, as_dict(py, game.further_options(self.0))?))
    }

    /// The rules as a person reads them, such as "Avalanche seeds=5".
    fn _title(&self) -> String {
        variant::title(self.0)
    }

    fn __repr__(&self) -> String {
        self.0.to_string()
    }
}

fn as_dict(py: Python, settings: impl Iterator<Item = Setting>) -> PyResult<Bound<PyDict>> {
    let dict = PyDict::new(py);
    for Setting { name, value } in settings {
        match value {
            Value::Flag(flag) => dict.set_item(name, flag),
            Value::Number(number) => dict.set_item(name, number),
            Value::Word(word) => dict.set_item(name, word),
        }?;
    }
    Ok(dict)
}

pub fn rules(value: &Object) -> PyResult<rules::Rules> {
    let given = value
        .cast::<Rules>()
        .map_err(|_| wrong_type("rules", "Kalah(...), Mangala(...) or Oware(...)", value));
    Ok(given?.get().0)
}
