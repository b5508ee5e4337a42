//! Threads, their stacks and their locks.
//!
//! Helper threads last only as long as their work, because a forked child would inherit a thread
//! pool without its threads.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError, TryLockError};
use std::thread;
use std::time::Duration;

use super::Limits;
use crate::error::{Error, Halt, Result};

/// How often a thread that waits for its helpers checks its limits.
const JOIN_POLL: Duration = Duration::from_millis(5);
/// How often a thread that waits for a lock tries again.
const LOCK_POLL: Duration = Duration::from_micros(200);
/// More stack than any code in this crate uses between two calls of [`with_stack`].
const MIN_FREE_STACK: usize = 192 << 10;
const NEW_STACK: usize = 2 << 20;

/// The cores that this process may use. Asking takes tens of microseconds.
pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// Runs `work`, on a new stack if this one is nearly full. Every deep recursion goes through it,
/// because a Python thread may have as little as 32 KiB.
#[inline(always)]
pub fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(MIN_FREE_STACK, NEW_STACK, work)
}

/// Runs `work` on this thread and on as many helpers as the limits allow, and waits for them all.
///
/// Each call of `work` must be able to finish the job alone: no more helpers start once one of them
/// has returned, or if the system refuses a thread.
pub fn run_on_threads(limits: Limits, work: impl Fn() + Sync) {
    if limits.threads() <= 1 {
        return work();
    }
    let (work, has_returned) = (&work, &AtomicBool::new(false));
    // Nothing is sent: the channel closes when the last helper drops its sender.
    let (sender, helpers) = mpsc::channel::<()>();
    thread::scope(|scope| {
        for _ in 1..limits.threads() {
            let sender = sender.clone();
            let helper = move || {
                work();
                has_returned.store(true, Relaxed);
                drop(sender);
            };
            if has_returned.load(Relaxed)
                || thread::Builder::new().spawn_scoped(scope, helper).is_err()
            {
                break;
            }
        }
        drop(sender);
        work();
        // Only the calling thread can see Ctrl-C, so it keeps polling on the helpers' behalf.
        while helpers.recv_timeout(JOIN_POLL) == Err(RecvTimeoutError::Timeout) {
            let _ = limits.check_cancelled();
        }
    });
}

/// Calls `work` with each number below `count`, in order and on all the threads, until one fails.
pub fn parallel_for(
    count: u64,
    limits: Limits,
    work: impl Fn(u64) -> Result<()> + Sync,
) -> Result<()> {
    let (next, failure) = (AtomicU64::new(0), OnceLock::new());
    run_on_threads(limits.for_tasks(count.try_into().unwrap_or(usize::MAX)), || {
        while failure.get().is_none()
            && let number = next.fetch_add(1, Relaxed)
            && number < count
        {
            if let Err(error) = limits.check().map_err(Error::from).and_then(|()| work(number)) {
                failure.get_or_init(|| error);
            }
        }
    });
    failure.into_inner().map_or(Ok(()), Err)
}

/// Takes a lock that is never held for long. A panic of an earlier holder is ignored.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Takes a lock that may be held for long, and waits no longer than the limits allow.
pub fn lock_within<'a, T>(mutex: &'a Mutex<T>, limits: Limits) -> Result<MutexGuard<'a, T>, Halt> {
    loop {
        match mutex.try_lock() {
            Ok(guard) => return Ok(guard),
            Err(TryLockError::Poisoned(poisoned)) => return Ok(poisoned.into_inner()),
            Err(TryLockError::WouldBlock) => limits.check()?,
        }
        thread::sleep(LOCK_POLL);
    }
}
