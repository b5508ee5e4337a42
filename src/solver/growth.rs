//! How large the solver's tables should be. A position's difficulty is unknown beforehand, so they
//! grow with the nodes searched, and the tablebase also with the nodes that are forecast.

use std::iter::successors;
use std::time::Duration;

use super::forecast::Forecaster;
use super::{NullWindowTest, Solver};
use crate::error::{Error, Result};
use crate::runtime::{Counter, Limits};

/// The transposition table grows by this factor.
const GROWTH_FACTOR: usize = 4;
/// The table's bytes per node searched. More would cost time in page faults and cache misses.
const BYTES_PER_NODE: u64 = 16;
/// A generous estimate of the time to rehash the table, per byte of the new table.
const REHASH_NANOS_PER_BYTE: u64 = 2;
/// The tablebase's positions per node searched. The ratio is high because a larger tablebase
/// shortens all the later search.
const POSITIONS_PER_NODE: u64 = 32;
/// A forecast is rough, so it is capped at this many times the nodes so far.
const MAX_FORECAST_FACTOR: u64 = 64;
/// The forecast is heeded anew each time that the nodes have grown by this factor.
const REVIEW_FACTOR: u64 = 4;

impl Solver {
    /// Grows the tables for boards like those of these `tests`, and returns the `total_nodes` at which
    /// they are due to grow again. The work to come is taken to be `times` the tests' forecast, so
    /// with 0 only the nodes so far count.
    pub(super) fn grow_tables(
        &mut self,
        tests: &[NullWindowTest],
        times: u64,
        limits: Limits,
    ) -> Result<u64> {
        let due = self.grow_tablebase(tests, times, limits)?;
        Ok(due.min(self.grow_transposition_table(limits)?))
    }

    /// An estimate of the nodes that these `tests` take with a tablebase of so many `seeds`. `None`
    /// if the game has no cost network.
    pub(super) fn forecast(&self, tests: &[NullWindowTest], seeds: usize) -> Option<u64> {
        let forecaster = Forecaster::new(self.kalah, seeds)?;
        let above = tests.iter().filter(|test| usize::from(test.board.in_play()) > seeds);
        Some(above.map(|&test| forecaster.nodes(test)).fold(0, u64::saturating_add))
    }

    /// Adds each level that is worth its build time. One that is built early saves more work. The
    /// levels stay below the tests' seeds, because a search is much cheaper than its root's level.
    fn grow_tablebase(&self, tests: &[NullWindowTest], times: u64, limits: Limits) -> Result<u64> {
        let seeds = tests.iter().map(|test| usize::from(test.board.in_play())).max();
        let spent = self.total_nodes.get();
        while let next = self.cache.tablebase().seeds() + 1
            && Some(next) < seeds
            && next <= self.cache.max_seeds()
        {
            let due = self.cache.tablebase().positions(next) / POSITIONS_PER_NODE;
            let forecast = || self.forecast(tests, next - 1).unwrap_or(0).saturating_mul(times);
            if due > spent && (due > MAX_FORECAST_FACTOR * spent || due > forecast()) {
                return Ok(due.min(REVIEW_FACTOR * spent));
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
