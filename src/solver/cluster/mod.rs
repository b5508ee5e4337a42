//! Solves one position of Kalah on many engines. A *task* is a null-window test with a node limit.
//!
//! The caller runs the tasks. A [`Plan`] tells it which are useful, and takes their results in any
//! order. [`tree`] combines those results, and [`journal`] saves them so that a run can be resumed.

mod tree;

mod journal;

use std::num::NonZeroU64;
use std::path::Path;

use journal::Journal;
pub use tree::TaskResult;
use tree::Tree;

use super::mtdf::{self, Mtdf};
use super::{NullWindowTest, first_guess};
use crate::alphabeta::{Analysis, Progress};
use crate::error::Result;
use crate::game::Position;
use crate::runtime::Limits;

/// The node limit of the first tasks. They outlast their own delivery, yet soon split into many.
const MIN_TASK_NODES: u64 = 1 << 16;
/// The largest node limit. It takes a few seconds, which is all that a dropped or lost task wastes.
const MAX_TASK_NODES: u64 = 1 << 23;
/// Between those, the limit is what each worker has searched so far, divided by this.
const TASK_DIVISOR: u64 = 4;

/// What a run should do next.
pub enum Next {
    /// Any of these tests, the most useful first. No other would help.
    Tasks(Vec<NullWindowTest>),
    /// Nothing: the position is solved.
    Solved(Analysis),
}

/// What a run has proven so far.
pub struct Plan {
    root: Position,
    workers: NonZeroU64,
    mtdf: Mtdf,
    tree: Tree,
    journal: Option<Journal>,
    /// The nodes of all tasks so far, with those of the earlier runs in the journal.
    total_nodes: u64,
    /// The nodes for each worker at which MTD(f) is next due a better guess.
    next_guess: u64,
}

impl Plan {
    /// A plan for `workers` whose tablebases can reach `tablebase_seeds()`. It goes on from any
    /// `journal`. Oware has no plan, since it is solved by its tablebase alone.
    pub fn new(
        root: Position,
        tablebase_seeds: impl FnOnce() -> Result<usize>,
        workers: NonZeroU64,
        journal: Option<&Path>,
    ) -> Result<Option<Self>> {
        let (journal, results) = journal.map(|path| Journal::open(path, root)).transpose()?.unzip();
        let Some(kalah) = root.rules().as_kalah() else { return Ok(None) };
        let (mut tree, mut total_nodes) = (Tree::new(kalah, tablebase_seeds()?), 0u64);
        for result in results.into_iter().flatten() {
            tree.add(result);
            total_nodes = total_nodes.saturating_add(result.nodes);
        }
        let mtdf = Mtdf::new(root, None);
        Ok(Some(Self { root, workers, mtdf, tree, journal, total_nodes, next_guess: 0 }))
    }

    /// The position to solve.
    pub fn root(&self) -> Position {
        self.root
    }

    /// Takes MTD(f), and then the line, as far as the results so far allow.
    pub fn next_step(&mut self, limits: Limits, progress: &Progress) -> Result<Next> {
        self.improve_guess(limits, progress)?;
        let (root, mut run_test) = (self.root, |test| self.tree.bound(test).ok_or(test));
        let solved = self.mtdf.run(progress, &mut run_test).and_then(|value| {
            let line = mtdf::line(root, None, value, progress, run_test)?;
            Ok(Analysis::proven(root, value, line, progress.nodes.get()))
        });
        Ok(solved.map_or_else(|open_test| Next::Tasks(self.tree.tasks(open_test)), Next::Solved))
    }

    fn improve_guess(&mut self, limits: Limits, progress: &Progress) -> Result<()> {
        let nodes = (self.total_nodes / self.workers).max(MIN_TASK_NODES);
        let is_open = self.mtdf.run(progress, |test| self.tree.bound(test).ok_or(())).is_err();
        if is_open && nodes >= self.next_guess {
            self.mtdf.guess(first_guess::estimate(self.root, None, nodes, None, limits)?);
            self.next_guess = first_guess::next_pause(nodes);
        }
        Ok(())
    }

    /// The node limit for a new task.
    pub fn max_nodes(&self) -> u64 {
        (self.total_nodes / self.workers / TASK_DIVISOR).clamp(MIN_TASK_NODES, MAX_TASK_NODES)
    }

    /// Takes in a task's result, even one that is no longer needed.
    pub fn add(&mut self, result: TaskResult, progress: &Progress) -> Result<()> {
        self.tree.add(result);
        self.total_nodes = self.total_nodes.saturating_add(result.nodes);
        progress.nodes.add(result.nodes);
        self.journal.as_mut().map_or(Ok(()), |journal| journal.add(result))
    }
}
