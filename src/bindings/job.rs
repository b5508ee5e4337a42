//! Long work that the package waits for in Python, so that it can show progress meanwhile.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use numpy::IntoPyArray;
use pyo3::prelude::*;
use pyo3::types::IntoPyDict;

use super::convert::Object;
use super::tablebase::Tablebase;
use super::values;
use super::wait::TICK;
use crate::engine::cluster::Proof;
use crate::engine::{Analysis, Bounds, Progress};
use crate::error::Result;
use crate::runtime::{Limits, Task};

pub enum Answer {
    Analysis(Analysis),
    Values(Vec<(usize, i32)>),
    Labels(Vec<i16>),
    Proof(Proof),
    Tablebase(Tablebase),
}

/// Work under way. One thread waits for it, and may show its progress between waits.
#[pyclass(name = "_Job", module = "awale._core", frozen)]
pub struct Job {
    task: Mutex<Task<Answer>>,
    progress: Arc<Progress>,
}

#[pymethods]
impl Job {
    /// Waits for a moment, and tells whether the result is ready.
    fn wait(&self, py: Python<'_>) -> bool {
        self.unless_done(py, |task| task.wait(TICK))
    }

    /// Stops the work if it still runs, and waits for that.
    fn cancel(&self, py: Python<'_>) {
        self.unless_done(py, Task::cancel);
    }

    /// The nodes searched, the positions built or the boards labelled so far.
    fn count(&self) -> u64 {
        self.progress.nodes()
    }

    /// `(pit, lower, upper)`, once an exact search has begun.
    fn bounds(&self) -> Option<(Option<usize>, i32, i32)> {
        bounds(&self.progress)
    }

    fn result<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        let answer = self.task().take_result()?;
        match answer {
            Answer::Analysis(found) => values::analysis(py, found),
            Answer::Tablebase(tablebase) => Ok(Bound::new(py, tablebase)?.into_any()),
            Answer::Proof(Proof { share, nodes, .. }) => {
                Ok((share.lower, share.upper, nodes).into_pyobject(py)?.into_any())
            }
            Answer::Labels(values) => Ok(values.into_pyarray(py).into_any()),
            Answer::Values(values) => Ok(values.into_py_dict(py)?.into_any()),
        }
    }
}

impl Job {
    pub fn start(work: impl Fn(Limits, &Progress) -> Result<Answer> + Send + 'static) -> Self {
        let progress = Arc::new(Progress::default());
        let shared = Arc::clone(&progress);
        Self { task: Mutex::new(Task::start(move |limits| work(limits, &shared))), progress }
    }

    fn task(&self) -> MutexGuard<'_, Task<Answer>> {
        self.task.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether the task is done after `wait`. One that already is keeps the GIL.
    fn unless_done(&self, py: Python<'_>, wait: fn(&mut Task<Answer>)) -> bool {
        if !self.task().is_done() {
            py.detach(|| wait(&mut self.task()));
        }
        self.task().is_done()
    }
}

pub fn bounds(progress: &Progress) -> Option<(Option<usize>, i32, i32)> {
    progress.bounds().map(|Bounds { pit, lower, upper }| (pit, lower, upper))
}
