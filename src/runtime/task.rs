//! Work that the caller can wait for a little at a time, and so can interrupt.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread::JoinHandle;
use std::time::Duration;

use super::threads::worker;
use super::{Limits, Stop};
use crate::error::{Error, Halt, Result};

/// Work that has been started. Dropping it stops the work.
pub struct Task<T> {
    running: Option<Running<T>>,
    result: Result<T>,
}

struct Running<T> {
    stop: StopOnDrop,
    /// Its sender is dropped when the work ends, however it ends.
    ended: Receiver<()>,
    thread: JoinHandle<Result<T>>,
}

struct StopOnDrop(Arc<Stop>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.set();
    }
}

impl<T: Send + 'static> Task<T> {
    /// Does `work` here and now if it is brief, and otherwise begins it again on its own thread.
    pub fn start(work: impl Fn(Limits) -> Result<T> + Send + 'static) -> Self {
        let result = work(Limits::BRIEF);
        if !matches!(result, Err(Error::Halted(Halt::NotBrief))) {
            return Self { running: None, result };
        }
        let (stop, (sender, ended)) = (Arc::new(Stop::default()), mpsc::channel());
        let shared = Arc::clone(&stop);
        let spawned = worker().spawn(move || {
            let _sender = sender;
            work(Limits::until_stopped(&shared))
        });
        match spawned {
            Ok(thread) => {
                Self { running: Some(Running { stop: StopOnDrop(stop), ended, thread }), result }
            }
            Err(why) => {
                let result = Err(Error::Memory(format!("cannot start a thread: {why}")));
                Self { running: None, result }
            }
        }
    }

    /// Whether the result is ready.
    pub fn is_done(&self) -> bool {
        self.running.is_none()
    }

    /// Waits until the work is done, for at most `time`.
    pub fn wait(&mut self, time: Duration) {
        let has_ended =
            |work: &Running<T>| work.ended.recv_timeout(time) != Err(RecvTimeoutError::Timeout);
        if self.running.as_ref().is_some_and(has_ended) {
            self.cancel();
        }
    }

    /// Stops the work if it still runs, and waits for its thread.
    pub fn cancel(&mut self) {
        if let Some(Running { stop, thread, .. }) = self.running.take() {
            drop(stop);
            self.result =
                thread.join().unwrap_or(Err(Error::Fault("a fault in awale stopped the work")));
        }
    }

    /// Hands over the result of work that is done, once.
    pub fn take_result(&mut self) -> Result<T> {
        std::mem::replace(&mut self.result, Err(Halt::Asked.into()))
    }
}
