//! What `awale.cluster` needs of the engine. There, a claim is `(position, need)`, and its result
//! `(lower, upper, nodes)`.

use std::num::NonZeroU64;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pyo3::prelude::*;

use super::convert::{self, Object};
use super::engine::Engine;
use super::game::position_of;
use super::job::{Answer, Job, bounds};
use super::position::Position;
use super::values;
use crate::engine::cluster::{self, Claim, Need, Proof, Range};
use crate::game::Side;
use crate::runtime::cores;

const MOST_WORKERS: u64 = 1 << 16;

type Pair<'py> = (PyRef<'py, Position>, u8);

/// What one call of `cluster.solve` has proven.
#[pyclass(name = "_Plan", module = "awale._core", frozen)]
pub struct Plan(Mutex<cluster::Plan>);

#[pymethods]
impl Plan {
    /// The analysis, or else the claims that could help, the most useful first.
    fn need<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        let need = py.detach(|| self.plan().need());
        let root = self.plan().root();
        let pair = |Claim { board, need }| (Position(root.with(board, Side::South)), need);
        match need {
            Need::Nothing(found) => values::analysis(py, found),
            Need::Tasks(claims) => {
                claims.into_iter().map(pair).collect::<Vec<_>>().into_pyobject(py)
            }
        }
    }

    fn most_nodes(&self, workers: NonZeroU64) -> u64 {
        self.plan().most_nodes(workers)
    }

    fn add(&self, claim: Pair, result: (u8, u8, u64)) -> PyResult<()> {
        let (lower, upper, nodes) = result;
        let share = Range { lower: lower.into(), upper: upper.into() };
        Ok(self.plan().add(Proof { claim: claim_of(&claim), share, nodes })?)
    }

    /// The nodes of this call's finished tasks.
    fn count(&self) -> u64 {
        self.plan().progress().nodes()
    }

    /// As a job's.
    fn bounds(&self) -> Option<(Option<usize>, i32, i32)> {
        bounds(self.plan().progress())
    }
}

impl Plan {
    fn plan(&self) -> MutexGuard<'_, cluster::Plan> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// `None` for Oware. A `journal` is absolute.
#[pyfunction(name = "_plan")]
pub fn plan(
    position: &Object,
    engine: &Engine,
    journal: Option<PathBuf>,
) -> PyResult<Option<Plan>> {
    let plan =
        cluster::Plan::new(position_of("position", position)?, &engine.0, journal.as_deref())?;
    Ok(plan.map(|plan| Plan(Mutex::new(plan))))
}

/// The argument `workers`; `None` means one for each core.
#[pyfunction(name = "_check_workers")]
pub fn check_workers(workers: Option<&Object>) -> PyResult<u64> {
    workers.map_or(Ok(cores() as u64), |workers| {
        convert::integer("workers", workers, 1..=MOST_WORKERS)
    })
}

/// A worker's side of one task.
#[pyfunction(name = "_start_proof")]
pub fn start_proof(engine: &Engine, claim: Pair, most_nodes: u64) -> Job {
    let (engine, rules, claim) = (Arc::clone(&engine.0), claim.0.0.rules(), claim_of(&claim));
    Job::start(move |limits, progress| {
        engine.prove(rules, claim, most_nodes, limits, progress).map(Answer::Proof)
    })
}

fn claim_of((position, need): &Pair) -> Claim {
    Claim { board: position.0.board().pits(), need: (*need).into() }
}
