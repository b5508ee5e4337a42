//! The engine: exact solutions of Kalah, and timed search of both games.

mod busy;
mod limits;
mod progress;
mod queue;

mod exact;
mod timed;

use std::sync::atomic::AtomicU8;
use std::sync::{Mutex, TryLockError};
use std::time::Duration;

use exact::Solver;
pub use limits::{Clock, MAX_DEPTH};
pub use progress::{Bounds, Progress};
use timed::Notes;

use crate::error::{Error, Result, refuse};
use crate::game::{Game, Position};
use crate::runtime::{Limits, Stop, Zeroed};

/// A position's value and best play.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Analysis {
    /// The mover's final store less the other's.
    pub value: i32,
    /// Whether the value is proven.
    pub exact: bool,
    /// Best play, starting with the best move.
    pub line: Vec<usize>,
    /// The turns that a search looked ahead, or the length of a solved line.
    pub depth: usize,
    /// The positions expanded.
    pub nodes: u64,
}

/// Keeps the solver of the last kind of Kalah solved. Threads that share it take turns with that.
pub struct Engine {
    bytes: usize,
    threads: usize,
    solver: Mutex<Option<Solver>>,
}

impl Engine {
    /// An engine that knows nothing yet, if the system could give it `bytes`.
    pub fn new(bytes: usize, threads: usize) -> Result<Self> {
        Zeroed::<AtomicU8>::new(bytes)?;
        Ok(Self { bytes, threads, solver: Mutex::default() })
    }

    /// In a forked child, a new engine if a thread that the fork left behind was using this one.
    pub fn replacement_after_fork(&self) -> Option<Self> {
        self.solver.try_lock().is_err().then(|| Self { solver: Mutex::default(), ..*self })
    }

    /// The exact value of a Kalah position, and perfect play to the end.
    pub fn solve(&self, position: Position, stop: &Stop, progress: &Progress) -> Result<Analysis> {
        self.solve_within(position, self.limits(stop, Clock::start(None)), progress)
    }

    /// The exact value of each legal move of a Kalah position.
    pub fn move_values(
        &self,
        position: Position,
        stop: &Stop,
        progress: &Progress,
    ) -> Result<Vec<(usize, i32)>> {
        let limits = self.limits(stop, Clock::start(None));
        self.with_solver(position, limits, |solver| {
            let value = |pit| Ok((pit, solver.margin(position, Some(pit), limits, progress)?));
            position.legal().map(value).collect()
        })
    }

    /// The best move found within the time of a `clock`, a `depth`, or both.
    pub fn search(
        &self,
        game: &Game,
        clock: Clock,
        depth: Option<u16>,
        stop: &Stop,
    ) -> Result<Analysis> {
        let position = game.position();
        if position.is_over() {
            let value = position.board().lead();
            return Ok(Analysis { value, exact: true, line: Vec::new(), depth: 0, nodes: 0 });
        }
        // The solver reaches the end of a game far sooner than deepening does.
        let tried = Progress::default();
        if position.rules().as_kalah().is_some() && depth.is_none() {
            match self.solve_within(position, self.limits(stop, clock.first_of(3)), &tried) {
                Err(Error::Stopped | Error::Memory(_)) => stop.check()?,
                solved => return solved,
            }
        }
        let depth = depth.unwrap_or(MAX_DEPTH);
        let notes = Notes::new(self.bytes / 32, clock.allowed, depth)?;
        let best = timed::deepen(position, game.trail(), depth, &notes, self.limits(stop, clock));
        stop.check()?;
        Ok(Analysis { nodes: tried.nodes() + best.nodes, ..best })
    }

    fn limits<'a>(&self, stop: &'a Stop, clock: Clock) -> Limits<'a> {
        Limits { threads: self.threads, deadline: clock.deadline(), stop }
    }

    fn solve_within(
        &self,
        position: Position,
        limits: Limits,
        progress: &Progress,
    ) -> Result<Analysis> {
        self.with_solver(position, limits, |solver| {
            let value = solver.margin(position, None, limits, progress)?;
            let line = solver.line(position, value, limits, progress)?;
            Ok(Analysis { value, exact: true, depth: line.len(), line, nodes: progress.nodes() })
        })
    }

    /// Waits for the solver, and starts it afresh if it is for other rules.
    fn with_solver<T>(
        &self,
        position: Position,
        limits: Limits,
        work: impl FnOnce(&mut Solver) -> Result<T>,
    ) -> Result<T> {
        let Some(kalah) = position.rules().as_kalah() else {
            refuse!("only Kalah can be solved exactly; for Oware, use search()");
        };
        let mut slot = loop {
            match self.solver.try_lock() {
                Ok(slot) => break slot,
                Err(TryLockError::Poisoned(slot)) => break slot.into_inner(),
                Err(TryLockError::WouldBlock) => limits.check()?,
            }
            std::thread::sleep(Duration::from_millis(1));
        };
        let solver = match slot.take().filter(|solver| solver.kalah() == kalah) {
            Some(solver) => solver,
            None => Solver::new(kalah, self.bytes)?,
        };
        work(slot.insert(solver))
    }
}
