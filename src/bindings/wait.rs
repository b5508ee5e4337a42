//! Waiting for a task without the GIL, in a way that still answers Ctrl-C.

use std::time::Duration;

use pyo3::prelude::*;

use crate::error::Result;
use crate::runtime::{Limits, Task};

/// How long a signal may go unseen.
pub const TICK: Duration = Duration::from_millis(20);

/// The result of `work`. If a signal's handler raises, the work is stopped and awaited.
pub fn finish<T: Send + 'static>(
    py: Python<'_>,
    work: impl Fn(Limits) -> Result<T> + Send + 'static,
) -> PyResult<T> {
    let mut task = Task::start(work);
    while !task.is_done() {
        py.detach(|| task.wait(TICK));
        py.check_signals().inspect_err(|_| py.detach(|| task.cancel()))?;
    }
    Ok(task.take_result()?)
}
