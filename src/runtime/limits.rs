//! What a piece of work may use, and when it must give up.
//!
//! Work is first tried *briefly* on the caller's own thread, which may have a small stack and cannot
//! be interrupted. Work that needs more gives up with [`Halt::NotBrief`]; see [`super::Task`].

use std::time::{Duration, Instant};

use super::Stop;
use crate::error::Halt;

/// The nodes or moves of brief work. They take about as long as starting and joining a thread.
const BRIEF_STEPS: u64 = 2048;
/// The levels of recursion in brief work. They fit the 32 KiB of Python's smallest thread stack.
const BRIEF_LEVELS: usize = 12;

/// The limits of one call.
#[derive(Clone, Copy)]
pub struct Limits<'a> {
    threads: usize,
    deadline: Option<Instant>,
    /// Brief work has none.
    stop: Option<&'a Stop>,
}

impl<'a> Limits<'a> {
    /// The limits on the caller's own thread.
    pub const BRIEF: Self = Self { threads: 1, deadline: None, stop: None };

    /// One thread with a large stack, and all the time until `stop` is set.
    pub fn until_stopped(stop: &'a Stop) -> Self {
        Self { stop: Some(stop), ..Self::BRIEF }
    }

    /// These limits with so many threads; brief work keeps to one.
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads: if self.is_brief() { 1 } else { threads }, ..self }
    }

    /// These limits with a moment at which the time is up.
    pub fn with_deadline(self, deadline: Option<Instant>) -> Self {
        Self { deadline, ..self }
    }

    /// The most threads to use.
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// Whether the work runs on the caller's own thread.
    pub fn is_brief(&self) -> bool {
        self.stop.is_none()
    }

    /// How deep the work may recurse.
    pub fn levels(&self) -> usize {
        if self.is_brief() { BRIEF_LEVELS } else { usize::MAX }
    }

    /// Whether more than `time` is left.
    pub fn has(&self, time: Duration) -> bool {
        self.deadline.is_none_or(|deadline| Instant::now() + time < deadline)
    }

    /// Whether the time was up more than `grace` ago.
    pub fn is_overdue(&self, grace: Duration) -> bool {
        self.deadline.is_some_and(|deadline| deadline.elapsed() > grace)
    }

    /// Comes before anything that brief work may not do, such as waiting or building.
    pub fn allow_long(&self) -> Result<(), Halt> {
        self.allow_steps(u64::MAX)
    }

    /// Whether the work may take this many nodes or moves in all, whatever the time.
    #[inline]
    pub fn allow_steps(&self, steps: u64) -> Result<(), Halt> {
        match self.stop {
            Some(stop) if stop.is_set() => Err(Halt::Asked),
            None if steps >= BRIEF_STEPS => Err(Halt::NotBrief),
            _ => Ok(()),
        }
    }

    /// Whether the result is still wanted, and there is time left.
    #[inline]
    pub fn check(&self) -> Result<(), Halt> {
        self.allow_steps(0)?;
        if self.has(Duration::ZERO) { Ok(()) } else { Err(Halt::TimeUp) }
    }
}
