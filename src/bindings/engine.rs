//! What `awale.Engine` needs of the engine.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, TryLockError};
use std::time::Duration;

use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};

use super::batch::Boards;
use super::convert::{self, Object};
use super::game::{Game, position_of};
use super::position::Position;
use super::runner::{Progress, run, run_with_progress};
use super::tablebase::Tablebase;
use super::values;
use crate::engine::labels::{Batch, UNKNOWN};
use crate::engine::levels::{MAX_DRAWS, MAX_LEVEL};
use crate::engine::{self, Clock, MAX_DEPTH, SearchRequest};
use crate::error::{Error, Halt};
use crate::game::{self, RepetitionHistory};
use crate::runtime::{self, collect};

const MEGABYTE: usize = 1 << 20;
/// The time of a search that is given no limit.
const DEFAULT_TIME: Duration = Duration::from_secs(1);

/// The value of each pit on each board, and whether it is known.
type Labels<'py> = (Bound<'py, PyArray1<i16>>, Bound<'py, PyArray1<bool>>);

/// The settings and tables of an `awale.Engine`.
#[pyclass(name = "_Engine", module = "awale._core", frozen)]
pub struct Engine(pub engine::Engine);

#[pymethods]
impl Engine {
    #[new]
    fn new(
        memory_mb: Option<&Object>,
        threads: Option<&Object>,
        tablebase: Option<&Tablebase>,
    ) -> PyResult<Self> {
        let bytes = memory_mb.map(|mb| convert::size("memory_mb", mb, 1, MEGABYTE)).transpose()?;
        let threads = convert::threads(threads)?.unwrap_or_else(runtime::cores);
        let tablebase = tablebase.map(|given| Arc::clone(&given.0));
        let engine = engine::Engine::new(bytes, threads, tablebase)
            .map_err(|why| Error::Memory(format!("memory_mb is too large: {why}")))?;
        Ok(Self(engine))
    }

    /// The most threads that a call uses.
    #[getter]
    fn threads(&self) -> usize {
        self.0.threads()
    }

    /// The most memory for its tables.
    #[getter]
    fn memory_mb(&self) -> usize {
        self.0.bytes() / MEGABYTE
    }

    /// `advice` is the caller's own words for a refusal: what to do instead, and how to set the memory.
    #[pyo3(signature = (position, seconds, progress, advice = None))]
    fn solve<'py>(
        &self,
        position: &Object<'py>,
        seconds: Option<&Object>,
        progress: Option<&Progress>,
        advice: Option<(String, String)>,
    ) -> PyResult<Object<'py>> {
        let (py, (position, history)) = (position.py(), with_history("position", position)?);
        let clock = Clock::start(time(seconds)?);
        let solved = run_with_progress(py, progress, |limits, progress| {
            self.0.solve(position, history.as_ref(), clock, limits, progress).map_err(|error| {
                match &advice {
                    Some((alternative, memory_option)) => {
                        with_advice(error, alternative, memory_option)
                    }
                    None => error,
                }
            })
        })?;
        values::analysis(py, solved)
    }

    /// `journal` is absolute.
    fn solve_with_journal<'py>(
        &self,
        position: &Object<'py>,
        journal: PathBuf,
        progress: Option<&Progress>,
    ) -> PyResult<Object<'py>> {
        let (py, position) = (position.py(), position_of("position", position)?);
        let solved = run_with_progress(py, progress, |limits, progress| {
            self.0.solve_with_journal(position, &journal, limits, progress)
        })?;
        values::analysis(py, solved)
    }

    fn move_values<'py>(
        &self,
        position: &Object<'py>,
        seconds: Option<&Object>,
        progress: Option<&Progress>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let (py, (position, history)) = (position.py(), with_history("position", position)?);
        let clock = Clock::start(time(seconds)?);
        let values = run_with_progress(py, progress, |limits, progress| {
            self.0.move_values(position, history.as_ref(), clock, limits, progress)
        })?;
        values.into_py_dict(py)
    }

    /// Both arrays are flat, and a value that is not known is 0.
    fn move_values_batch<'py>(
        &self,
        rules: &Object<'py>,
        boards: Boards,
        depth: Option<&Object>,
        seconds: Option<&Object>,
        progress: Option<&Progress>,
    ) -> PyResult<Labels<'py>> {
        let (py, rules) = (rules.py(), super::rules::rules(rules)?);
        let positions = &boards.positions(rules)?;
        let batch = Batch { rules, positions, depth: turns(depth)?, time: time(seconds)? };
        let (values, known) = run_with_progress(py, progress, |limits, progress| {
            let labelled = self.0.label(batch, limits, &progress.nodes);
            let mut values =
                labelled.map_err(|error| with_advice(error, "give a depth", "memory_mb="))?;
            let known = collect(values.iter().map(|&value| value != UNKNOWN))?;
            values.iter_mut().filter(|value| **value == UNKNOWN).for_each(|value| *value = 0);
            Ok((values, known))
        })?;
        Ok((values.into_pyarray(py), known.into_pyarray(py)))
    }

    fn search<'py>(
        &self,
        game: &Object<'py>,
        seconds: Option<&Object>,
        depth: Option<&Object>,
    ) -> PyResult<Object<'py>> {
        let request = search_request(game, seconds, depth)?;
        values::analysis(game.py(), run(game.py(), |limits| self.0.search(&request, limits))?)
    }

    fn search_moves<'py>(
        &self,
        game: &Object<'py>,
        seconds: Option<&Object>,
        depth: Option<&Object>,
    ) -> PyResult<Vec<Object<'py>>> {
        let request = search_request(game, seconds, depth)?;
        let found = run(game.py(), |limits| self.0.search_moves(&request, limits))?;
        values::analyses(game.py(), found)
    }

    /// `pits` are the only first moves to try, and `max_nodes` is a limit beside the time.
    #[pyo3(signature = (game, seconds, lines, pits = None, max_nodes = None))]
    fn analyse(
        this: &Bound<Self>,
        game: &Object,
        seconds: Option<&Object>,
        lines: Option<&Object>,
        pits: Option<Vec<usize>>,
        max_nodes: Option<u64>,
    ) -> PyResult<Analyser> {
        let lines = lines.map(|lines| convert::integer("lines", lines, 1..=u32::MAX.into()));
        let lines = lines.transpose()?.map_or(usize::MAX, |lines| lines as usize);
        let clock = Clock::start(time(seconds)?);
        let max_nodes = max_nodes.unwrap_or(u64::MAX);
        let request = SearchRequest { clock, max_nodes, ..search_request(game, None, None)? };
        let (engine, position) = (&this.get().0, Position(request.position));
        let is_wanted = |pit| pits.as_ref().is_none_or(|pits| pits.contains(&pit));
        let moves = request.position.legal().such_that(is_wanted);
        let state = run(game.py(), |_| engine::Analyser::new(engine, request, moves, lines))?;
        Ok(Analyser { engine: this.clone().unbind(), position, state: Mutex::new(state) })
    }

    /// The move of a `Bot`, given its random numbers.
    fn choose(&self, game: &Object, level: &Object, draws: [f64; MAX_DRAWS]) -> PyResult<usize> {
        let SearchRequest { position, history, .. } = search_request(game, None, None)?;
        if position.is_over() {
            return Err(Error::Value("game is over, so there is no move to choose".into()).into());
        }
        let (level, mut draws) = (as_level(level)?, draws.into_iter());
        let draw = move || draws.next().expect("a choice takes at most MAX_DRAWS");
        run(game.py(), |limits| self.0.choose(level, position, || history, draw, limits))
    }

    /// The move of a `Bot` on each board.
    fn choose_batch<'py>(
        &self,
        rules: &Object<'py>,
        boards: Boards,
        level: &Object,
        seed: u64,
    ) -> PyResult<Bound<'py, PyArray1<i8>>> {
        let (py, level) = (rules.py(), as_level(level)?);
        let positions = boards.positions(super::rules::rules(rules)?)?;
        Ok(run(py, |limits| self.0.choose_batch(level, &positions, seed, limits))?.into_pyarray(py))
    }

    /// The pits of the turn, and whether there was time to try every other.
    fn greedy_turn(
        &self,
        position: &Object,
        seconds: Option<&Object>,
    ) -> PyResult<(Vec<usize>, bool)> {
        let (py, (position, history)) = (position.py(), with_history("position", position)?);
        let (clock, history) = (Clock::start(time(seconds)?), history.unwrap_or_default());
        let turn = run(py, |limits| self.0.greedy_turn(position, history, clock, limits))?;
        Ok((turn.pits, turn.exact))
    }
}

/// An analysis between two of its results.
#[pyclass(name = "_Analyser", module = "awale._core", frozen)]
pub struct Analyser {
    engine: Py<Engine>,
    /// The position that is being analysed.
    #[pyo3(get)]
    position: Position,
    state: Mutex<engine::Analyser>,
}

#[pymethods]
impl Analyser {
    /// The next result, if there is one. Another thread can stop the call through `progress`.
    fn next<'py>(
        &self,
        py: Python<'py>,
        progress: &Progress,
    ) -> PyResult<Option<Vec<Object<'py>>>> {
        let found = run_with_progress(py, Some(progress), |limits, _| {
            let mut state = self.state.try_lock().map_err(|why| match why {
                TryLockError::WouldBlock => Error::Fault(
                    "another thread is already waiting for this analysis; give each thread its own",
                ),
                TryLockError::Poisoned(_) => Error::Fault("a fault in awale ended this analysis"),
            })?;
            match state.next(&self.engine.get().0, limits) {
                Err(Error::Halted(Halt::Cancelled)) => Ok(None),
                found => found,
            }
        })?;
        found.map(|found| values::analyses(py, found)).transpose()
    }
}

/// Words an [`Error::Unsolvable`] with this advice. Any other error stays as it is.
fn with_advice(error: Error, alternative: &str, memory_option: &str) -> Error {
    match error {
        Error::Unsolvable(why) => Error::Value(why.message(alternative, memory_option)),
        error => error,
    }
}

/// A level that the core plays.
fn as_level(level: &Object) -> PyResult<usize> {
    Ok(convert::integer("level", level, 0..=MAX_LEVEL as u64)? as usize)
}

/// The argument `seconds`.
fn time(seconds: Option<&Object>) -> PyResult<Option<Duration>> {
    seconds.map(convert::seconds).transpose()
}

/// The argument `depth`.
fn turns(depth: Option<&Object>) -> PyResult<Option<u16>> {
    depth
        .map(|depth| Ok(convert::integer("depth", depth, 1..=MAX_DEPTH.into())? as u16))
        .transpose()
}

fn search_request(
    game: &Object,
    seconds: Option<&Object>,
    depth: Option<&Object>,
) -> PyResult<SearchRequest> {
    let depth = turns(depth)?;
    let clock = Clock::start(time(seconds)?.or(depth.is_none().then_some(DEFAULT_TIME)));
    let (position, history) = with_history("game", game)?;
    let history = history.unwrap_or_else(|| RepetitionHistory::new(position));
    Ok(SearchRequest { position, history, clock, depth, max_nodes: u64::MAX })
}

/// The argument `name`: a `Position`, or a `Game`'s current one with its history.
fn with_history(
    name: &str,
    value: &Object,
) -> PyResult<(game::Position, Option<RepetitionHistory>)> {
    match value.cast::<Game>() {
        Ok(game) => Ok(game.get().with(|game| (game.position(), Some(game.repetition_history())))),
        Err(_) => Ok((position_of(name, value)?, None)),
    }
}
