//! The exact solver for Kalah: MTD(f) over a null-window alpha-beta search to the end of the game.
//!
//! The solver ignores the stores, so that many more positions transpose. It scores a board by its
//! *share*: how many of the seeds in play the mover gets under perfect play.
//!
//! - [`mtdf`] finds a value and a line by a series of [`NullWindowTest`]s. It starts from the
//!   heuristic search's [`first_guess`].
//! - [`prover`] runs one test. It has no depth limit and no evaluation: every leaf is a finished
//!   game or a position in the tablebase. Move [`ordering`] and the [`transposition`] table keep
//!   the tree small. For the usual games, the order follows a [`forecast`] of each move's test.
//! - [`Solver`] keeps the tables between tests, and grows them. Nobody knows beforehand how hard a
//!   position is, so their size mostly follows the nodes searched. A test pauses when a table is
//!   due to grow. It then starts again from the root, and the transposition table soon brings it back.
//! - [`cluster`] splits the tests into tasks for many machines.

mod null_window;

mod first_guess;
mod ordering;
mod transposition;

mod forecast;

pub(crate) mod mtdf;
mod prover;

pub mod cluster;

use std::iter::successors;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use forecast::Forecaster;
use mtdf::Mtdf;
pub use null_window::NullWindowTest;
use prover::{NODES_PER_CHECK, Shared};
use transposition::{MIN_BYTES, TranspositionTable};

use crate::alphabeta::{Abdada, Progress};
use crate::error::{Error, Result};
use crate::game::Position;
use crate::rules::kalah::Kalah;
use crate::runtime::{Counter, Limits, run_on_threads};
use crate::tablebase::Cache;

/// The main transposition table grows by this factor.
const GROWTH: usize = 4;
/// Its size for each node searched. More would cost time, in fresh pages and in cache misses.
const BYTES_PER_NODE: u64 = 16;
/// A generous time to rehash it, for each byte of the new table.
const REHASH_NANOS_PER_BYTE: u64 = 2;
/// The most bytes for the small transposition table.
const MAX_SMALL_TABLE_BYTES: usize = 4 << 20;
/// The tablebase's size in positions, for each node searched. It is high because every later node
/// gains by a larger tablebase.
const POSITIONS_PER_NODE: u64 = 40;
/// The same with relays, whose tablebase is slower to build.
const RELAY_POSITIONS_PER_NODE: u64 = 16;
/// A forecast counts for at most this many times the nodes that a solve has taken so far.
const MAX_FORECAST_FACTOR: u64 = 64;
/// Helper threads start after this many nodes. Most tests end sooner than a thread could start.
const SOLO_NODES: u64 = 4 * NODES_PER_CHECK;

/// The tables for one size and set of options of Kalah.
pub(crate) struct Solver {
    kalah: Kalah,
    cache: Arc<Cache>,
    main_table: TranspositionTable,
    /// For the many cheap positions just above the tablebase. It stays in the processor's cache,
    /// and keeps them out of the main table.
    small_table: TranspositionTable,
    max_main_bytes: usize,
    /// The nodes of all tests so far.
    total_nodes: Counter,
}

impl Solver {
    /// A solver whose main table may grow to `bytes`. The small one takes up to 4 MB more.
    pub fn new(kalah: Kalah, cache: Arc<Cache>, bytes: usize) -> Result<Self> {
        let small_bytes = (bytes / 16).clamp(MIN_BYTES, MAX_SMALL_TABLE_BYTES);
        Ok(Self {
            kalah,
            cache,
            main_table: TranspositionTable::new(MIN_BYTES)?,
            small_table: TranspositionTable::new(small_bytes)?,
            max_main_bytes: bytes,
            total_nodes: Counter::default(),
        })
    }

    /// The final margin of the mover at the `root`, after the move `pit` if one is given.
    pub fn margin(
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

    /// One task of a cluster: [`Self::test_within`], where more work follows if the limit is reached.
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

    /// Tries a test with the tables as they are, so several threads may each try their own. `None`
    /// if the limits ran out first, or if `nodes` reached `node_limit`.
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
            main_table: &self.main_table,
            small_table: &self.small_table,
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
        Ok(due.min(self.grow_main_table(limits)?) - self.total_nodes.get())
    }

    /// Grows the tablebase to suit the forecast for a test, since a level saves the more the sooner
    /// it is built. The forecast is believed only as far as the nodes `spent` bear it out.
    fn grow_tablebase_ahead(&self, test: NullWindowTest, spent: u64, limits: Limits) -> Result<()> {
        let nodes = |tablebase_seeds| {
            let forecaster = Forecaster::new(self.kalah, tablebase_seeds);
            forecaster
                .map_or(0, |forecaster| forecaster.nodes(test).min(MAX_FORECAST_FACTOR * spent))
        };
        self.grow_tablebase(test.board.in_play(), nodes, limits).map(drop)
    }

    /// Adds each level that is worth its time. `nodes` gives the work to expect with a tablebase of
    /// so many seeds, and the result is the work that would justify one more level. The tablebase
    /// stays below `seeds`, because one search is much cheaper than the whole level of its root.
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

    /// Returns the total of nodes at which the main table is next due to grow.
    fn grow_main_table(&mut self, limits: Limits) -> Result<u64> {
        loop {
            let sizes = successors(Some(self.max_main_bytes), |bytes| Some(bytes / GROWTH));
            let next_size = sizes.take_while(|&bytes| bytes > 2 * self.main_table.bytes()).last();
            // Rehashing cannot be resumed, so it does not start close to a deadline.
            let time = |bytes| Duration::from_nanos(REHASH_NANOS_PER_BYTE * bytes as u64);
            let Some(bytes) = next_size.filter(|&bytes| limits.has_time_for(time(bytes))) else {
                return Ok(u64::MAX);
            };
            let due = bytes as u64 / BYTES_PER_NODE;
            if due > self.total_nodes.get() {
                return Ok(due);
            }
            match self.main_table.rehashed(bytes, limits) {
                // The system has less memory than it had. A small table is slower, but still right.
                Err(Error::Memory(_)) => self.max_main_bytes = self.main_table.bytes(),
                larger => self.main_table = larger?,
            }
        }
    }
}
