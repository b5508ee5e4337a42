//! Long work without the GIL that still answers Ctrl-C.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::error::{Error, Result};
use crate::runtime::{self, Stop};

const TICK: Duration = Duration::from_millis(20);

/// Runs `job` on its own thread. This one, which alone may see a signal, checks for one and calls
/// `tick` at short intervals. If either raises, `job` is stopped and awaited.
pub fn supervise<T: Send>(
    py: Python<'_>,
    job: impl FnOnce(&Stop) -> Result<T> + Send,
    mut tick: impl FnMut() -> PyResult<()>,
) -> PyResult<T> {
    let stop = &Stop::default();
    thread::scope(|scope| {
        // The sender is dropped when the job ends, however it ends.
        let (running, mut ended) = mpsc::channel::<()>();
        let spawned = runtime::worker().spawn_scoped(scope, move || {
            let _running = running;
            job(stop)
        });
        let worker =
            spawned.map_err(|why| Error::Memory(format!("cannot start a thread: {why}")))?;
        let mut watched = Ok(());
        while watched.is_ok() {
            let ended = &mut ended;
            if py.detach(move || ended.recv_timeout(TICK)) != Err(RecvTimeoutError::Timeout) {
                break;
            }
            watched = py.check_signals().and_then(|()| tick());
        }
        stop.set();
        let result = py.detach(|| worker.join());
        watched?;
        Ok(result.map_err(|_| PyRuntimeError::new_err("a fault in awale stopped the work"))??)
    })
}
