//! The exact solver for Kalah: MTD(f) over a null-window alpha-beta search to the end of the game.
//!
//! The solver ignores the stores, so that many more positions transpose. It works with a board's
//! *share*: how many of the seeds in play the mover gets under perfect play.
//!
//! - [`mtdf`] finds a value and a line by a series of [`NullWindowTest`]s. It starts from the
//!   heuristic search's [`first_guess`].
//! - [`prover`] runs one test. It has no depth limit and no evaluation: every leaf is a finished
//!   game or a position in the tablebase. Move [`ordering`] and the [`transposition`] table keep
//!   the tree small. Where a network suits the rules, its [`forecast`] orders the moves.
//! - [`Solver`] keeps the tables between tests. It runs all its work as [`jobs`], which share the
//!   threads, and which pause for the tables' [`growth`].
//! - [`cluster`] splits the tests into tasks for many machines.

mod null_window;

mod first_guess;
mod ordering;
mod transposition;

mod forecast;

pub(crate) mod mtdf;
mod prover;

mod growth;
mod jobs;

pub mod cluster;

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, OnceLock};

use mtdf::Mtdf;
pub use null_window::NullWindowTest;
use prover::Shared;
use transposition::{MIN_BYTES, TranspositionTable};

use crate::alphabeta::{Abdada, Progress};
use crate::error::{Error, Halt, Result};
use crate::game::Position;
use crate::rules::kalah::Kalah;
use crate::runtime::{Counter, Limits, lock, run_on_threads};
use crate::search::RootMove;
use crate::tablebase::Cache;

/// The nodes for the part of a brief line that follows the mover's turn.
const LINE_NODES: u64 = 50_000;
/// That part also gets one more node for this many that the call has taken so far.
const LINE_DIVISOR: u64 = 64;

/// The tables for one size and set of options of Kalah.
pub(crate) struct Solver {
    kalah: Kalah,
    cache: Arc<Cache>,
    table: TranspositionTable,
    max_table_bytes: usize,
    /// The nodes of all tests so far.
    total_nodes: Counter,
}

impl Solver {
    /// A solver whose table may grow to `bytes`.
    pub fn new(kalah: Kalah, cache: Arc<Cache>, bytes: usize) -> Result<Self> {
        Ok(Self {
            kalah,
            cache,
            table: TranspositionTable::new(MIN_BYTES)?,
            max_table_bytes: bytes,
            total_nodes: Counter::default(),
        })
    }

    /// Proves some `values` together, and grows the tables for them and for those to come `later`.
    /// After an error, each of the `values` holds what is proven of it.
    pub fn prove(
        &mut self,
        values: &mut [Mtdf],
        later: &[Mtdf],
        limits: Limits,
        progress: &Progress,
    ) -> Result<()> {
        let values = Vec::from_iter(values.iter_mut().map(Mutex::new));
        let tests = |value: &Mutex<&mut Mtdf>| {
            lock(value).likely_tests().chain(later.iter().flat_map(Mtdf::likely_tests)).collect()
        };
        self.run_jobs(values.iter().collect(), limits, limits, tests, |solver, value, limits| {
            solver.attempt_value(&mut lock(value), limits, progress).is_err().then_some(value)
        })
    }

    /// Proves a value without growing the tables, and pauses now and then for a better guess at it.
    pub fn attempt_value(
        &self,
        mtdf: &mut Mtdf,
        limits: Limits,
        progress: &Progress,
    ) -> Result<i32> {
        let nodes = &progress.nodes;
        while let Some(test) = mtdf.next_test(progress) {
            let start = nodes.get();
            let pause_at = start.saturating_add(mtdf.nodes_until_guess());
            let bound = self.attempt(test, pause_at, limits, nodes);
            mtdf.nodes += nodes.get() - start;
            match bound {
                Some(bound) => mtdf.narrow(test, bound),
                None => {
                    limits.check()?;
                    mtdf.improve_guess(Some(self.cache.tablebase()), limits)?;
                }
            }
        }
        Ok(mtdf.value())
    }

    /// An estimate of the nodes that these values take with the tablebase as it is, if the game has a
    /// cost network.
    pub fn nodes_to_prove(&self, values: &[Mtdf]) -> Option<u64> {
        let tests = Vec::from_iter(values.iter().flat_map(Mtdf::likely_tests));
        self.forecast(&tests, self.cache.tablebase().seeds())
    }

    /// The root's moves among these, with the likely best first.
    pub fn best_first(
        &self,
        root: Position,
        pits: &[RootMove],
        limits: Limits,
    ) -> Result<Vec<RootMove>> {
        let (nodes, tablebase) = (first_guess::QUICK_LOOK, Some(self.cache.tablebase()));
        let guess = |&pit| Ok((-first_guess::estimate(root, pit, nodes, tablebase, limits)?, pit));
        let guesses = pits.iter().map(guess).collect::<Result<BTreeSet<_>>>()?;
        Ok(guesses.into_iter().map(|(_, pit)| pit).collect())
    }

    /// Perfect play for the whole turn of the root's mover, given a value that is `proven`. The
    /// line goes on as far as can be proven within the limits. If it `is_brief`, a few nodes are its
    /// only limit instead, so that an easy position has its whole line on any machine.
    pub fn turn(
        &mut self,
        proven: Mtdf,
        is_brief: bool,
        limits: Limits,
        nodes: &Counter,
    ) -> Result<Vec<usize>> {
        let (Mtdf { root, pit, .. }, value) = (proven, proven.value());
        let mut position = pit.map_or(root, |pit| root.advance_unchecked(pit).position);
        let (mut line, mut node_limit) = (Vec::from_iter(pit), None);
        while !position.is_over() {
            let is_movers = position.turn() == root.turn();
            if !is_movers {
                node_limit.get_or_insert(nodes.get() + LINE_NODES + nodes.get() / LINE_DIVISOR);
            }
            let run_test = |test| match node_limit {
                Some(node_limit) if is_brief => {
                    let limits = limits.with_deadline(None).with_threads(1);
                    self.attempt(test, node_limit, limits, nodes).ok_or(Halt::TimeUp.into())
                }
                _ => self.test(test, limits, nodes),
            };
            match mtdf::best_move(position, if is_movers { value } else { -value }, run_test) {
                Err(Error::Halted(Halt::TimeUp)) if node_limit.is_some() => break,
                best => line.push(best?),
            }
            position = position.advance_unchecked(line[line.len() - 1]).position;
        }
        Ok(line)
    }

    /// Runs a test to its end, and adds its work to `nodes`. The result is a fail-soft bound on the
    /// share: a lower one if it reaches the threshold, and otherwise an upper one.
    pub fn test(&mut self, test: NullWindowTest, limits: Limits, nodes: &Counter) -> Result<i32> {
        let bound = self.test_within(test, u64::MAX, limits, nodes)?;
        bound.ok_or(Error::Fault("a proof took more nodes than can be counted"))
    }

    /// Like [`Self::test`], but the result is `None` once `nodes` has reached `node_limit`.
    pub fn test_within(
        &mut self,
        test: NullWindowTest,
        node_limit: u64,
        limits: Limits,
        nodes: &Counter,
    ) -> Result<Option<i32>> {
        let bound = Mutex::new(None);
        let work = |solver: &Self, test, limits: Limits| {
            let found = solver.attempt(test, node_limit, limits, nodes);
            *lock(&bound) = found;
            (found.is_none() && nodes.get() < node_limit).then_some(test)
        };
        self.run_jobs([test].into(), limits, limits, |test| vec![test], work)?;
        Ok(*lock(&bound))
    }

    /// Runs a test without growing the tables, so several threads may each run their own. `None` if
    /// the limits ran out first, or if `nodes` reached `node_limit`.
    fn attempt(
        &self,
        test: NullWindowTest,
        node_limit: u64,
        limits: Limits,
        nodes: &Counter,
    ) -> Option<i32> {
        let tablebase = self.cache.tablebase();
        if test.board.in_play() == 0 {
            return Some(0);
        } else if tablebase.contains(test.board) {
            return Some(tablebase.share(tablebase.prefetch(test.board)));
        }
        let shared = Shared {
            kalah: self.kalah,
            tablebase,
            table: &self.table,
            abdada: (limits.threads() > 1).then(Abdada::new),
            limits,
            nodes,
            total_nodes: &self.total_nodes,
            node_limit,
            result: OnceLock::new(),
        };
        run_on_threads(limits, || shared.search(test));
        shared.result.into_inner()
    }
}
