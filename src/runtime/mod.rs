//! Long work: a flag that stops it, and threads that last only as long as it does.
//!
//! There is no pool, because a pool's threads are missing in a forked child.

pub(crate) mod memory;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;

use crate::error::{Error, Result};

/// A request to stop, shared between the caller and the workers.
#[derive(Debug, Default)]
pub struct Stop(AtomicBool);

impl Stop {
    /// Asks the work to stop.
    pub fn set(&self) {
        self.0.store(true, Relaxed);
    }

    /// Whether the work should stop.
    #[inline]
    pub fn is_set(&self) -> bool {
        self.0.load(Relaxed)
    }

    /// [`Error::Stopped`] if the work should stop.
    #[inline]
    pub fn check(&self) -> Result<()> {
        if self.is_set() { Err(Error::Stopped) } else { Ok(()) }
    }
}

/// A thread whose stack holds the deepest recursion in this crate.
pub fn worker() -> thread::Builder {
    thread::Builder::new().stack_size(16 << 20)
}

/// The cores that this process may use.
pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// Runs `work` here and on up to `threads - 1` more threads, and waits for all.
///
/// Each call must be able to finish the job alone: no more threads start once one call has
/// returned, or if the system refuses them.
pub fn fan_out(threads: usize, work: impl Fn() + Sync) {
    let returned = Stop::default();
    let work = || {
        work();
        returned.set();
    };
    thread::scope(|scope| {
        for _ in 1..threads {
            if returned.is_set() || worker().spawn_scoped(scope, work).is_err() {
                break;
            }
        }
        work();
    });
}

/// Runs `work`, compiled a second time for x86-64 processors that have AVX2 and BMI2, and chosen at
/// run time. Only code that is inlined into `work` gains; its results are the same. It gets its
/// data as arguments, since the compiler cannot tell that a closure's captures do not overlap.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
pub fn accelerated<A, B, F: FnOnce(&mut A, &mut B)>(a: &mut A, b: &mut B, work: F) {
    work(a, b)
}
