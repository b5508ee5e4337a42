//! The tablebase that an engine builds on demand and shares between its calls.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::Tablebase;
use crate::error::Result;
use crate::rules::Rules;
use crate::runtime::{Counter, Limits};

/// A tablebase that grows in memory, and any that the user has given for the same game.
///
/// Any number of threads may read it, while one at a time may call [`Self::grow_to`].
pub struct Cache {
    own: Tablebase,
    given: Option<Arc<Tablebase>>,
    /// The most seeds that [`Self::raise_target`] has been called with.
    target: AtomicUsize,
}

impl Cache {
    /// A cache that holds only the `given` tablebase, and will take at most `bytes` more.
    pub fn new(rules: Rules, bytes: usize, given: Option<Arc<Tablebase>>) -> Result<Self> {
        Ok(Self { own: Tablebase::within(rules, bytes)?, given, target: AtomicUsize::new(0) })
    }

    /// Whether it is for the game of these rules.
    pub fn serves(&self, rules: Rules) -> bool {
        self.own.rules().shares_tablebase_with(rules)
    }

    /// Whichever of its tablebases has more seeds.
    pub fn tablebase(&self) -> &Tablebase {
        let given = self.given.as_deref();
        given.filter(|given| given.seeds() >= self.own.seeds()).unwrap_or(&self.own)
    }

    /// The most seeds that it holds or can grow to.
    pub fn max_seeds(&self) -> usize {
        self.own.max_seeds().max(self.tablebase().seeds())
    }

    /// The most memory that it will take. That is none if it cannot outgrow the given tablebase.
    pub fn max_bytes(&self) -> usize {
        let given_seeds = self.given.as_ref().map_or(0, |given| given.seeds());
        let seeds = self.own.max_seeds();
        if seeds > given_seeds { self.own.bytes_to_build(seeds) as usize } else { 0 }
    }

    /// The most memory that it takes until the level that it may have begun is built.
    pub fn bytes(&self) -> usize {
        self.own.bytes_to_build((self.own.seeds() + 1).min(self.own.max_seeds())) as usize
    }

    /// Notes that a position with these `seeds` was wanted, and returns the most seeds so far.
    pub fn raise_target(&self, seeds: usize) -> usize {
        self.target.fetch_max(seeds, Relaxed).max(seeds)
    }

    /// How many more positions it would have to build to reach `seeds`, if it can reach them.
    pub fn positions_missing(&self, seeds: usize) -> Option<u64> {
        let built = self.own.positions(self.tablebase().seeds());
        (seeds <= self.max_seeds()).then(|| self.own.positions(seeds).saturating_sub(built))
    }

    /// Grows to `seeds`, or as far as its memory allows. It starts from a copy of the given tablebase.
    pub fn grow_to(&self, seeds: usize, limits: Limits, done: &Counter) -> Result<()> {
        if seeds.min(self.own.max_seeds()) <= self.tablebase().seeds() {
            return Ok(());
        }
        if let Some(given) = &self.given {
            self.own.copy_from(given, limits)?;
        }
        self.own.grow_to(seeds, limits, done)
    }
}
