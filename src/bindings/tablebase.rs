//! The base of `Tablebase`.

use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyType;

use super::convert::{self, Object, OrNone};
use super::game::position_of;
use super::runner::{Progress, run, run_with_progress};
use super::{rules, values};
use crate::runtime::{self, UserPath};
use crate::tablebase::{self, MAX_IN_PLAY};

#[pyclass(name = "_Tablebase", module = "awale._core", subclass, frozen)]
pub struct Tablebase(pub Arc<tablebase::Tablebase>);

#[pymethods]
impl Tablebase {
    #[classmethod]
    fn _build<'py>(
        class: &Bound<'py, PyType>,
        rules: &Object,
        seeds: &Object,
        path: Option<UserPath>,
        threads: OrNone,
        progress: Option<&Progress>,
    ) -> PyResult<Object<'py>> {
        let (rules, seeds) = (rules::rules(rules)?, seeds_in_play(seeds)?);
        let threads = convert::threads(threads)?.unwrap_or_else(runtime::cores);
        let built = run_with_progress(class.py(), progress, |limits, progress| {
            let limits = limits.with_threads(threads);
            tablebase::build(rules, seeds, path.as_ref(), limits, &progress.nodes)
        })?;
        values::instance(class, Self(Arc::new(built)))
    }

    /// The number of positions that `_build` will count.
    #[staticmethod]
    fn _positions(rules: &Object, seeds: &Object) -> PyResult<u64> {
        Ok(tablebase::positions(rules::rules(rules)?, seeds_in_play(seeds)?))
    }

    #[classmethod]
    fn _open<'py>(
        class: &Bound<'py, PyType>,
        path: UserPath,
        verify: bool,
    ) -> PyResult<Object<'py>> {
        let opened = run(class.py(), |limits| tablebase::open(&path, verify, limits))?;
        values::instance(class, Self(Arc::new(opened)))
    }

    /// The rules under which its values are exact.
    #[getter]
    fn rules<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        values::rules(py, self.0.rules())
    }

    /// It holds every position with up to this many seeds in the pits.
    #[getter]
    fn seeds(&self) -> usize {
        self.0.seeds()
    }

    /// The value for the side to move, with perfect play in a new game from here.
    ///
    /// Like `Engine.solve`, it refuses Oware unless `cycle="split"` and `end_at_majority=False`.
    fn probe(&self, position: &Object) -> PyResult<i32> {
        Ok(self.0.probe(position_of("position", position)?)?)
    }

    fn _check_serves(&self, rules: &Object) -> PyResult<()> {
        Ok(self.0.check_serves(rules::rules(rules)?)?)
    }

    /// Raises `ValueError` if its file has been changed.
    fn _check_unchanged(&self) -> PyResult<()> {
        Ok(self.0.check_unchanged()?)
    }
}

fn seeds_in_play(seeds: &Object) -> PyResult<usize> {
    Ok(convert::integer("seeds", seeds, 0..=MAX_IN_PLAY as u64)? as usize)
}
