//! What `awale.cluster` needs of the solver. Tasks travel as plain values, so that they pickle.

use std::num::NonZeroU64;
use std::sync::Mutex;

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use super::convert::{self, Object, OrNone};
use super::engine::Engine;
use super::game::position_of;
use super::position::Position;
use super::runner::{Progress, run, run_with_progress};
use super::values;
use crate::alphabeta::Bounds;
use crate::game::Side;
use crate::runtime::{UserPath, cores, lock};
use crate::solver::NullWindowTest;
use crate::solver::cluster::{self, Next, TaskResult};

const MAX_WORKERS: u64 = 1 << 16;

/// A [`NullWindowTest`] as `(position, threshold)`.
type PlainTest<'py> = (PyRef<'py, Position>, u8);
/// A [`TaskResult`] as `(lower, upper, nodes)`.
type PlainResult = (i32, i32, u64);

/// What one call of `cluster.solve` has proven.
#[pyclass(name = "_Plan", module = "awale._core", frozen)]
pub struct Plan {
    plan: Mutex<cluster::Plan>,
    /// This call's nodes, and the bounds as of its last step.
    progress: Py<Progress>,
    /// How many tasks to keep running.
    #[pyo3(get)]
    workers: NonZeroU64,
}

#[pymethods]
impl Plan {
    /// `None` for Oware. `workers=None` means one for each core.
    #[staticmethod]
    fn start(
        position: &Object,
        engine: &Engine,
        workers: OrNone,
        journal: Option<UserPath>,
        progress: Py<Progress>,
    ) -> PyResult<Option<Self>> {
        let workers = match workers {
            Some(workers) => convert::integer("workers", workers, 1..=MAX_WORKERS)?,
            None => cores() as u64,
        };
        let workers = NonZeroU64::new(workers).unwrap_or(NonZeroU64::MIN);
        let root = position_of("position", position)?;
        let tablebase_seeds = || engine.0.max_tablebase_seeds(root.rules());
        let plan = cluster::Plan::new(root, tablebase_seeds, workers, journal.as_ref())?;
        Ok(plan.map(|plan| Self { plan: Mutex::new(plan), progress, workers }))
    }

    /// The analysis, or else `(tests, max_nodes)` as in [`Next::Tasks`].
    fn next_step<'py>(&self, py: Python<'py>, running: Vec<PlainTest>) -> PyResult<Object<'py>> {
        let running = running.iter().map(null_window_test).collect();
        let next = run_with_progress(py, Some(self.progress.get()), |limits, progress| {
            lock(&self.plan).next_step(&running, limits, progress)
        })?;
        let root = lock(&self.plan).root();
        let plain = |test: NullWindowTest| {
            Ok((values::position(py, root.with(test.board, Side::South))?, test.threshold))
        };
        match next {
            Next::Solved(analysis) => analysis.into_pyobject(py),
            Next::Tasks { tests, max_nodes } => {
                (tests.into_iter().map(plain).collect::<PyResult<Vec<_>>>()?, max_nodes)
                    .into_bound_py_any(py)
            }
        }
    }

    /// A worker's side of one task.
    #[staticmethod]
    fn run_task(
        py: Python<'_>,
        engine: &Engine,
        test: PlainTest,
        max_nodes: u64,
    ) -> PyResult<PlainResult> {
        let (rules, test) = (test.0.0.rules(), null_window_test(&test));
        let result = run(py, |limits| engine.0.run_task(rules, test, max_nodes, limits))?;
        Ok((result.share.lower, result.share.upper, result.nodes))
    }

    /// Takes in a task's result.
    fn add(&self, test: PlainTest, result: PlainResult) -> PyResult<()> {
        let (lower, upper, nodes) = result;
        let (test, share) = (null_window_test(&test), Bounds { lower, upper });
        Ok(lock(&self.plan).add(TaskResult { test, share, nodes }, &self.progress.get().state)?)
    }
}

fn null_window_test((position, threshold): &PlainTest) -> NullWindowTest {
    NullWindowTest { board: position.0.board().pits(), threshold: (*threshold).into() }
}
