//! One position of Kalah, solved by many engines. Each *task* is a claim and a limit of nodes.
//!
//! Running the tasks is the caller's work. A [`Plan`] tells which are wanted, and takes their results
//! in any order.

mod tree;

mod journal;

use std::num::NonZeroU64;
use std::path::Path;

use journal::Journal;
pub use tree::Proof;
use tree::Tree;

pub use super::exact::Claim;
pub use super::exact::Range;
use super::exact::questions;
use super::shelf::Shelf;
use super::{Analysis, Clock, Engine, Progress};
use crate::error::{Result, refuse};
use crate::game::Position;
use crate::rules::Rules;
use crate::runtime::Limits;

/// The limit of the first tasks: longer than it takes to send one, yet soon they are many.
const FEWEST_NODES: u64 = 1 << 16;
/// The limit of any task: a few seconds, which is all that a dropped or lost one wastes.
const MOST_NODES: u64 = 1 << 23;
/// Between those, a task may take one of this many parts of what each worker has searched.
const PARTS: u64 = 4;

/// What a run needs next.
pub enum Need {
    /// Any of these tasks, the most useful first. No other would help.
    Tasks(Vec<Claim>),
    /// It is finished.
    Nothing(Analysis),
}

/// What a run has proven so far.
pub struct Plan {
    root: Position,
    tree: Tree,
    journal: Option<Journal>,
    /// The nodes of the runs in the journal.
    earlier_nodes: u64,
    progress: Progress,
}

impl Plan {
    /// A plan for workers like `engine`, which goes on from any `journal`. Oware has none, since it is
    /// solved from endgames alone.
    pub fn new(root: Position, engine: &Engine, journal: Option<&Path>) -> Result<Option<Self>> {
        let (journal, proofs) = journal.map(|path| Journal::open(path, root)).transpose()?.unzip();
        let rules = root.rules();
        let Some(kalah) = rules.as_kalah() else { return Ok(None) };
        let shelf =
            Shelf::new(rules, engine.memory.for_endgames(rules), engine.tablebase_for(rules))?;
        let (mut tree, mut earlier_nodes) = (Tree::new(kalah, shelf.most_seeds()), 0u64);
        for proof in proofs.into_iter().flatten() {
            tree.add(proof);
            earlier_nodes = earlier_nodes.saturating_add(proof.nodes);
        }
        Ok(Some(Self { root, tree, journal, earlier_nodes, progress: Progress::default() }))
    }

    /// The position to solve.
    pub fn root(&self) -> Position {
        self.root
    }

    /// This run's nodes, and the bounds as of the last [`Self::need`].
    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    /// Asks the questions of [`Engine::solve`], as far as the proofs answer them.
    pub fn need(&mut self) -> Need {
        let mut bound = |claim| self.tree.bound(claim).ok_or(claim);
        let solved = questions::margin(self.root, None, &self.progress, &mut bound)
            .and_then(|value| Ok((value, questions::line(self.root, value, bound)?)));
        match solved {
            Ok((value, line)) => Need::Nothing(Analysis::proven(value, line, &self.progress)),
            Err(claim) => Need::Tasks(self.tree.tasks(claim)),
        }
    }

    /// The limit for a new task.
    pub fn most_nodes(&self, workers: NonZeroU64) -> u64 {
        let nodes = self.earlier_nodes.saturating_add(self.progress.nodes());
        (nodes / workers / PARTS).clamp(FEWEST_NODES, MOST_NODES)
    }

    /// Takes in a task's result, even one that is no longer wanted.
    pub fn add(&mut self, proof: Proof) -> Result<()> {
        self.tree.add(proof);
        self.progress.count(proof.nodes);
        self.journal.as_mut().map_or(Ok(()), |journal| journal.add(proof))
    }
}

impl Engine {
    /// Does one task, on a board that is either unfinished or swept.
    pub fn prove(
        &self,
        rules: Rules,
        claim: Claim,
        most_nodes: u64,
        limits: Limits,
        progress: &Progress,
    ) -> Result<Proof> {
        let Some(kalah) = rules.as_kalah() else { refuse!("only Kalah is solved by proofs") };
        let limits = self.limits(limits, Clock::start(None));
        let bound = self.with_tables(rules, limits, |tables| {
            tables.solver(kalah)?.bound_within(claim, most_nodes, limits, progress)
        })?;
        let any = Range::any(claim.board.in_play().into());
        let share = match bound {
            Some(lower) if lower >= claim.need => Range { lower, ..any },
            Some(upper) => Range { upper, ..any },
            None => any,
        };
        Ok(Proof { claim, share, nodes: progress.nodes() })
    }
}
