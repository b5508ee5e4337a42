//! Threads that last only as long as their work. A pool's would be missing in a forked child.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::thread;

use super::{Limits, Stop};
use crate::error::{Error, Result};

/// A thread whose stack holds the deepest recursion in this crate.
pub(super) fn worker() -> thread::Builder {
    thread::Builder::new().stack_size(16 << 20)
}

/// The cores that this process may use. Asking the system takes longer than brief work does.
pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// Runs `work` here and on up to `threads - 1` more threads, and waits for all.
///
/// Each call must be able to finish the job alone: no more threads start once one call has
/// returned, or if the system refuses them.
pub fn fan_out(threads: usize, work: impl Fn() + Sync) {
    if threads <= 1 {
        return work();
    }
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

/// Calls `work` with each number below `size` in order, on all the threads, while it `goes_on`.
pub fn share_out(
    size: u64,
    limits: Limits,
    goes_on: impl Fn() -> bool + Sync,
    work: impl Fn(u64) -> Result<()> + Sync,
) -> Result<()> {
    let (next, failure) = (AtomicU64::new(0), OnceLock::new());
    fan_out(size.min(limits.threads() as u64) as usize, || {
        while goes_on()
            && failure.get().is_none()
            && let at = next.fetch_add(1, Relaxed)
            && at < size
        {
            if let Err(error) = limits.check().map_err(Error::from).and_then(|()| work(at)) {
                failure.get_or_init(|| error);
            }
        }
    });
    failure.into_inner().map_or(Ok(()), Err)
}
