//! One call of the engine: its limits, and what it reports while it works.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::error::{Error, Result};
use crate::runtime::Stop;

/// What is proven so far of a margin, from the viewpoint of the mover at the root.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    /// The move being valued, or `None` for the position itself.
    pub pit: Option<usize>,
    /// The margin is at least this.
    pub lower: i32,
    /// The margin is at most this.
    pub upper: i32,
}

/// The state of a call, for another thread to show.
#[derive(Debug, Default)]
pub struct Progress {
    nodes: AtomicU64,
    bounds: Mutex<Option<Bounds>>,
}

impl Progress {
    /// The positions expanded so far.
    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    /// The latest bounds, once the work has begun.
    pub fn bounds(&self) -> Option<Bounds> {
        *self.bounds.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn count(&self, nodes: u64) {
        self.nodes.fetch_add(nodes, Relaxed);
    }

    pub(super) fn report(&self, bounds: Bounds) {
        *self.bounds.lock().unwrap_or_else(PoisonError::into_inner) = Some(bounds);
    }
}

/// A search thread counts its nodes and checks its limits once in this many.
pub const POLL: u64 = 512;

/// The limits of a call.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub threads: usize,
    pub deadline: Option<Instant>,
    pub stop: &'a Stop,
    pub progress: &'a Progress,
}

impl Run<'_> {
    /// Whether more than `time` is left.
    pub fn has(&self, time: Duration) -> bool {
        self.deadline.is_none_or(|deadline| Instant::now() + time < deadline)
    }

    /// [`Error::Stopped`] once the caller has asked to stop or the time is up.
    pub fn check(&self) -> Result<()> {
        self.stop.check()?;
        if self.has(Duration::ZERO) { Ok(()) } else { Err(Error::Stopped) }
    }
}
