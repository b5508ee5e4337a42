//! Runs long work on the caller's thread, with the GIL released, in a way that Ctrl-C can stop.
//!
//! The core checks its [`Limits`] often. On the main thread, that check now and then takes the GIL
//! back and lets Python run its signal handlers. If one raises, the work is cancelled and the
//! exception is passed on. Work on any other thread never waits for the GIL.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

use crate::alphabeta::{self, ValueBounds};
use crate::error::{Error, Result};
use crate::runtime::{Limits, lock, with_stack};

/// The time between two looks for signals. It is longer while other threads keep the GIL busy.
const MIN_INTERVAL: Duration = Duration::from_millis(10);
const MAX_INTERVAL: Duration = Duration::from_millis(150);

pub fn run<T: Send>(py: Python<'_>, work: impl FnOnce(Limits) -> Result<T> + Send) -> PyResult<T> {
    run_with_progress(py, None, |limits, _| work(limits))
}

/// The result of `work`, which reports to any `progress` that a Python thread is showing.
pub fn run_with_progress<T: Send>(
    py: Python<'_>,
    progress: Option<&Progress>,
    work: impl FnOnce(Limits, &alphabeta::Progress) -> Result<T> + Send,
) -> PyResult<T> {
    let (signals, unwatched) = (Signals::new(py)?, Progress::default());
    let progress = progress.unwrap_or(&unwatched);
    let is_cancelled = || signals.have_raised() || progress.is_stopped.load(Relaxed);
    let work = || work(Limits::cancelled_when(&is_cancelled), &progress.state);
    let result = py.detach(|| catch_unwind(AssertUnwindSafe(|| with_stack(work))));
    signals.exception.into_inner().map_or(Ok(()), Err)?;
    Ok(result.unwrap_or(Err(Error::Fault("a fault in awale stopped the work")))?)
}

struct Signals {
    /// The caller's thread, if it is the main one.
    main_thread: Option<ThreadId>,
    /// Only the main thread uses it. The lock is there because helper threads share this struct.
    next_check: Mutex<Instant>,
    /// What a handler has raised.
    exception: OnceLock<PyErr>,
}

impl Signals {
    fn new(py: Python<'_>) -> PyResult<Self> {
        static GET_IDENT: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        let caller: u64 = GET_IDENT.import(py, "_thread", "get_ident")?.call0()?.extract()?;
        Ok(Self {
            main_thread: (caller == MAIN_THREAD.load(Relaxed)).then(|| thread::current().id()),
            next_check: Mutex::new(Instant::now() + MIN_INTERVAL),
            exception: OnceLock::new(),
        })
    }

    /// Whether a signal handler has raised. Any thread may ask, but only the main one runs handlers.
    fn have_raised(&self) -> bool {
        if self.exception.get().is_none() && self.main_thread == Some(thread::current().id()) {
            self.run_handlers_if_due();
        }
        self.exception.get().is_some()
    }

    fn run_handlers_if_due(&self) {
        let (mut next_check, start) = (lock(&self.next_check), Instant::now());
        if start < *next_check {
            return;
        }
        if let Some(Err(exception)) = Python::try_attach(|py| py.check_signals()) {
            self.exception.get_or_init(|| exception);
        }
        // This keeps the waiting for the GIL to about a twentieth of the time.
        *next_check = Instant::now() + (20 * start.elapsed()).clamp(MIN_INTERVAL, MAX_INTERVAL);
    }
}

/// Python's identifier of the one thread on which it runs signal handlers.
static MAIN_THREAD: AtomicU64 = AtomicU64::new(0);

/// The package calls this, because `threading.main_thread` is Python code, which Rust must not run.
#[pyfunction(name = "_set_main_thread")]
pub fn set_main_thread(identifier: u64) {
    MAIN_THREAD.store(identifier, Relaxed);
}

/// The state of a call, for another Python thread to poll.
#[pyclass(name = "_Progress", module = "awale._core", frozen)]
#[derive(Default)]
pub struct Progress {
    pub(super) state: alphabeta::Progress,
    is_stopped: AtomicBool,
}

#[pymethods]
impl Progress {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    /// The nodes searched, the positions built or the boards labelled so far.
    fn count(&self) -> u64 {
        self.state.nodes.get()
    }

    /// `(pit, lower, upper)`, once an exact search has begun.
    fn bounds(&self) -> Option<(Option<usize>, i32, i32)> {
        self.state.bounds().map(|ValueBounds { pit, bounds }| (pit, bounds.lower, bounds.upper))
    }

    /// The proven best move of a position, while the rest of its line is being proven.
    fn best_move(&self) -> Option<usize> {
        self.state.best_move()
    }

    /// Cancels the call, which then raises `RuntimeError`.
    fn stop(&self) {
        self.is_stopped.store(true, Relaxed);
    }
}
