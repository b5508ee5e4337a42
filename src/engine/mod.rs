//! The engine: exact solutions, and timed search.

mod busy;
mod clock;
mod memory;
mod progress;
mod queue;
mod shelf;

mod exact;
mod timed;

mod tables;

pub mod cluster;
mod solve;

pub mod labels;
mod search;

#[cfg(test)]
mod signature;

use std::sync::Arc;

pub use clock::{Clock, MAX_DEPTH};
use memory::Memory;
pub use progress::{Bounds, Progress};
pub use search::Question;
use shelf::Shelf;
use tables::{Seat, Tables};

use crate::endgames::Endgames;
use crate::error::Result;
use crate::rules::Rules;
use crate::runtime::{Limits, Lock};

/// A position's value and best play.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Analysis {
    /// The mover's final store less the other's.
    pub value: i32,
    /// Whether the value is proven.
    pub exact: bool,
    /// Best play, starting with the best move.
    pub line: Vec<usize>,
    /// The turns that a search looked ahead, or the length of a solved line.
    pub depth: usize,
    /// The positions expanded.
    pub nodes: u64,
}

impl Analysis {
    fn proven(value: i32, line: Vec<usize>, progress: &Progress) -> Self {
        Self { value, exact: true, depth: line.len(), line, nodes: progress.nodes() }
    }
}

/// Solves and searches. Threads may share it, and take turns with its tables.
pub struct Engine {
    memory: Memory,
    threads: usize,
    tablebase: Option<Arc<Endgames>>,
    seat: Seat,
    /// The tables' endgames again, for a search that cannot wait for the seat.
    on_loan: Lock<Option<Shelf>>,
}

impl Engine {
    /// An engine that knows nothing but a `tablebase`, if the process may use so many `bytes`. With
    /// none given, it takes the usual amount or what fits.
    pub fn new(
        bytes: Option<usize>,
        threads: usize,
        tablebase: Option<Arc<Endgames>>,
    ) -> Result<Self> {
        let memory = bytes.map_or_else(Memory::usual, Memory::new)?;
        let (seat, on_loan) = Default::default();
        Ok(Self { memory, threads, tablebase, seat, on_loan })
    }

    fn limits<'a>(&self, limits: Limits<'a>, clock: Clock) -> Limits<'a> {
        limits.with_threads(self.threads).with_deadline(clock.deadline())
    }

    fn tablebase_for(&self, rules: Rules) -> Option<Arc<Endgames>> {
        self.tablebase.as_ref().filter(|given| given.rules().shares_endgames_with(rules)).cloned()
    }

    /// Nobody holds the loan for long. `None` if a fork left its holder behind.
    fn with_loan<T>(&self, work: impl FnOnce(&mut Option<Shelf>) -> T) -> Option<T> {
        self.on_loan.hold(|| Ok(())).ok()?.map(|mut held| work(&mut held.value))
    }

    /// Waits for the tables, and starts them afresh if they are for another kind of game.
    fn with_tables<T>(
        &self,
        rules: Rules,
        limits: Limits,
        work: impl FnOnce(&mut Tables) -> Result<T>,
    ) -> Result<T> {
        let mut held = self.seat.take(limits)?;
        match &mut *held.value {
            Some(tables) if tables.shelf.serves(rules) => work(tables),
            slot => {
                limits.allow_long()?;
                // The old ones go first, so that the two never take memory together.
                *slot = None;
                self.with_loan(|loan| *loan = None);
                let tables = Tables::new(rules, self.memory, self.tablebase_for(rules))?;
                self.with_loan(|loan| *loan = Some(tables.shelf.clone()));
                work(slot.insert(tables))
            }
        }
    }
}
