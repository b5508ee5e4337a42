//! What `awale.Engine` needs of the engine.

use std::sync::Arc;
use std::time::Duration;

use pyo3::prelude::*;

use super::batch::Boards;
use super::convert::{self, Object};
use super::game::{Game, position_of};
use super::job::{Answer, Job};
use super::tablebase::Tablebase;
use super::values;
use super::wait::finish;
use crate::engine::labels::Batch;
use crate::engine::{self, Clock, MAX_DEPTH, Progress, Question};
use crate::error::{Error, Result};
use crate::game::{self, Trail};
use crate::runtime::{self, Limits};

/// The time of a search that is given no limit.
const USUAL_TIME: Duration = Duration::from_secs(1);

/// The settings and tables of an `awale.Engine`.
#[pyclass(name = "_Engine", module = "awale._core", frozen)]
pub struct Engine(pub Arc<engine::Engine>);

#[pymethods]
impl Engine {
    #[new]
    fn new(
        memory_mb: Option<&Object>,
        threads: Option<&Object>,
        tablebase: Option<&Tablebase>,
    ) -> PyResult<Self> {
        let bytes = memory_mb.map(|mb| convert::size("memory_mb", mb, 1, 1 << 20)).transpose()?;
        let threads = convert::threads(threads)?.unwrap_or_else(runtime::cores);
        let engine =
            engine::Engine::new(bytes, threads, tablebase.map(|given| Arc::clone(&given.0)))
                .map_err(|why| Error::Memory(format!("memory_mb is too large: {why}")))?;
        Ok(Self(Arc::new(engine)))
    }

    fn start_solve(&self, position: &Object, seconds: Option<&Object>) -> PyResult<Job> {
        self.start(position, seconds, |engine, position, clock, limits, progress| {
            engine.solve(position, clock, limits, progress).map(Answer::Analysis)
        })
    }

    fn start_move_values(&self, position: &Object, seconds: Option<&Object>) -> PyResult<Job> {
        self.start(position, seconds, |engine, position, clock, limits, progress| {
            engine.move_values(position, clock, limits, progress).map(Answer::Values)
        })
    }

    fn start_labels(
        &self,
        rules: &Object,
        boards: &Boards,
        depth: Option<&Object>,
        seconds: Option<&Object>,
    ) -> PyResult<Job> {
        let (rules, positions) = (super::rules::rules(rules)?, Arc::clone(&boards.0));
        let (depth, time) =
            (depth.map(turns).transpose()?, seconds.map(convert::seconds).transpose()?);
        let engine = Arc::clone(&self.0);
        Ok(Job::start(move |limits, progress| {
            let batch = Batch { rules, positions: &positions, depth, time };
            engine.label(batch, limits, progress.tally()).map(Answer::Labels)
        }))
    }

    fn search<'py>(
        &self,
        game: &Object<'py>,
        seconds: Option<&Object>,
        depth: Option<&Object>,
    ) -> PyResult<Object<'py>> {
        let (engine, question) = (Arc::clone(&self.0), question(game, seconds, depth)?);
        values::analysis(
            game.py(),
            finish(game.py(), move |limits| engine.search(&question, limits))?,
        )
    }

    #[pyo3(signature = (game, seconds, depth, most_nodes = u64::MAX))]
    fn search_moves<'py>(
        &self,
        game: &Object<'py>,
        seconds: Option<&Object>,
        depth: Option<&Object>,
        most_nodes: u64,
    ) -> PyResult<Vec<Object<'py>>> {
        let question = Question { most_nodes, ..question(game, seconds, depth)? };
        let engine = Arc::clone(&self.0);
        let found = finish(game.py(), move |limits| engine.search_moves(&question, limits))?;
        found.into_iter().map(|analysis| values::analysis(game.py(), analysis)).collect()
    }
}

impl Engine {
    fn start(
        &self,
        position: &Object,
        seconds: Option<&Object>,
        work: fn(&engine::Engine, game::Position, Clock, Limits, &Progress) -> Result<Answer>,
    ) -> PyResult<Job> {
        let position = position_of("position", position)?;
        let clock = Clock::start(seconds.map(convert::seconds).transpose()?);
        let engine = Arc::clone(&self.0);
        Ok(Job::start(move |limits, progress| work(&engine, position, clock, limits, progress)))
    }
}

/// The argument `depth`.
fn turns(depth: &Object) -> PyResult<u16> {
    Ok(convert::integer("depth", depth, 1..=MAX_DEPTH.into())? as u16)
}

fn question(game: &Object, seconds: Option<&Object>, depth: Option<&Object>) -> PyResult<Question> {
    let depth = depth.map(turns).transpose()?;
    let time = seconds.map(convert::seconds).transpose()?;
    let clock = Clock::start(time.or(depth.is_none().then_some(USUAL_TIME)));
    let (position, trail) = match game.cast::<Game>() {
        Ok(game) => game.get().with(|game| (game.position(), game.trail())),
        Err(_) => position_of("game", game).map(|position| (position, Trail::new(position)))?,
    };
    Ok(Question { position, trail, clock, depth, most_nodes: u64::MAX })
}
