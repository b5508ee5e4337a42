//! The top of the search tree, which grows from the tasks' results.
//!
//! A position is *split* if its task ran out of nodes, or was forecast to. Its moves then become
//! tasks, and its bounds are backed up from theirs.

use std::collections::{HashMap, HashSet};

use crate::alphabeta::Bounds;
use crate::board::Board;
use crate::network::UNIT;
use crate::rules::kalah::Kalah;
use crate::solver::forecast::Forecaster;
use crate::solver::null_window::{Branch, NullWindowTest};
use crate::solver::ordering::heuristic_score;

/// A forecast chance is kept at least this far from 0 and from 1.
const MIN_CHANCE: f64 = 0.01;

/// What one task proved, which may be nothing.
#[derive(Clone, Copy)]
pub struct TaskResult {
    /// The test that the task ran.
    pub test: NullWindowTest,
    /// The bounds on the share. They leave the test open if the task ran out of nodes.
    pub share: Bounds,
    /// The positions that the task expanded.
    pub nodes: u64,
}

/// A test that is neither decided nor split.
#[derive(Clone, Copy)]
pub struct Leaf {
    pub test: NullWindowTest,
    /// The chance that its result is needed.
    pub needed: f64,
    /// The nodes that the test is forecast to take, or 0 under rules that have no forecast.
    pub forecast_nodes: u64,
}

/// A move of a test that is split.
#[derive(Clone, Copy)]
struct Move {
    /// The child's test.
    test: NullWindowTest,
    /// The chance of a cutoff.
    chance: f64,
    forecast_nodes: u64,
}

pub struct Tree {
    kalah: Kalah,
    forecaster: Option<Forecaster>,
    shares: HashMap<Board, Bounds>,
    split: HashSet<Board>,
    /// The ordered moves of each split test, cached because ordering is the slowest part of a step.
    moves: HashMap<NullWindowTest, Vec<Move>>,
}

impl Tree {
    /// A tree for workers whose tablebases reach `tablebase_seeds`.
    pub fn new(kalah: Kalah, tablebase_seeds: usize) -> Self {
        Self {
            kalah,
            forecaster: Forecaster::new(kalah, tablebase_seeds),
            shares: HashMap::new(),
            split: HashSet::new(),
            moves: HashMap::new(),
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

    /// The tests that could be run as tasks to decide the `roots`, which have no [`Self::bound`].
    /// Each root comes with the chance that it is needed. The leaves that are likeliest to be
    /// needed come first, and among equals the prover's order holds.
    pub fn leaves(&mut self, roots: &[(NullWindowTest, f64)]) -> Vec<Leaf> {
        let (mut leaves, mut seen) = (Vec::new(), HashSet::new());
        let leaf =
            |&(test, needed)| Leaf { test, needed, forecast_nodes: self.forecast_nodes(test) };
        let mut stack: Vec<_> = roots.iter().rev().map(leaf).collect();
        while let Some(leaf) = stack.pop() {
            if !seen.insert(leaf.test) {
                continue;
            } else if !self.split.contains(&leaf.test.board) {
                leaves.push(leaf);
                continue;
            }
            // A move is needed only if all the moves before it fail.
            let (first, mut needed) = (stack.len(), leaf.needed);
            for Move { test, chance, forecast_nodes } in self.open_moves(leaf.test) {
                stack.push(Leaf { test, needed, forecast_nodes });
                needed *= 1.0 - chance;
            }
            stack[first..].reverse();
        }
        leaves.sort_by(|a, b| f64::total_cmp(&b.needed, &a.needed));
        leaves
    }

    /// The chance that a test succeeds.
    pub fn chance(&self, test: NullWindowTest) -> f64 {
        let chance = self.forecaster.map_or(UNIT / 2, |forecaster| forecaster.chance(test));
        (f64::from(chance) / f64::from(UNIT)).clamp(MIN_CHANCE, 1.0 - MIN_CHANCE)
    }

    /// An estimate of the nodes that a test takes, or 0 under rules that have no forecast.
    pub fn forecast_nodes(&self, test: NullWindowTest) -> u64 {
        self.forecaster.map_or(0, |forecaster| forecaster.nodes(test))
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

    /// The undecided moves of a test that is split.
    fn open_moves(&mut self, parent: NullWindowTest) -> Vec<Move> {
        if !self.moves.contains_key(&parent) {
            self.moves.insert(parent, self.ordered_moves(parent));
        }
        let is_open =
            |test: NullWindowTest| self.share(test.board).cutoff(test.threshold).is_none();
        self.moves[&parent].iter().copied().filter(|each| is_open(each.test)).collect()
    }

    /// A test's moves in the prover's order, so that the first tasks after a split are the subtrees
    /// that the worker's transposition table already covers.
    fn ordered_moves(&self, parent: NullWindowTest) -> Vec<Move> {
        let (kalah, mut branches) = (self.kalah, Vec::from_iter(parent.branches(self.kalah)));
        let scores = self.forecaster.map(|forecaster| forecaster.ordering_scores(parent));
        branches.sort_by_key(|&Branch { pit, edge, test }| match scores {
            Some(scores) => scores[pit],
            None if edge.is_replay => i32::MAX,
            None => heuristic_score(kalah, parent.board, pit, edge.stored, test.board),
        });
        let forecast = |Branch { edge, test, .. }| {
            let chance = if edge.is_replay { self.chance(test) } else { 1.0 - self.chance(test) };
            Move { test, chance, forecast_nodes: self.forecast_nodes(test) }
        };
        branches.into_iter().rev().map(forecast).collect()
    }
}
