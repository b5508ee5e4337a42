//! The engine: exact solutions of Kalah, and timed search of both games.

mod busy;
mod run;

mod exact;
mod timed;

use std::sync::atomic::AtomicU8;
use std::sync::{Mutex, TryLockError};
use std::time::{Duration, Instant};

use crate::runtime::memory;
use exact::Solver;
use run::Run;
pub use run::{Bounds, Progress};
pub use timed::MAX_DEPTH;
use timed::estimate;
use timed::notes::Notes;

use crate::error::{Error, Result, refuse};
use crate::game::Game;
use crate::game::Position;
use crate::rules::Variant;
use crate::runtime::Stop;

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

/// Keeps the tables of the last kind of Kalah solved. Threads that share it take turns with them.
///
/// Of its memory, 1/2 is for the transposition table and 7/16 for endgames. The rest holds the old
/// table while it is copied to a larger one, and the timed search's notes. The solver's small
/// second table, of up to 4 MB, is overhead.
pub struct Engine {
    bytes: usize,
    threads: usize,
    solver: Mutex<Option<Solver>>,
}

impl Engine {
    /// An engine with no tables yet, if the system could give it `bytes`.
    pub fn new(bytes: usize, threads: usize) -> Result<Self> {
        memory::Zeroed::<AtomicU8>::new(bytes)?;
        Ok(Self { bytes, threads, solver: Mutex::default() })
    }

    /// In a forked child, a new engine if a thread that the fork left behind was using this one.
    pub fn replacement_after_fork(&self) -> Option<Self> {
        self.solver.try_lock().is_err().then(|| Self { solver: Mutex::default(), ..*self })
    }

    /// The exact value of a Kalah position, and perfect play to the end.
    pub fn solve(&self, position: Position, stop: &Stop, progress: &Progress) -> Result<Analysis> {
        self.solve_within(position, self.run(stop, progress))
    }

    /// The exact value of each legal move of a Kalah position.
    pub fn move_values(
        &self,
        position: Position,
        stop: &Stop,
        progress: &Progress,
    ) -> Result<Vec<(usize, i32)>> {
        let run = self.run(stop, progress);
        self.with_solver(position, run, |solver| {
            let value = |pit| Ok((pit, solver.margin(position, Some(pit), run)?));
            position.legal().map(value).collect()
        })
    }

    /// The best move found within a `time` from `start`, a `depth`, or both.
    pub fn search(
        &self,
        game: &Game,
        (start, time): (Instant, Option<Duration>),
        depth: Option<u16>,
        stop: &Stop,
    ) -> Result<Analysis> {
        let (position, progress) = (game.position(), Progress::default());
        let until = |time: Option<Duration>| Run {
            deadline: time.and_then(|time| start.checked_add(time)),
            ..self.run(stop, &progress)
        };
        if position.is_over() {
            let value = position.board().lead();
            return Ok(Analysis { value, exact: true, line: Vec::new(), depth: 0, nodes: 0 });
        }
        // The solver reaches the end of a game far sooner than deepening does.
        if let (Variant::Kalah(_), None) = (position.rules().variant(), depth) {
            match self.solve_within(position, until(time.map(|time| time / 3))) {
                Err(Error::Stopped | Error::Memory(_)) => stop.check()?,
                solved => return solved,
            }
        }
        let depth = depth.unwrap_or(MAX_DEPTH);
        let notes = Notes::new(self.note_bytes(time, depth))?;
        let best = timed::deepen(position, game.trail(), depth, &notes, until(time));
        stop.check()?;
        Ok(Analysis {
            value: (f64::from(best.score.value) / f64::from(estimate::UNIT)).round_ties_even()
                as i32,
            exact: best.score.proven,
            line: best.line,
            depth: best.depth.into(),
            nodes: progress.nodes(),
        })
    }

    /// Notes are cleared for each search, so a short one takes few.
    fn note_bytes(&self, time: Option<Duration>, depth: u16) -> usize {
        let for_time = time.map_or(usize::MAX, |time| (time.as_secs_f64() * 4e7) as usize);
        let for_depth = 256 << depth.min(18);
        for_time.min(for_depth).min(self.bytes / 32).max(4096)
    }

    fn run<'a>(&self, stop: &'a Stop, progress: &'a Progress) -> Run<'a> {
        Run { threads: self.threads, deadline: None, stop, progress }
    }

    fn solve_within(&self, position: Position, run: Run) -> Result<Analysis> {
        self.with_solver(position, run, |solver| {
            let value = solver.margin(position, None, run)?;
            let line = solver.line(position, value, run)?;
            Ok(Analysis {
                value,
                exact: true,
                depth: line.len(),
                line,
                nodes: run.progress.nodes(),
            })
        })
    }

    /// Waits for the tables, and starts them afresh if they are for other rules.
    fn with_solver<T>(
        &self,
        position: Position,
        run: Run,
        work: impl FnOnce(&mut Solver) -> Result<T>,
    ) -> Result<T> {
        let Variant::Kalah(capture) = position.rules().variant() else {
            refuse!("only Kalah can be solved exactly; for Oware, use search()");
        };
        let game = (position.rules().pits(), capture);
        let mut slot = loop {
            match self.solver.try_lock() {
                Ok(slot) => break slot,
                Err(TryLockError::Poisoned(slot)) => break slot.into_inner(),
                Err(TryLockError::WouldBlock) => run.check()?,
            }
            std::thread::sleep(Duration::from_millis(1));
        };
        let solver = match slot.take().filter(|solver| solver.game == game) {
            Some(solver) => solver,
            None => Solver::new(game, self.bytes / 2, self.bytes / 16 * 7)?,
        };
        work(slot.insert(solver))
    }
}
