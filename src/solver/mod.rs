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
//! - [`Solver`] keeps the tables between tests. A position's difficulty is unknown beforehand, so
//!   the tables grow with the nodes searched. When one is due to grow, the test stops. It then
//!   restarts from the root, and the transposition table lets it skip what it had proven.
//! - [`cluster`] splits the tests into tasks for many machines.

mod null_window;

mod first_guess;
mod ordering;
mod transposition;

mod forecast;

pub(crate) mod mtdf;
mod prover;

pub mod cluster;

use std::collections::BTreeSet;
use std::iter::successors;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use forecast::Forecaster;
use mtdf::Mtdf;
pub use null_window::NullWindowTest;
use prover::{NODES_PER_CHECK, Shared};
use transposition::{MIN_BYTES, TranspositionTable};

use crate::alphabeta::{Abdada, Progress};
use crate::error::{Error, Halt, Result};
use crate::game::Position;
use crate::rules::kalah::Kalah;
use crate::runtime::{Counter, Limits, run_on_threads};
use crate::search::RootMove;
use crate::tablebase::Cache;

/// The transposition table grows by this factor.
const GROWTH_FACTOR: usize = 4;
/// The table's bytes per node searched. More would cost time in page faults and cache misses.
const BYTES_PER_NODE: u64 = 16;
/// A generous estimate of the time to rehash the table, per byte of the new table.
const REHASH_NANOS_PER_BYTE: u64 = 2;
/// The tablebase's positions per node searched. The ratio is high because a larger tablebase
/// shortens all the later search.
const POSITIONS_PER_NODE: u64 = 40;
/// [`POSITIONS_PER_NODE`] for games with relays, whose tablebase is slower to build.
const RELAY_POSITIONS_PER_NODE: u64 = 16;
/// A forecast of nodes is capped at this many times those that the solve has taken so far.
const MAX_FORECAST_FACTOR: u64 = 64;
/// The nodes for the part of a brief line that follows the mover's turn.
const LINE_NODES: u64 = 50_000;
/// That part also gets one more node for this many that the call has taken so far.
const LINE_DIVISOR: u64 = 64;
/// Helper threads start after this many nodes. Most tests end sooner than a thread could start.
const SOLO_NODES: u64 = 4 * NODES_PER_CHECK;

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

    /// The value for the mover at the `root`, after the move `pit` if one is given.
    pub fn value(
        &mut self,
        root: Position,
        pit: Option<usize>,
        limits: Limits,
        progress: &Progress,
    ) -> Result<i32> {
        let (mut mtdf, nodes, start) =
            (Mtdf::new(root, pit), &progress.nodes, progress.nodes.get());
        let mut pause_at = start + first_guess::next_pause(0);
        while let Some(test) = mtdf.next_test(progress) {
            if let Some(bound) = self.test_within(test, pause_at, limits, nodes)? {
                mtdf.narrow(test, bound);
                continue;
            }
            let (spent, tablebase) = (nodes.get() - start, self.cache.tablebase());
            mtdf.guess(first_guess::estimate(root, pit, spent, Some(tablebase), limits)?);
            self.grow_tablebase_ahead(test, spent, limits)?;
            pause_at = start.saturating_add(first_guess::next_pause(spent));
        }
        Ok(mtdf.bounds().lower)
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

    /// Runs one task of a cluster, like [`Self::test_within`]. If the task reaches its node limit,
    /// its subtrees will come as further tasks, so the tablebase grows ahead of them.
    pub fn task(
        &mut self,
        test: NullWindowTest,
        node_limit: u64,
        limits: Limits,
        nodes: &Counter,
    ) -> Result<Option<i32>> {
        let bound = self.test_within(test, node_limit, limits, nodes)?;
        if bound.is_none() {
            self.grow_tablebase_ahead(test, self.total_nodes.get(), limits)?;
        }
        Ok(bound)
    }

    /// [`Self::value`], with perfect play for the mover's whole turn. The line goes on as far as can
    /// be proven within the limits. If it `is_brief`, a few nodes are its only limit instead, so that
    /// an easy position has its whole line on any machine.
    pub fn value_and_turn(
        &mut self,
        root: Position,
        pit: Option<usize>,
        is_brief: bool,
        limits: Limits,
        progress: &Progress,
    ) -> Result<(i32, Vec<usize>)> {
        let (value, nodes) = (self.value(root, pit, limits, progress)?, &progress.nodes);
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
        Ok((value, line))
    }

    /// Runs a test to its end, and adds its work to `nodes`. The result is a fail-soft bound on the
    /// share: a lower one if it reaches the threshold, and otherwise an upper one.
    pub fn test(&mut self, test: NullWindowTest, limits: Limits, nodes: &Counter) -> Result<i32> {
        let bound = self.test_within(test, u64::MAX, limits, nodes)?;
        bound.ok_or(Error::Fault("a proof took more nodes than can be counted"))
    }

    /// Like [`Self::test`], but the result is `None` once `nodes` has reached `node_limit`.
    fn test_within(
        &mut self,
        test: NullWindowTest,
        node_limit: u64,
        limits: Limits,
        nodes: &Counter,
    ) -> Result<Option<i32>> {
        let mut is_solo = true;
        while nodes.get() < node_limit {
            let until_growth = self.grow_tables(test.board.in_play(), limits)?;
            let (threads, budget) =
                if is_solo { (1, SOLO_NODES) } else { (limits.threads(), until_growth) };
            let pause_at = nodes.get().saturating_add(budget).min(node_limit);
            if let Some(bound) = self.attempt(test, pause_at, limits.with_threads(threads), nodes) {
                return Ok(Some(bound));
            }
            limits.check()?;
            is_solo = false;
        }
        Ok(None)
    }

    /// Runs a test without growing the tables, so several threads may each run their own. `None` if
    /// the limits ran out first, or if `nodes` reached `node_limit`.
    pub fn attempt(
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
            node_limit,
            result: OnceLock::new(),
        };
        run_on_threads(limits, || self.total_nodes.add(shared.search(test)));
        shared.result.into_inner()
    }

    /// Grows the tables to suit the nodes so far, for boards with up to `seeds` in play. It returns
    /// how many more nodes may be searched before one of them is due to grow again.
    pub fn grow_tables(&mut self, seeds: u8, limits: Limits) -> Result<u64> {
        let due = self.grow_tablebase(seeds, |_| self.total_nodes.get(), limits)?;
        Ok(due.min(self.grow_transposition_table(limits)?) - self.total_nodes.get())
    }

    /// Grows the tablebase to suit a test's forecast nodes, since a level that is built early saves
    /// more work. The forecast is rough, so it is capped in proportion to the nodes `spent`.
    fn grow_tablebase_ahead(&self, test: NullWindowTest, spent: u64, limits: Limits) -> Result<()> {
        let nodes = |tablebase_seeds| {
            let forecaster = Forecaster::new(self.kalah, tablebase_seeds);
            forecaster
                .map_or(0, |forecaster| forecaster.nodes(test).min(MAX_FORECAST_FACTOR * spent))
        };
        self.grow_tablebase(test.board.in_play(), nodes, limits).map(drop)
    }

    /// Adds each tablebase level that is worth its build time, and returns the nodes that would
    /// justify the next. `nodes(n)` is the work to expect with a tablebase of `n` seeds. The levels
    /// stay below `seeds`, because searching one root is much cheaper than building its level.
    fn grow_tablebase(
        &self,
        seeds: u8,
        nodes: impl Fn(usize) -> u64,
        limits: Limits,
    ) -> Result<u64> {
        let relay = self.kalah.options().relay;
        let per_node = if relay { RELAY_POSITIONS_PER_NODE } else { POSITIONS_PER_NODE };
        while let next = self.cache.tablebase().seeds() + 1
            && next < seeds.into()
            && next <= self.cache.max_seeds()
        {
            let due = self.cache.tablebase().positions(next) / per_node;
            if due > nodes(next - 1) {
                return Ok(due);
            }
            self.cache.grow_to(next, limits, &Counter::default())?;
        }
        Ok(u64::MAX)
    }

    /// Grows the table if it is due. Returns the `total_nodes` at which it is next due.
    fn grow_transposition_table(&mut self, limits: Limits) -> Result<u64> {
        loop {
            let sizes = successors(Some(self.max_table_bytes), |bytes| Some(bytes / GROWTH_FACTOR));
            let next_size = sizes.take_while(|&bytes| bytes > 2 * self.table.bytes()).last();
            // Rehashing cannot be resumed, so it does not start close to a deadline.
            let time = |bytes| Duration::from_nanos(REHASH_NANOS_PER_BYTE * bytes as u64);
            let Some(bytes) = next_size.filter(|&bytes| limits.has_time_for(time(bytes))) else {
                return Ok(u64::MAX);
            };
            let due = bytes as u64 / BYTES_PER_NODE;
            if due > self.total_nodes.get() {
                return Ok(due);
            }
            match self.table.rehashed(bytes, limits) {
                // The system refused the memory, so stop growing. A small table is only slower.
                Err(Error::Memory(_)) => self.max_table_bytes = self.table.bytes(),
                larger => self.table = larger?,
            }
        }
    }
}
