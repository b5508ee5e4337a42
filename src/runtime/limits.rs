//! What a piece of work may use, and when it must give up.

use std::time::{Duration, Instant};

use super::Stop;
use crate::error::{Error, Result};

/// The limits of one call.
#[derive(Clone, Copy)]
pub struct Limits<'a> {
    /// The most threads to use.
    pub threads: usize,
    /// When the time is up.
    pub deadline: Option<Instant>,
    /// Set when the caller no longer wants the result.
    pub stop: &'a Stop,
}

impl Limits<'_> {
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
