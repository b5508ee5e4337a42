//! The endgames that an engine can use for one kind of game.

use std::sync::Arc;

use crate::endgames::Endgames;
use crate::error::Result;
use crate::rules::Rules;
use crate::runtime::{Limits, Tally};

/// Those that it grows itself, and any tablebase that it was given.
#[derive(Clone)]
pub struct Shelf {
    own: Arc<Endgames>,
    given: Option<Arc<Endgames>>,
}

impl Shelf {
    /// Its own endgames stay within `bytes`.
    pub fn new(rules: Rules, bytes: usize, given: Option<Arc<Endgames>>) -> Result<Self> {
        Ok(Self { own: Arc::new(Endgames::within(rules, bytes)?), given })
    }

    pub fn serves(&self, rules: Rules) -> bool {
        self.own.rules().shares_endgames_with(rules)
    }

    /// The endgames with the most seeds.
    pub fn best(&self) -> &Arc<Endgames> {
        self.given.as_ref().filter(|given| given.seeds() >= self.own.seeds()).unwrap_or(&self.own)
    }

    /// The most seeds that it has, or can grow to.
    pub fn most_seeds(&self) -> usize {
        self.own.most_seeds().max(self.best().seeds())
    }

    /// The positions that it would have to build to reach so many `seeds`, if it can.
    pub fn cost(&self, seeds: usize) -> Option<u64> {
        let known = self.own.positions(self.best().seeds());
        (seeds <= self.most_seeds()).then(|| self.own.positions(seeds).saturating_sub(known))
    }

    /// Grows towards so many `seeds`, unless that would add nothing to the tablebase.
    pub fn grow_to(&self, seeds: usize, limits: Limits, done: &Tally) -> Result<()> {
        if seeds.min(self.own.most_seeds()) <= self.best().seeds() {
            return Ok(());
        }
        if let Some(given) = &self.given {
            self.own.adopt(given, limits)?;
        }
        self.own.grow_to(seeds, limits, done)
    }
}
