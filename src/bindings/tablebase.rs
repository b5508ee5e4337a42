//! What `awale.Tablebase` needs of the core. Every path here is absolute.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;

use super::convert::{self, Object};
use super::game::position_of;
use super::rules::{self, rules_object};
use super::runner::{Progress, run, run_with_progress};
use crate::runtime;
use crate::tablebase::{self, MAX_IN_PLAY};

/// The values of an `awale.Tablebase`.
#[pyclass(name = "_Tablebase", module = "awale._core", frozen)]
pub struct Tablebase(pub Arc<tablebase::Tablebase>);

#[pymethods]
impl Tablebase {
    #[staticmethod]
    fn build(
        rules: &Object,
        seeds: &Object,
        path: Option<PathBuf>,
        threads: Option<&Object>,
        progress: Option<&Progress>,
    ) -> PyResult<Self> {
        let (py, rules, seeds) = (rules.py(), rules::rules(rules)?, seeds_in_play(seeds)?);
        let threads = convert::threads(threads)?.unwrap_or_else(runtime::cores);
        let built = run_with_progress(py, progress, |limits, progress| {
            let limits = limits.with_threads(threads);
            tablebase::build(rules, seeds, path.as_deref(), limits, &progress.nodes)
        })?;
        Ok(Self(Arc::new(built)))
    }

    /// The number of positions that `build` will count.
    #[staticmethod]
    fn positions(rules: &Object, seeds: &Object) -> PyResult<u64> {
        Ok(tablebase::positions(rules::rules(rules)?, seeds_in_play(seeds)?))
    }

    #[staticmethod]
    fn open(py: Python<'_>, path: PathBuf, verify: &Object) -> PyResult<Self> {
        let verify = convert::flag("verify", verify)?;
        Ok(Self(Arc::new(run(py, |limits| tablebase::open(&path, verify, limits))?)))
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
        Ok(self.0.check_serves(rules::rules(rules)?)?)
    }

    /// Raises `ValueError` if its file has been changed.
    fn check_unchanged(&self) -> PyResult<()> {
        Ok(self.0.check_unchanged()?)
    }

    fn probe(&self, position: &Object) -> PyResult<i32> {
        Ok(self.0.probe(position_of("position", position)?)?)
    }
}

/// The argument `seeds`.
fn seeds_in_play(seeds: &Object) -> PyResult<usize> {
    Ok(convert::integer("seeds", seeds, 0..=MAX_IN_PLAY as u64)? as usize)
}
