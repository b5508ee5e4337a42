//! The engine: what a call may use, and whether the solver, the tablebase or the search answers it.
//!
//! - [`solve`] gives exact answers: by the solver for Kalah, and by the tablebase for Oware.
//! - [`search`] gives the best answer that it can find in time.
//! - [`analyse`] gives better and better answers, for as long as the caller asks.
//! - [`labels`] values every move on many boards.
//! - [`levels`] plays more weakly on purpose, for `Bot`.
//! - [`tables`] holds what the engine keeps between calls, within the budget in [`memory`].

mod clock;
mod memory;

mod tables;

mod solve;

pub mod labels;
mod search;

mod analyse;
pub mod levels;

#[cfg(test)]
mod signature;

use std::sync::Arc;

pub use analyse::Analyser;
pub use clock::Clock;
use memory::Memory;
pub use search::SearchRequest;
use tables::Tables;

use crate::error::Result;
use crate::rules::Rules;
use crate::runtime::Limits;
pub use crate::search::MAX_DEPTH;
use crate::tablebase::{Cache, Tablebase};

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

    /// The most threads that a call uses.
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// The most memory for its tables.
    pub fn bytes(&self) -> usize {
        self.memory.bytes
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
    fn user_tablebase(&self, rules: Rules) -> Option<&Arc<Tablebase>> {
        self.tablebase.as_ref().filter(|given| given.rules().shares_tablebase_with(rules))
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
        Cache::new(rules, self.memory.for_tablebase(rules), self.user_tablebase(rules).cloned())
    }
}
