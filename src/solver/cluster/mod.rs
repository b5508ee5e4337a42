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

use super::{NullWindowTest, mtdf};
use crate::alphabeta::{Analysis, Progress};
use crate::error::Result;
use crate::game::Position;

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
    tree: Tree,
    journal: Option<Journal>,
    /// The nodes of the earlier runs in the journal.
    earlier_nodes: u64,
    progress: Progress,
}

impl Plan {
    /// A plan for workers whose tablebases can reach `tablebase_seeds()`. It goes on from any
    /// `journal`. Oware has no plan, since it is solved by its tablebase alone.
    pub fn new(
        root: Position,
        tablebase_seeds: impl FnOnce() -> Result<usize>,
        journal: Option<&Path>,
    ) -> Result<Option<Self>> {
        let (journal, results) = journal.map(|path| Journal::open(path, root)).transpose()?.unzip();
        let Some(kalah) = root.rules().as_kalah() else { return Ok(None) };
        let (mut tree, mut earlier_nodes) = (Tree::new(kalah, tablebase_seeds()?), 0u64);
        for result in results.into_iter().flatten() {
            tree.add(result);
            earlier_nodes = earlier_nodes.saturating_add(result.nodes);
        }
        Ok(Some(Self { root, tree, journal, earlier_nodes, progress: Progress::default() }))
    }

    /// The position to solve.
    pub fn root(&self) -> Position {
        self.root
    }

    /// This run's nodes, and the bounds as of the last [`Self::next_step`].
    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    /// Runs MTD(f) from its start on the results so far, up to the first test that they leave open.
    pub fn next_step(&mut self) -> Next {
        let mut run_test = |test| self.tree.bound(test).ok_or(test);
        let solved = mtdf::margin(self.root, None, &self.progress, &mut run_test)
            .and_then(|value| Ok((value, mtdf::line(self.root, value, run_test)?)));
        match solved {
            Ok((value, line)) => {
                Next::Solved(Analysis::proven(self.root, value, line, self.progress.nodes.get()))
            }
            Err(open_test) => Next::Tasks(self.tree.tasks(open_test)),
        }
    }

    /// The node limit for a new task.
    pub fn max_nodes(&self, workers: NonZeroU64) -> u64 {
        let nodes = self.earlier_nodes.saturating_add(self.progress.nodes.get());
        (nodes / workers / TASK_DIVISOR).clamp(MIN_TASK_NODES, MAX_TASK_NODES)
    }

    /// Takes in a task's result, even one that is no longer needed.
    pub fn add(&mut self, result: TaskResult) -> Result<()> {
        self.tree.add(result);
        self.progress.nodes.add(result.nodes);
        self.journal.as_mut().map_or(Ok(()), |journal| journal.add(result))
    }
}
