//! `Engine`.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};

use super::convert::{self, Object, Optional, wrong_type};
use super::game::Game;
use super::package;
use super::position::Position;
use super::supervise::supervise;
use crate::engine::{self, Analysis, Bounds, Clock, MAX_DEPTH, Progress};
use crate::error::{Error, Result, refuse};
use crate::game;
use crate::runtime::Stop;

/// Solves Kalah exactly, and searches both games. It keeps its tables between calls.
///
/// The tables grow with the work, up to `memory_mb`. `threads=None` uses every core.
///
/// >>> Engine().solve(Position(Kalah(4, 3))).value
/// 6
#[pyclass(module = "awale", frozen)]
pub struct Engine {
    /// The engine, and the process that last used it.
    inner: Mutex<(Arc<engine::Engine>, u32)>,
}

#[pymethods]
impl Engine {
    #[new]
    #[pyo3(
        signature = (*, memory_mb = Optional::ABSENT, threads = None),
        text_signature = "(*, memory_mb=512, threads=None)"
    )]
    fn new(memory_mb: Optional, threads: Option<&Object>) -> PyResult<Self> {
        let bytes =
            memory_mb.or(512 << 20, |value| convert::size("memory_mb", value, 1, 1 << 20))?;
        let engine = engine::Engine::new(bytes, convert::threads(threads)?)
            .map_err(|why| Error::Memory(format!("memory_mb is too large: {why}")))?;
        Ok(Self { inner: Mutex::new((Arc::new(engine), std::process::id())) })
    }

    /// The exact value of a Kalah `Position` or `Game`, with perfect play to the end.
    ///
    /// `progress=True` shows the time, the nodes and the bounds so far on stderr.
    #[pyo3(
        signature = (position, *, progress = Optional::ABSENT),
        text_signature = "($self, position, *, progress=False)"
    )]
    fn solve<'py>(&self, position: &Object<'py>, progress: Optional) -> PyResult<Object<'py>> {
        let (py, engine) = (position.py(), self.engine());
        let position = game("position", position)?.position();
        analysis(py, watch(py, progress, |stop, progress| engine.solve(position, stop, progress))?)
    }

    /// The exact value of each legal move of a Kalah `Position` or `Game`, for its mover.
    ///
    /// >>> Engine().move_values(Position(Kalah(3, 2)))
    /// {0: -8, 1: 4, 2: 0}
    #[pyo3(
        signature = (position, *, progress = Optional::ABSENT),
        text_signature = "($self, position, *, progress=False)"
    )]
    fn move_values<'py>(
        &self,
        position: &Object<'py>,
        progress: Optional,
    ) -> PyResult<Bound<'py, PyDict>> {
        let (py, engine) = (position.py(), self.engine());
        let position = game("position", position)?.position();
        watch(py, progress, |stop, progress| engine.move_values(position, stop, progress))?
            .into_py_dict(py)
    }

    /// The best move found in a `Position` or `Game` of either kind.
    ///
    /// It stops after `seconds` or at `depth` turns, whichever comes first;
    /// with neither, after one second. Pass the `Game` for Oware, so that the
    /// search knows which positions would repeat.
    #[pyo3(signature = (game, *, seconds = None, depth = None))]
    fn search<'py>(
        &self,
        game: &Object<'py>,
        seconds: Option<&Object>,
        depth: Option<&Object>,
    ) -> PyResult<Object<'py>> {
        let (py, engine) = (game.py(), self.engine());
        let game = self::game("game", game)?;
        let depth = depth.map(|depth| convert::integer("depth", depth, 1..=MAX_DEPTH.into()));
        let depth = depth.transpose()?.map(|depth| depth as u16);
        let time = match seconds {
            Some(seconds) => Some(duration(seconds)?),
            None => depth.is_none().then_some(Duration::from_secs(1)),
        };
        let clock = Clock::start(time);
        analysis(py, supervise(py, |stop| engine.search(&game, clock, depth, stop), || Ok(()))?)
    }
}

impl Engine {
    /// The lock is taken only under the GIL, as `os.fork` is, so no child finds it held.
    fn engine(&self) -> Arc<engine::Engine> {
        let (engine, process) = &mut *self.inner.lock().unwrap_or_else(PoisonError::into_inner);
        if std::mem::replace(process, std::process::id()) != *process
            && let Some(fresh) = engine.replacement_after_fork()
        {
            *engine = Arc::new(fresh);
        }
        Arc::clone(engine)
    }
}

/// A `Game`, or a `Position` as a game with no history.
fn game(name: &str, value: &Object) -> PyResult<game::Game> {
    match (value.cast::<Game>(), value.cast::<Position>()) {
        (Ok(game), _) => Ok(game.borrow().game.clone()),
        (_, Ok(position)) => Ok(game::Game::new(position.get().0)),
        _ => Err(wrong_type(name, "a Position or a Game", value)),
    }
}

fn duration(seconds: &Object) -> PyResult<Duration> {
    match seconds.extract() {
        Ok(time @ 0.0..f64::INFINITY) => {
            Ok(Duration::try_from_secs_f64(time).unwrap_or(Duration::MAX))
        }
        Err(error) if error.is_instance_of::<PyTypeError>(seconds.py()) => {
            Err(wrong_type("seconds", "a number", seconds))
        }
        _ => refuse!("seconds must be finite and not negative, not {}", convert::show(seconds)),
    }
}

/// Runs an exact search, and shows its progress if the argument `progress` asks for that.
fn watch<T: Send>(
    py: Python<'_>,
    progress: Optional,
    job: impl FnOnce(&Stop, &Progress) -> Result<T> + Send,
) -> PyResult<T> {
    let wanted = progress.or(false, |value| convert::flag("progress", value))?;
    let meter = wanted.then(|| py.import("awale._progress")?.call_method0("Meter")).transpose()?;
    let progress = Progress::default();
    let show = |method| match (&meter, progress.bounds()) {
        (Some(meter), Some(Bounds { pit, lower, upper })) => {
            meter.call_method1(method, (progress.nodes(), pit, lower, upper)).map(drop)
        }
        _ => Ok(()),
    };
    let result = supervise(py, |stop| job(stop, &progress), || show("update"));
    let shown = show("finish");
    result.and_then(|result| shown.map(|()| result))
}

fn analysis(py: Python<'_>, found: Analysis) -> PyResult<Object<'_>> {
    let Analysis { value, exact, line, depth, nodes } = found;
    package::value(py, "Analysis", (line.first().copied(), value, exact, line, depth, nodes))
}
