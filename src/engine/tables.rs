//! What an engine keeps between calls. Each table serves one kind of game, and is replaced when a
//! call needs it for another.

use std::sync::{Arc, Mutex};

use once_cell::race::OnceBox;

use super::Engine;
use crate::error::Result;
use crate::rules::{MoveGen, Rules};
use crate::runtime::{ForkCheck, Limits, lock, lock_within};
use crate::search::TranspositionTable;
use crate::solver::Solver;
use crate::tablebase::Cache;

#[derive(Default)]
pub struct Tables {
    /// This lock is held for a whole solve. Only its holder may grow or replace the tablebase
    /// cache, so Oware takes it too, although it has no solver.
    solver: Mutex<Option<Solver>>,
    /// This lock is held only while the `Arc` is cloned or replaced, so reading never waits for a solve.
    cache: Mutex<Option<Arc<Cache>>>,
    /// The search's transposition table, and the rules under which its scores hold.
    search_table: Mutex<Option<(Rules, Arc<TranspositionTable>)>>,
    fork_check: ForkCheck,
    /// The tables for a forked child or a signal handler that cannot use these.
    spare: OnceBox<Tables>,
}

/// The tables that give a game's exact values.
pub enum ExactTables<'a> {
    Kalah(&'a mut Solver),
    Oware(&'a Cache),
}

impl Tables {
    /// Runs `work` on tables whose locks are safe to wait for.
    fn enter<T>(&self, work: impl FnOnce(&Self) -> T) -> T {
        match self.fork_check.enter() {
            Some(_entered) => work(self),
            None => self.spare.get_or_init(Box::default).enter(work),
        }
    }

    fn cache_for(&self, rules: Rules) -> Option<Arc<Cache>> {
        lock(&self.cache).clone().filter(|cache| cache.serves(rules))
    }

    /// The tablebase cache, to read from, if there is one for the game of these rules.
    pub fn cache(&self, rules: Rules) -> Option<Arc<Cache>> {
        self.enter(|tables| tables.cache_for(rules))
    }

    /// The table of earlier searches under these rules, or a new one if that is far below `bytes`.
    pub fn search_table(&self, rules: Rules, bytes: usize) -> Result<Arc<TranspositionTable>> {
        self.enter(|tables| {
            let mut kept = lock(&tables.search_table);
            // An old table is dropped first, so that the two never take memory together.
            let table =
                match kept.take().filter(|(of, old)| *of == rules && 2 * old.bytes() > bytes) {
                    Some((_, table)) => table,
                    None => Arc::new(TranspositionTable::new(bytes)?),
                };
            *kept = Some((rules, Arc::clone(&table)));
            Ok(table)
        })
    }
}

impl Engine {
    /// Waits for the solver's lock within the `limits`, and runs `work` while it holds that lock.
    pub(super) fn with_exact_tables<T>(
        &self,
        rules: Rules,
        limits: Limits,
        work: impl FnOnce(ExactTables) -> Result<T>,
    ) -> Result<T> {
        self.tables.enter(|tables| {
            let mut solver = lock_within(&tables.solver, limits)?;
            let cache = match tables.cache_for(rules) {
                Some(cache) => cache,
                None => {
                    // The old tables are dropped first, so that the two never take memory together.
                    *solver = None;
                    let old_cache = lock(&tables.cache).take();
                    drop(old_cache);
                    let cache = Arc::new(self.new_cache(rules)?);
                    *lock(&tables.cache) = Some(Arc::clone(&cache));
                    cache
                }
            };
            let exact = match (rules.move_gen(), &mut *solver) {
                (MoveGen::Oware(_), _) => ExactTables::Oware(&cache),
                (MoveGen::Kalah(_), Some(solver)) => ExactTables::Kalah(solver),
                (MoveGen::Kalah(kalah), none) => {
                    let bytes = self.memory.for_solver(cache.max_bytes());
                    ExactTables::Kalah(none.insert(Solver::new(kalah, cache, bytes)?))
                }
            };
            self.reading_tablebase(rules, || work(exact))
        })
    }
}
