//! The engine: what a call may use, and whether the solver, the tablebase or the search answers it.
//!
//! - [`solve`] gives exact answers: by the solver for Kalah, and by the tablebase for Oware.
//! - [`scheduler`] gives the best answer that it can find in time, at the end or as it improves.
//!   For Oware it also runs the tests of an [`ending`], which prove who wins.
//! - [`labels`] values every move on many boards.
//! - [`levels`] plays more weakly on purpose, for `Bot`.
//! - [`tables`] holds what the engine keeps between calls, within the budget in [`memory`].

mod clock;
mod memory;

mod tables;

mod ending;
mod solve;

pub mod labels;
mod scheduler;

pub mod levels;

#[cfg(test)]
mod signature;

use std::sync::Arc;

pub use clock::Clock;
use memory::Memory;
pub use scheduler::{Pace, Scheduler};
use tables::Tables;

use crate::error::Result;
use crate::game::{Position, RepetitionHistory};
use crate::rules::Rules;
use crate::rules::kalah::Kalah;
use crate::runtime::Limits;
pub use crate::search::MAX_DEPTH;
use crate::search::TranspositionTable;
use crate::tablebase::{Cache, Tablebase};

/// While the opponent passes, one turn can be very long. So a game with passes gets the table of a
/// search that is this much deeper.
const DEPTH_OF_PASSES: u16 = 10;

/// A position, and the limits of the work on it.
#[derive(Clone)]
pub struct Request {
    pub position: Position,
    /// The game's positions, up to that one.
    pub history: RepetitionHistory,
    /// The time. For `search` and `search_moves`, it may be unlimited only if there is a `depth`.
    pub clock: Clock,
    /// A fixed depth, in turns. Such a search is full-width, and no earlier call affects it.
    pub depth: Option<u16>,
    /// About the most nodes. Unlike time, they run out alike on every machine.
    pub max_nodes: u64,
}

impl Request {
    /// A request with no limit but the `clock`.
    pub fn new(position: Position, history: RepetitionHistory, clock: Clock) -> Self {
        Self { position, history, clock, depth: None, max_nodes: u64::MAX }
    }
}

/// Solves and searches. Threads may share it.
pub struct Engine {
    memory: Memory,
    threads: usize,
    /// The user's tablebase.
    tablebase: Option<Arc<Tablebase>>,
    tables: Tables,
}

impl Engine {
    /// An engine whose tables may take `bytes`, or else the default amount.
    pub fn new(
        bytes: Option<usize>,
        threads: usize,
        tablebase: Option<Arc<Tablebase>>,
    ) -> Result<Self> {
        let memory = bytes.map_or_else(Memory::default_size, Memory::new)?;
        Ok(Self { memory, threads, tablebase, tables: Tables::default() })
    }

    /// An engine for one search of fixed depth. It has one thread, so that its nodes run out at the
    /// same place every time.
    fn for_one_call() -> Self {
        let memory = Memory { bytes: 64 << 20 };
        Self { memory, threads: 1, tablebase: None, tables: Tables::default() }
    }

    /// The most bytes for its tables, and the most threads that a call uses.
    pub fn resources(&self) -> (usize, usize) {
        (self.memory.bytes, self.threads)
    }

    /// The most seeds that its tablebase can reach under these rules.
    pub fn max_tablebase_seeds(&self, rules: Rules) -> Result<usize> {
        Ok(self.new_cache(rules)?.max_seeds())
    }

    /// The caller's `limits`, with the engine's threads and the clock's deadline.
    fn limits<'a>(&self, limits: Limits<'a>, clock: Clock) -> Limits<'a> {
        limits.with_threads(self.threads).with_deadline(clock.deadline())
    }

    /// The user's tablebase, if it is for the game of these rules.
    fn user_tablebase(&self, rules: Rules) -> Option<&Tablebase> {
        self.tablebase.as_deref().filter(|given| given.rules().shares_tablebase_with(rules))
    }

    /// The result of `work`, which may read the user's tablebase, or an error if its file has changed.
    fn reading_tablebase<T>(&self, rules: Rules, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let check = || self.user_tablebase(rules).map_or(Ok(()), |given| given.check_unchanged());
        // The first check keeps the work from reading past the end of a shortened file.
        check()?;
        let result = work();
        check().and(result)
    }

    fn new_cache(&self, rules: Rules) -> Result<Cache> {
        let given = self.user_tablebase(rules).and(self.tablebase.clone());
        Cache::new(rules, self.memory.for_tablebase(rules), given)
    }

    /// An empty table that is large enough for one search.
    fn new_search_table(
        &self,
        rules: Rules,
        clock: Clock,
        depth: u16,
    ) -> Result<TranspositionTable> {
        let has_passes = rules.as_kalah().is_some_and(Kalah::has_passes);
        let depth = if has_passes { depth + DEPTH_OF_PASSES } else { depth };
        let bytes = TranspositionTable::bytes_for_one_search(clock.time(), depth);
        TranspositionTable::new(bytes.min(self.memory.for_search()))
    }
}
