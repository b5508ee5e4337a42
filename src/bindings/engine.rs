//! What `awale.Engine` and `awale.Bot` need of the engine.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use numpy::{IntoPyArray, PyArray1, PyReadonlyArrayDyn as In};
use pyo3::prelude::*;

use super::convert::{self, Object, OrNone};
use super::game::{Game, position_of};
use super::runner::{Progress, run, run_with_progress};
use super::tablebase::Tablebase;
use super::{batch, rules};
use crate::alphabeta::Analysis;
use crate::engine::labels::Batch;
use crate::engine::levels::Bot;
use crate::engine::{self, Clock, MAX_DEPTH, Pace, Request, Scheduler};
use crate::error::{Error, Halt};
use crate::game::RepetitionHistory;
use crate::runtime;
use crate::search::greedy_turn;

const MEGABYTE: usize = 1 << 20;
/// The time of a search that is given no limit.
const DEFAULT_TIME: Duration = Duration::from_secs(1);

/// The settings and tables of an `awale.Engine`.
#[pyclass(name = "_Engine", module = "awale._core", frozen)]
pub struct Engine(pub engine::Engine);

#[pymethods]
impl Engine {
    #[new]
    fn new(memory_mb: OrNone, threads: OrNone, tablebase: Option<&Tablebase>) -> PyResult<Self> {
        let bytes = memory_mb.map(|mb| convert::size("memory_mb", mb, 1, MEGABYTE)).transpose()?;
        let threads = convert::threads(threads)?.unwrap_or_else(runtime::cores);
        let tablebase = tablebase.map(|given| Arc::clone(&given.0));
        let engine = engine::Engine::new(bytes, threads, tablebase)
            .map_err(|why| Error::Memory(format!("memory_mb is too large: {why}")))?;
        Ok(Self(engine))
    }

    /// The most megabytes for its tables, and the most threads that a call uses.
    fn resources(&self) -> (usize, usize) {
        let (bytes, threads) = self.0.resources();
        (bytes / MEGABYTE, threads)
    }

    /// `advice` is the caller's own words for a refusal: what to do instead, and how to set the memory.
    #[pyo3(signature = (position, seconds, progress, advice = None))]
    fn solve(
        &self,
        position: &Object,
        seconds: OrNone,
        progress: Option<&Progress>,
        advice: Option<(&str, &str)>,
    ) -> PyResult<Analysis> {
        let request = request("position", position, seconds)?;
        run_with_progress(position.py(), progress, |limits, progress| {
            self.0.solve(request, limits, progress).map_err(|error| with_advice(error, advice))
        })
    }

    fn move_values(
        &self,
        position: &Object,
        seconds: OrNone,
        progress: Option<&Progress>,
    ) -> PyResult<Vec<(usize, i32)>> {
        let mut request = request("position", position, seconds)?;
        if !position.is_instance_of::<Game>() {
            request.history = RepetitionHistory::default();
        }
        run_with_progress(position.py(), progress, |limits, progress| {
            self.0.move_values(request, limits, progress)
        })
    }

    /// A flat array, in which the least `int16` stands for a value that is not known.
    fn move_values_batch<'py>(
        &self,
        rules: &Object<'py>,
        boards: In<u8>,
        depth: OrNone,
        seconds: OrNone,
        progress: Option<&Progress>,
    ) -> PyResult<Bound<'py, PyArray1<i16>>> {
        let (py, rules) = (rules.py(), rules::rules(rules)?);
        let positions = &batch::positions(rules, &boards, &[])?;
        let batch = Batch { rules, positions, depth: turns(depth)?, time: time(seconds)? };
        let values = run_with_progress(py, progress, |limits, progress| {
            let labelled = self.0.label(batch, limits, &progress.nodes);
            labelled.map_err(|error| with_advice(error, Some(("give a depth", "memory_mb="))))
        });
        Ok(values?.into_pyarray(py))
    }

    fn search(&self, game: &Object, seconds: OrNone, depth: OrNone) -> PyResult<Analysis> {
        let request = search_request(game, seconds, depth)?;
        run(game.py(), |limits| self.0.search(request, limits))
    }

    fn search_moves(
        &self,
        game: &Object,
        seconds: OrNone,
        depth: OrNone,
    ) -> PyResult<Vec<Analysis>> {
        let request = search_request(game, seconds, depth)?;
        run(game.py(), |limits| self.0.search_moves(request, limits))
    }

    /// The pits of the turn, and whether there was time to try every other.
    fn greedy_turn(&self, game: &Object, seconds: OrNone) -> PyResult<(Vec<usize>, bool)> {
        let Request { position, history, clock, .. } = request("position", game, seconds)?;
        run(game.py(), |limits| {
            Ok(greedy_turn(position, history, limits.with_deadline(clock.deadline()))?)
        })
    }
}

/// An analysis between two of its results.
#[pyclass(name = "_Analyser", module = "awale._core", frozen)]
pub struct Analyser(Mutex<Scheduler>);

#[pymethods]
impl Analyser {
    /// `pits` are the only first moves to try, and `max_nodes` is a limit beside the time.
    #[new]
    fn new(
        game: &Object,
        seconds: OrNone,
        lines: OrNone,
        pits: Option<Vec<usize>>,
        max_nodes: Option<u64>,
    ) -> PyResult<Self> {
        let lines = lines.map(|lines| convert::integer("lines", lines, 1..=u32::MAX.into()));
        let lines = lines.transpose()?.map_or(usize::MAX, |lines| lines as usize);
        let max_nodes = max_nodes.unwrap_or(u64::MAX);
        let request = Request { max_nodes, ..request("game", game, seconds)? };
        let is_wanted = |pit| pits.as_ref().is_none_or(|pits| pits.contains(&pit));
        let moves = request.position.legal().such_that(is_wanted);
        Ok(Self(Scheduler::new(request, Pace::Stepwise, moves, lines).into()))
    }

    /// The next result, if there is one. Another thread can stop the call through `progress`.
    fn next(
        &self,
        py: Python,
        engine: &Engine,
        progress: &Progress,
    ) -> PyResult<Option<Vec<Analysis>>> {
        const BUSY: &str =
            "another thread is already waiting for this analysis; give each thread its own";
        run_with_progress(py, Some(progress), |limits, _| {
            match self.0.try_lock().map_err(|_| Error::Fault(BUSY))?.next(&engine.0, limits) {
                Err(Error::Halted(Halt::Cancelled)) => Ok(None),
                found => found,
            }
        })
    }
}

/// The move of a `Bot`.
#[pyfunction(name = "_choose")]
pub fn choose(
    game: &Bound<Game>,
    level: usize,
    seed: OrNone,
    engine: Option<&Engine>,
) -> PyResult<usize> {
    let bot = Bot { level, seed: convert::seed(seed)?, engine: engine.map(|engine| &engine.0) };
    let copy = game.get().with(|game| game.clone());
    run(game.py(), |limits| bot.choose(&copy, limits))
}

/// The move of a `Bot` on each board.
#[pyfunction(name = "_choose_batch")]
pub fn choose_batch<'py>(
    rules: &Object<'py>,
    boards: In<u8>,
    level: usize,
    seed: OrNone,
    engine: Option<&Engine>,
) -> PyResult<Bound<'py, PyArray1<i8>>> {
    let bot = Bot { level, seed: convert::seed(seed)?, engine: engine.map(|engine| &engine.0) };
    let positions = batch::positions(rules::rules(rules)?, &boards, &[])?;
    Ok(run(rules.py(), |limits| bot.choose_batch(&positions, limits))?.into_pyarray(rules.py()))
}

/// Words an [`Error::Unsolvable`] with any `advice`. Any other error stays as it is.
fn with_advice(error: Error, advice: Option<(&str, &str)>) -> Error {
    match (error, advice) {
        (Error::Unsolvable(why), Some((alternative, memory_option))) => {
            Error::Value(why.message(alternative, memory_option))
        }
        (error, _) => error,
    }
}

fn time(seconds: OrNone) -> PyResult<Option<Duration>> {
    seconds.map(convert::seconds).transpose()
}

fn turns(depth: OrNone) -> PyResult<Option<u16>> {
    depth
        .map(|depth| Ok(convert::integer("depth", depth, 1..=MAX_DEPTH.into())? as u16))
        .transpose()
}

/// A request for the argument `name`: a `Position`, or a `Game`'s current one with its history.
fn request(name: &str, game: &Object, seconds: OrNone) -> PyResult<Request> {
    let clock = Clock::start(time(seconds)?);
    let (position, history) = match game.cast::<Game>() {
        Ok(game) => game.get().with(|game| (game.position(), game.repetition_history())),
        Err(_) => position_of(name, game).map(|at| (at, RepetitionHistory::new(at)))?,
    };
    Ok(Request::new(position, history, clock))
}

fn search_request(game: &Object, seconds: OrNone, depth: OrNone) -> PyResult<Request> {
    let mut request = Request { depth: turns(depth)?, ..request("game", game, seconds)? };
    request.clock.allowed = request.clock.allowed.or(depth.is_none().then_some(DEFAULT_TIME));
    Ok(request)
}
