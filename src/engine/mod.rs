//! The engine: exact solutions of Kalah, and timed search of both games.

mod busy;
mod limits;
mod progress;
mod queue;

mod exact;
mod timed;

use std::sync::atomic::AtomicU8;

use exact::Solver;
pub use limits::{Clock, MAX_DEPTH};
use once_cell::race::OnceBox;
pub use progress::{Bounds, Progress};
use timed::Notes;

use crate::error::{Error, Halt, Result, refuse};
use crate::game::{Position, Trail};
use crate::runtime::{Held, Limits, Lock, Zeroed};

/// The most bytes of notes that brief work clears.
const BRIEF_NOTE_BYTES: usize = 64 << 10;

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

/// Solves and searches. Threads may share it, and take turns with its solver.
pub struct Engine {
    bytes: usize,
    threads: usize,
    seat: Seat,
}

/// The solver of the last kind of Kalah solved.
#[derive(Default)]
struct Seat {
    solver: Lock<Option<Solver>>,
    /// What a forked child uses instead, if the solver was in use at the fork.
    spare: OnceBox<Seat>,
}

impl Seat {
    fn take(&self, limits: Limits) -> Result<Held<'_, Option<Solver>>> {
        match self.solver.hold(|| limits.check().and(limits.allow_long()))? {
            Some(held) => Ok(held),
            None => self.spare.get_or_init(Box::default).take(limits),
        }
    }
}

impl Engine {
    /// An engine that knows nothing yet, if the system could give it `bytes`.
    pub fn new(bytes: usize, threads: usize) -> Result<Self> {
        Zeroed::<AtomicU8>::new(bytes)?;
        Ok(Self { bytes, threads, seat: Seat::default() })
    }

    /// The exact value of a Kalah position, and perfect play to the end.
    pub fn solve(
        &self,
        position: Position,
        clock: Clock,
        limits: Limits,
        progress: &Progress,
    ) -> Result<Analysis> {
        let limits = self.limits(limits, clock);
        let solved = self.with_solver(position, limits, |solver| {
            let value = solver.margin(position, None, limits, progress)?;
            let line = solver.line(position, value, limits, progress)?;
            Ok(Analysis { value, exact: true, depth: line.len(), line, nodes: progress.nodes() })
        });
        solved.map_err(|error| explain(error, clock, progress.bounds().as_slice()))
    }

    /// The exact value of each legal move of a Kalah position.
    pub fn move_values(
        &self,
        position: Position,
        clock: Clock,
        limits: Limits,
        progress: &Progress,
    ) -> Result<Vec<(usize, i32)>> {
        let (limits, mut proven) = (self.limits(limits, clock), Vec::new());
        let values = self.with_solver(position, limits, |solver| {
            let value = |pit| {
                let value = solver.margin(position, Some(pit), limits, progress);
                proven.extend(progress.bounds());
                Ok((pit, value?))
            };
            position.legal().map(value).collect()
        });
        values.map_err(|error| explain(error, clock, &proven))
    }

    /// The best move found within the time of a `clock`, a `depth`, or both. The `trail` ends at
    /// `position`.
    pub fn search(
        &self,
        position: Position,
        trail: &Trail,
        clock: Clock,
        depth: Option<u16>,
        limits: Limits,
    ) -> Result<Analysis> {
        if position.is_over() {
            let value = position.board().lead();
            return Ok(Analysis { value, exact: true, line: Vec::new(), depth: 0, nodes: 0 });
        }
        // The solver reaches the end of a game far sooner than deepening does.
        let tried = Progress::default();
        if position.rules().as_kalah().is_some() && depth.is_none() {
            match self.solve(position, clock.first_of(3), limits, &tried) {
                Err(Error::Timeout(_) | Error::Memory(_)) => {}
                solved => return solved,
            }
        }
        let (depth, limits) = (depth.unwrap_or(MAX_DEPTH), self.limits(limits, clock));
        let room = if limits.is_brief() { BRIEF_NOTE_BYTES } else { usize::MAX };
        let notes = Notes::new(room.min(self.bytes / 32), clock.allowed, depth)?;
        let best = timed::deepen(position, trail, depth, &notes, limits)?;
        Ok(Analysis { nodes: tried.nodes() + best.nodes, ..best })
    }

    fn limits<'a>(&self, limits: Limits<'a>, clock: Clock) -> Limits<'a> {
        limits.with_threads(self.threads).with_deadline(clock.deadline())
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
        let mut held = self.seat.take(limits)?;
        match &mut *held.value {
            Some(solver) if solver.kalah() == kalah => work(solver),
            slot => {
                limits.allow_long()?;
                // The old one goes first, so that the two never take memory together.
                *slot = None;
                work(slot.insert(Solver::new(kalah, self.bytes)?))
            }
        }
    }
}

/// Words the end of the time, with what was `proven` by then. Any other error stays as it is.
fn explain(error: Error, clock: Clock, proven: &[Bounds]) -> Error {
    let (Error::Halted(Halt::TimeUp), Some(time)) = (&error, clock.allowed) else { return error };
    let known = match proven {
        [] => "another thread was using the engine".to_owned(),
        [whole @ Bounds { pit: None, lower, upper }] if lower == upper => {
            format!("{whole}, but its line is not yet proven")
        }
        _ => proven.iter().map(Bounds::to_string).collect::<Vec<_>>().join("; "),
    };
    Error::Timeout(format!("no exact answer within seconds={}: {known}", time.as_secs_f64()))
}
