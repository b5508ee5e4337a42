//! The top of the search tree, which grows from the tasks' results.
//!
//! A position whose task ran out of nodes is *split*. Its moves then become tasks, and its bounds
//! are backed up from theirs.

use std::collections::{HashMap, HashSet};

use crate::alphabeta::Bounds;
use crate::board::Board;
use crate::network::UNIT;
use crate::rules::kalah::Kalah;
use crate::solver::forecast::Forecaster;
use crate::solver::null_window::{Branch, NullWindowTest};
use crate::solver::ordering::heuristic_score;

/// What one task proved, which may be nothing.
#[derive(Clone, Copy)]
pub struct TaskResult {
    /// What it was asked.
    pub test: NullWindowTest,
    /// The bounds on the share. They leave the test open if the task ran out of nodes.
    pub share: Bounds,
    /// The positions that it expanded.
    pub nodes: u64,
}

pub struct Tree {
    kalah: Kalah,
    forecaster: Option<Forecaster>,
    shares: HashMap<Board, Bounds>,
    split: HashSet<Board>,
}

impl Tree {
    /// A tree for workers whose tablebases reach `tablebase_seeds`.
    pub fn new(kalah: Kalah, tablebase_seeds: usize) -> Self {
        Self {
            kalah,
            forecaster: Forecaster::new(kalah, tablebase_seeds),
            shares: HashMap::new(),
            split: HashSet::new(),
        }
    }

    pub fn add(&mut self, TaskResult { test, share, .. }: TaskResult) {
        self.narrow(test.board, share);
        if share.cutoff(test.threshold).is_none() {
            self.split.insert(test.board);
        }
    }

    /// The bound that decides a test, if the results so far give one.
    pub fn bound(&mut self, test: NullWindowTest) -> Option<i32> {
        self.back_up(test, &mut HashSet::new()).cutoff(test.threshold)
    }

    /// The tasks that could help to decide a test which has no [`Self::bound`]. Those that are
    /// likeliest to be needed come first.
    pub fn tasks(&self, test: NullWindowTest) -> Vec<NullWindowTest> {
        let (mut tasks, mut seen, mut stack) = (Vec::new(), HashSet::new(), vec![(test, 1.0)]);
        while let Some((test, needed)) = stack.pop() {
            if !seen.insert(test) {
                continue;
            } else if !self.split.contains(&test.board) {
                tasks.push((test, needed));
                continue;
            }
            // `needed` is the chance that a test is needed. A move is needed only if the likeliest
            // of the moves before it fails.
            let (first, mut best) = (stack.len(), 0.0);
            for (test, chance) in self.open_moves(test) {
                stack.push((test, needed * (1.0 - best)));
                best = chance.max(best);
            }
            stack[first..].reverse();
        }
        tasks.sort_by(|a, b| f64::total_cmp(&b.1, &a.1));
        tasks.into_iter().map(|(test, _)| test).collect()
    }

    fn share(&self, board: Board) -> Bounds {
        self.shares.get(&board).copied().unwrap_or(Bounds::up_to(board.in_play().into()))
    }

    fn narrow(&mut self, board: Board, Bounds { lower, upper }: Bounds) -> Bounds {
        let old = self.share(board);
        let share = Bounds { lower: lower.max(old.lower), upper: upper.min(old.upper) };
        self.shares.insert(board, share);
        share
    }

    /// A test's share, narrowed by all that is proven below it.
    fn back_up(&mut self, test: NullWindowTest, seen: &mut HashSet<NullWindowTest>) -> Bounds {
        let (board, share) = (test.board, self.share(test.board));
        if share.cutoff(test.threshold).is_some()
            || !self.split.contains(&board)
            || !seen.insert(test)
        {
            return share;
        }
        let mut best = Bounds::up_to(0);
        for Branch { edge, test, .. } in test.branches(self.kalah) {
            let Bounds { lower, upper } = self.back_up(test, seen);
            let share = Bounds::between(edge.parent_share(lower), edge.parent_share(upper));
            best =
                Bounds { lower: best.lower.max(share.lower), upper: best.upper.max(share.upper) };
        }
        self.narrow(board, best)
    }

    /// The tests of the undecided moves, each with its chance of a cutoff. They are in the
    /// prover's order, so that a worker which ran out of nodes can go on where it was.
    fn open_moves(&self, parent: NullWindowTest) -> Vec<(NullWindowTest, f64)> {
        let kalah = self.kalah;
        let is_open =
            |Branch { test, .. }: &Branch| self.share(test.board).cutoff(test.threshold).is_none();
        let mut moves: Vec<_> = parent.branches(kalah).filter(is_open).collect();
        let scores = self.forecaster.map(|forecaster| forecaster.ordering_scores(parent));
        moves.sort_by_key(|&Branch { pit, edge, test }| match scores {
            Some(scores) => scores[pit],
            None if edge.is_replay => i32::MAX,
            None => {
                heuristic_score(kalah, kalah.pits(), parent.board, pit, edge.stored, test.board)
            }
        });
        let chance = |Branch { edge, test, .. }: Branch| {
            let Some(forecaster) = self.forecaster else { return 0.5 };
            f64::from(forecaster.predict(test).for_parent(edge.is_replay).chance())
                / f64::from(UNIT)
        };
        moves.into_iter().rev().map(|branch| (branch.test, chance(branch))).collect()
    }
}
