//! What `awale.Tablebase` needs of the endgames.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;

use super::convert::{self, Object};
use super::game::position_of;
use super::job::{Answer, Job};
use super::rules::{self, rules_object};
use super::wait::finish;
use crate::endgames::{Endgames, MAX_SEEDS, tablebase};
use crate::runtime;

/// The endgames of an `awale.Tablebase`.
#[pyclass(name = "_Tablebase", module = "awale._core", frozen)]
pub struct Tablebase(pub Arc<Endgames>);

#[pymethods]
impl Tablebase {
    /// The build, and the positions that it will count. A `path` is absolute.
    #[staticmethod]
    fn start_build(
        rules: &Object,
        seeds: &Object,
        path: Option<PathBuf>,
        threads: Option<&Object>,
    ) -> PyResult<(Job, u64)> {
        let rules = rules::rules(rules)?;
        let seeds = convert::integer("seeds", seeds, 0..=MAX_SEEDS as u64)? as usize;
        let threads = convert::threads(threads)?.unwrap_or_else(runtime::cores);
        let job = Job::start(move |limits, progress| {
            let limits = limits.with_threads(threads);
            let built = tablebase::build(rules, seeds, path.as_deref(), limits, progress.tally())?;
            Ok(Answer::Tablebase(Self(Arc::new(built))))
        });
        Ok((job, tablebase::positions(rules, seeds)))
    }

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

    fn probe(&self, position: &Object) -> PyResult<i32> {
        Ok(tablebase::probe(&self.0, position_of("position", position)?)?)
    }
}
