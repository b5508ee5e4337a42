//! A lock that knows of forks. A child inherits its parent's locks, but not the threads that hold
//! them, so waiting for one of those would never end.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::error::Halt;

const FREE: u32 = 0;
const PAUSE: Duration = Duration::from_micros(200);

/// A value that threads take turns with.
#[derive(Default)]
pub struct Lock<T> {
    /// The process whose thread has the turn. Taking the turn and signing it are one atomic step.
    holder: AtomicU32,
    /// Locked only by the thread that has the turn.
    value: Mutex<T>,
}

/// A thread's turn with the value.
pub struct Held<'a, T> {
    /// The value. It is given back before the turn is, since fields drop in order.
    pub value: MutexGuard<'a, T>,
    _turn: Turn<'a>,
}

struct Turn<'a>(&'a AtomicU32);

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.0.store(FREE, Release);
    }
}

impl<T> Lock<T> {
    /// A lock that nobody holds.
    pub fn new(value: T) -> Self {
        Self { holder: AtomicU32::new(FREE), value: Mutex::new(value) }
    }

    /// Waits for a turn for as long as `may_wait` allows. `None` if a fork left the holder behind,
    /// and the value perhaps half changed.
    pub fn hold(
        &self,
        may_wait: impl Fn() -> Result<(), Halt>,
    ) -> Result<Option<Held<'_, T>>, Halt> {
        let process = std::process::id();
        while let Err(holder) = self.holder.compare_exchange(FREE, process, Acquire, Relaxed) {
            if holder != process {
                return Ok(None);
            }
            may_wait()?;
            std::thread::sleep(PAUSE);
        }
        let value = self.value.lock().unwrap_or_else(PoisonError::into_inner);
        Ok(Some(Held { value, _turn: Turn(&self.holder) }))
    }
}
