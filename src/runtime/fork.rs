//! Detects shared data whose locks would never come free.
//!
//! A forked child inherits its parent's locks, but not the threads that hold them. And a Python
//! signal handler runs in the middle of a call, on the thread that holds the call's locks.

use std::cell::RefCell;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

thread_local! {
    /// The [`ForkCheck`]s that this thread has entered and not yet left.
    static ENTERED: RefCell<Vec<*const ForkCheck>> = const { RefCell::new(Vec::new()) };
}

/// Guards some shared data. A thread must enter it before taking any of the data's locks.
///
/// The low 32 bits count the threads inside, and the high 32 hold the id of their process.
#[derive(Default)]
pub struct ForkCheck(AtomicU64);

/// Leaves the check when it is dropped.
pub struct Entered<'a>(&'a ForkCheck);

impl ForkCheck {
    /// Enters the check. `None` if the data's locks may never come free: a thread of the parent
    /// process was inside at a fork, or this thread is inside already.
    pub fn enter(&self) -> Option<Entered<'_>> {
        let this = std::ptr::from_ref(self);
        if ENTERED.with_borrow(|entered| entered.contains(&this)) {
            return None;
        }
        let process = u64::from(std::process::id());
        let add_thread = |state: u64| {
            let (owner, threads) = (state >> 32, state & 0xffff_ffff);
            (threads == 0 || owner == process).then_some(process << 32 | (threads + 1))
        };
        self.0.fetch_update(Acquire, Relaxed, add_thread).ok()?;
        ENTERED.with_borrow_mut(|entered| entered.push(this));
        Some(Entered(self))
    }
}

impl Drop for Entered<'_> {
    fn drop(&mut self) {
        // The guards are local variables, so the last one entered is left first.
        ENTERED.with_borrow_mut(Vec::pop);
        self.0.0.fetch_sub(1, Release);
    }
}
