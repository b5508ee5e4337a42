//! What `awale.Tablebase` needs of the endgames.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;

use super::convert::{self, Object};
use super::game::position_of;
use super::rules::rules_object;
use super::wait::finish;
use crate::endgames::{Endgames, tablebase};

/// The endgames of an `awale.Tablebase`.
#[pyclass(name = "_Tablebase", module = "awale._core", frozen)]
pub struct Tablebase(pub Arc<Endgames>);

#[pymethods]
impl Tablebase {
    #[staticmethod]
    fn open(py: Python<'_>, path: PathBuf, verify: &Object) -> PyResult<Self> {
        let verify = convert::flag("verify", verify)?;
        Ok(Self(Arc::new(finish(py, move |limits| tablebase::open(&path, verify, limits))?)))
    }

    #[getter]
    fn rules<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        rules_object(py, self.0.rules())
    }

    #[getter]
    fn seeds(&self) -> usize {
        self.0.seeds()
    }

    fn check_serves(&self, rules: &Object) -> PyResult<()> {
        Ok(tablebase::check_serves(&self.0, super::rules::rules(rules)?)?)
    }

    fn probe(&self, position: &Object) -> PyResult<i32> {
        Ok(tablebase::probe(&self.0, position_of("position", position)?)?)
    }
}
