//! Solves one position of Kalah on many engines. A *task* is a null-window test with a node limit.
//!
//! The caller runs the tasks. A [`Plan`] tells it which are useful, and takes their results in any
//! order. [`tree`] combines those results, and [`journal`] saves them so that a run can be resumed.
//! [`speculation`] finds work for spare workers, and [`task_size`] decides how finely to split it.

mod tree;

mod journal;
mod speculation;
mod task_size;

use std::collections::HashSet;
use std::num::NonZeroU64;

use journal::Journal;
use task_size::TaskSize;
pub use tree::TaskResult;
use tree::Tree;

use super::NullWindowTest;
use super::mtdf::{self, Mtdf};
use crate::alphabeta::{Analysis, Progress};
use crate::error::Result;
use crate::game::Position;
use crate::runtime::{Limits, UserPath};

/// What a run should do next.
pub enum Next {
    Tasks {
        /// The tests to run: at least one, and one for each worker if there are enough. The running
        /// tests that are still useful come first, and then new ones, the most useful first.
        tests: Vec<NullWindowTest>,
        /// The node limit for a new task.
        max_nodes: u64,
    },
    /// No task is left: the position is solved.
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
}

impl Plan {
    /// A plan for `workers` whose tablebases can reach `tablebase_seeds()`. It goes on from any
    /// `journal`. Oware has no plan, since it is solved by its tablebase alone.
    pub fn new(
        root: Position,
        tablebase_seeds: impl FnOnce() -> Result<usize>,
        workers: NonZeroU64,
        journal: Option<&UserPath>,
    ) -> Result<Option<Self>> {
        let (journal, results) = journal.map(|path| Journal::open(path, root)).transpose()?.unzip();
        let Some(kalah) = root.rules().as_kalah() else { return Ok(None) };
        let (mut tree, mut total_nodes) = (Tree::new(kalah, tablebase_seeds()?), 0u64);
        for result in results.into_iter().flatten() {
            tree.add(result);
            total_nodes = total_nodes.saturating_add(result.nodes);
        }
        let mtdf = Mtdf::new(root, None);
        Ok(Some(Self { root, workers, mtdf, tree, journal, total_nodes }))
    }

    pub fn root(&self) -> Position {
        self.root
    }

    /// Advances MTD(f), and then the line, as far as the results allow, and chooses the next tasks.
    /// The tests that are `running` have workers already.
    pub fn next_step(
        &mut self,
        running: &HashSet<NullWindowTest>,
        limits: Limits,
        progress: &Progress,
    ) -> Result<Next> {
        loop {
            limits.check()?;
            let (root, mut run_test) = (self.root, |test| self.tree.bound(test).ok_or(test));
            match self.mtdf.run(progress, &mut run_test) {
                Ok(value) => {
                    if let Ok(line) = mtdf::line(root, value, progress, run_test) {
                        let nodes = progress.nodes.get();
                        return Ok(Next::Solved(Analysis::proven(root, value, line, nodes)));
                    }
                }
                Err(open_test) if self.improve_guess(open_test, limits)? => continue,
                Err(_) => {}
            }
            if let Some(tasks) = self.split_or_choose_tasks(running)? {
                return Ok(tasks);
            }
        }
    }

    /// Gives MTD(f) a better guess if one is due, and returns whether it did.
    fn improve_guess(&mut self, open_test: NullWindowTest, limits: Limits) -> Result<bool> {
        // All the workers wait while the guess is searched, so shorten the search. Divide by the
        // root of the workers, not their number: with more workers, a wrong guess also costs more.
        let nodes = self.total_nodes.max(self.tree.forecast_nodes(open_test));
        self.mtdf.nodes = nodes / self.workers.isqrt();
        self.mtdf.improve_guess(None, limits)
    }

    /// The tasks to run. If any would be too large, it splits those instead and returns `None`.
    fn split_or_choose_tasks(&mut self, running: &HashSet<NullWindowTest>) -> Result<Option<Next>> {
        let roots = speculation::likely_tests(self.root, self.mtdf, &mut self.tree);
        let leaves = self.tree.leaves(&roots);
        let size = TaskSize::new(&leaves, self.total_nodes, self.workers);
        let (mut chosen, mut waiting): (Vec<_>, Vec<_>) =
            leaves.into_iter().partition(|leaf| running.contains(&leaf.test));
        waiting.truncate((self.workers.get() as usize).saturating_sub(chosen.len()));

        let mut has_split = false;
        for leaf in waiting.iter().filter(|leaf| leaf.forecast_nodes > size.max_forecast) {
            self.record(TaskResult {
                test: leaf.test,
                share: leaf.test.widest_bounds(),
                nodes: 0,
            })?;
            has_split = true;
        }
        chosen.extend(waiting);
        let tests = chosen.into_iter().map(|leaf| leaf.test).collect();
        Ok((!has_split).then_some(Next::Tasks { tests, max_nodes: size.max_nodes }))
    }

    /// Takes in a task's result, even one that is no longer needed.
    pub fn add(&mut self, result: TaskResult, progress: &Progress) -> Result<()> {
        self.total_nodes = self.total_nodes.saturating_add(result.nodes);
        progress.nodes.add(result.nodes);
        self.record(result)
    }

    fn record(&mut self, result: TaskResult) -> Result<()> {
        self.tree.add(result);
        self.journal.as_mut().map_or(Ok(()), |journal| journal.add(result))
    }
}
