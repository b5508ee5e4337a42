//! What `awale.Engine` needs of the engine.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use pyo3::prelude::*;
use pyo3::types::IntoPyDict;

use super::convert::{self, Object, wrong_type};
use super::game::Game;
use super::position::Position;
use super::values;
use super::wait::{TICK, finish};
use crate::engine::{self, Analysis, Bounds, Clock, MAX_DEPTH, Progress};
use crate::error::{Error, Result};
use crate::game::{self, Trail};
use crate::runtime::{self, Limits, Task};

/// The time of a search that is given no limit.
const USUAL_TIME: Duration = Duration::from_secs(1);

/// The settings and tables of an `awale.Engine`.
#[pyclass(name = "_Engine", module = "awale._core", frozen)]
pub struct Engine(Arc<engine::Engine>);

#[pymethods]
impl Engine {
    #[new]
    fn new(memory_mb: &Object, threads: Option<&Object>) -> PyResult<Self> {
        let bytes = convert::size("memory_mb", memory_mb, 1, 1 << 20)?;
        let threads = convert::threads(threads)?.unwrap_or_else(runtime::cores);
        let engine = engine::Engine::new(bytes, threads)
            .map_err(|why| Error::Memory(format!("memory_mb is too large: {why}")))?;
        Ok(Self(Arc::new(engine)))
    }

    fn start_solve(&self, position: &Object, seconds: Option<&Object>) -> PyResult<Proof> {
        self.start(position, seconds, |engine, position, clock, limits, progress| {
            engine.solve(position, clock, limits, progress).map(Answer::Analysis)
        })
    }

    fn start_move_values(&self, position: &Object, seconds: Option<&Object>) -> PyResult<Proof> {
        self.start(position, seconds, |engine, position, clock, limits, progress| {
            engine.move_values(position, clock, limits, progress).map(Answer::Values)
        })
    }

    fn search<'py>(
        &self,
        game: &Object<'py>,
        seconds: Option<&Object>,
        depth: Option<&Object>,
    ) -> PyResult<Object<'py>> {
        let depth = depth.map(|depth| convert::integer("depth", depth, 1..=MAX_DEPTH.into()));
        let depth = depth.transpose()?.map(|depth| depth as u16);
        let time = seconds.map(convert::seconds).transpose()?;
        let clock = Clock::start(time.or(depth.is_none().then_some(USUAL_TIME)));
        let (position, trail) = match game.cast::<Game>() {
            Ok(game) => game.get().with(|game| (game.position(), game.trail())),
            Err(_) => position("game", game).map(|position| (position, Trail::new(position)))?,
        };
        let engine = Arc::clone(&self.0);
        let search = move |limits: Limits| engine.search(position, &trail, clock, depth, limits);
        values::analysis(game.py(), finish(game.py(), search)?)
    }
}

impl Engine {
    fn start(
        &self,
        position: &Object,
        seconds: Option<&Object>,
        work: fn(&engine::Engine, game::Position, Clock, Limits, &Progress) -> Result<Answer>,
    ) -> PyResult<Proof> {
        let position = self::position("position", position)?;
        let clock = Clock::start(seconds.map(convert::seconds).transpose()?);
        let (engine, progress) = (Arc::clone(&self.0), Arc::new(Progress::default()));
        let shared = Arc::clone(&progress);
        let task = Task::start(move |limits| work(&engine, position, clock, limits, &shared));
        Ok(Proof { task: Mutex::new(task), progress })
    }
}

/// A `Position`, or the current one of a `Game`.
fn position(name: &str, value: &Object) -> PyResult<game::Position> {
    match (value.cast::<Position>(), value.cast::<Game>()) {
        (Ok(position), _) => Ok(position.get().0),
        (_, Ok(game)) => Ok(game.get().position_now()),
        _ => Err(wrong_type(name, "a Position or a Game", value)),
    }
}

enum Answer {
    Analysis(Analysis),
    Values(Vec<(usize, i32)>),
}

/// An exact search under way. One thread waits for it, and may show its progress between waits.
#[pyclass(name = "_Proof", module = "awale._core", frozen)]
pub struct Proof {
    task: Mutex<Task<Answer>>,
    progress: Arc<Progress>,
}

#[pymethods]
impl Proof {
    /// Waits for a moment, and tells whether the result is ready.
    fn wait(&self, py: Python<'_>) -> bool {
        self.unless_done(py, |task| task.wait(TICK))
    }

    /// Stops the search if it still runs, and waits for that.
    fn cancel(&self, py: Python<'_>) {
        self.unless_done(py, Task::cancel);
    }

    /// `(nodes, pit, lower, upper)`, once the search has begun.
    fn progress(&self) -> Option<(u64, Option<usize>, i32, i32)> {
        let Bounds { pit, lower, upper } = self.progress.bounds()?;
        Some((self.progress.nodes(), pit, lower, upper))
    }

    fn result<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        let answer = self.task().take_result()?;
        match answer {
            Answer::Analysis(found) => values::analysis(py, found),
            Answer::Values(values) => Ok(values.into_py_dict(py)?.into_any()),
        }
    }
}

impl Proof {
    fn task(&self) -> MutexGuard<'_, Task<Answer>> {
        self.task.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether the task is done after `wait`. One that already is keeps the GIL.
    fn unless_done(&self, py: Python<'_>, wait: fn(&mut Task<Answer>)) -> bool {
        if !self.task().is_done() {
            py.detach(|| wait(&mut self.task()));
        }
        self.task().is_done()
    }
}
