//! How many threads a call may use, and when it must give up.

use std::time::{Duration, Instant};

use crate::error::Halt;

/// The limits of one call. Long work calls [`Self::check`] at least every few milliseconds.
#[derive(Clone, Copy)]
pub struct Limits<'a> {
    threads: usize,
    deadline: Option<Instant>,
    /// The bindings look for Ctrl-C in this callback. Once it has returned true, it always does.
    is_cancelled: &'a (dyn Fn() -> bool + Sync),
}

impl<'a> Limits<'a> {
    /// One thread, which runs until the work is done.
    pub const NONE: Self = Self { threads: 1, deadline: None, is_cancelled: &|| false };

    /// One thread, which runs until the work is done or `is_cancelled`.
    pub fn cancelled_when(is_cancelled: &'a (dyn Fn() -> bool + Sync)) -> Self {
        Self { is_cancelled, ..Self::NONE }
    }

    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// These limits with no more threads than there are `tasks` to share.
    pub fn for_tasks(self, tasks: usize) -> Self {
        self.with_threads(self.threads.min(tasks))
    }

    /// These limits with another deadline, or with none.
    pub fn with_deadline(self, deadline: Option<Instant>) -> Self {
        Self { deadline, ..self }
    }

    /// The most threads to use, the caller's included.
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// Whether more than `time` is left.
    pub fn has_time_for(&self, time: Duration) -> bool {
        self.deadline.is_none_or(|deadline| Instant::now() + time < deadline)
    }

    /// Whether the deadline passed more than `grace` ago.
    pub fn is_overdue(&self, grace: Duration) -> bool {
        self.deadline.is_some_and(|deadline| deadline.elapsed() > grace)
    }

    /// Fails if the call was cancelled. It ignores the deadline.
    pub fn check_cancelled(&self) -> Result<(), Halt> {
        if (self.is_cancelled)() { Err(Halt::Cancelled) } else { Ok(()) }
    }

    /// Fails if the call was cancelled or its deadline has passed.
    pub fn check(&self) -> Result<(), Halt> {
        self.check_cancelled()?;
        if self.has_time_for(Duration::ZERO) { Ok(()) } else { Err(Halt::TimeUp) }
    }
}
