//! The top of the search tree, which grows from the tasks' results.
//!
//! A position whose task ran out of nodes is *split*. Its moves then become tasks, and its bounds
//! are backed up from theirs.

use std::collections::{HashMap, HashSet};

use crate::alphabeta::Bounds;
use crate::board::Board;
use crate::network::UNIT;
use crate::network::cost::{self, CostNetwork};
use crate::rules::kalah::Kalah;
use crate::rules::swept;
use crate::solver::null_window::{Edge, NullWindowTest};
use crate::solver::ordering::{heuristic_score, network_score};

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

/// A move that does not end the game.
struct Branch {
    pit: usize,
    edge: Edge,
    /// The child's test, which decides whether the move causes a cutoff.
    test: NullWindowTest,
}

pub struct Tree {
    kalah: Kalah,
    /// The most seeds in a worker's tablebase.
    tablebase_seeds: i32,
    shares: HashMap<Board, Bounds>,
    split: HashSet<Board>,
}

impl Tree {
    pub fn new(kalah: Kalah, tablebase_seeds: usize) -> Self {
        Self {
            kalah,
            tablebase_seeds: tablebase_seeds as i32,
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
        let (ended, branches) = self.moves(test);
        let mut best = Bounds { lower: ended, upper: ended };
        for Branch { edge, test, .. } in branches {
            let Bounds { lower, upper } = self.back_up(test, seen);
            let share = Bounds::between(edge.parent_share(lower), edge.parent_share(upper));
            best =
                Bounds { lower: best.lower.max(share.lower), upper: best.upper.max(share.upper) };
        }
        self.narrow(board, best)
    }

    /// The best share of the moves that end the game, or 0, and the other moves.
    fn moves(&self, NullWindowTest { board, threshold }: NullWindowTest) -> (i32, Vec<Branch>) {
        let (mut ended, mut branches) = (0, Vec::new());
        for pit in self.kalah.legal(board) {
            let ply = self.kalah.play(board, pit);
            let (child, stored) = (ply.next().pits(), i32::from(ply.board.own.store()));
            if self.kalah.is_over(child) {
                ended = ended.max(swept(ply.board).own.store().into());
            } else {
                let edge = Edge { seeds: board.in_play().into(), stored, is_replay: ply.replay };
                let test =
                    NullWindowTest { board: child, threshold: edge.child_threshold(threshold) };
                branches.push(Branch { pit, edge, test });
            }
        }
        (ended, branches)
    }

    /// The tests of the undecided moves, each with its chance of a cutoff. They are in the
    /// prover's order, so that a worker which ran out of nodes can go on where it was.
    fn open_moves(&self, parent: NullWindowTest) -> Vec<(NullWindowTest, f64)> {
        let (kalah, network) = (self.kalah, CostNetwork::of(self.kalah));
        let rate = |Branch { pit, edge: Edge { stored, is_replay, .. }, test }| {
            let NullWindowTest { board, threshold } = test;
            let (score, odds) = match network {
                Some(network) => {
                    let tablebase_seeds = self.tablebase_seeds.min(i32::from(board.in_play()) - 1);
                    let prediction =
                        network.predict(cost::Features { board, threshold, tablebase_seeds });
                    let odds = if is_replay { prediction.odds } else { -prediction.odds };
                    (network_score(prediction, pit, is_replay), odds)
                }
                None if is_replay => (i32::MAX, 0),
                None => (heuristic_score(kalah, kalah.pits(), parent.board, pit, stored, board), 0),
            };
            (score, test, 1.0 / (1.0 + (-f64::from(odds) / f64::from(UNIT)).exp2()))
        };
        let is_open =
            |Branch { test, .. }: &Branch| self.share(test.board).cutoff(test.threshold).is_none();
        let mut moves: Vec<_> =
            self.moves(parent).1.into_iter().filter(is_open).map(rate).collect();
        moves.sort_by_key(|&(score, ..)| score);
        moves.into_iter().rev().map(|(_, test, chance)| (test, chance)).collect()
    }
}
