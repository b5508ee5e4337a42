//! What an engine keeps between calls, for the last kind of game that it was asked about.

use std::sync::Arc;
use std::time::Duration;

use once_cell::race::OnceBox;

use super::exact::Solver;
use super::memory::Memory;
use super::shelf::Shelf;
use super::timed::Notes;
use crate::endgames::Endgames;
use crate::error::Result;
use crate::rules::Rules;
use crate::rules::kalah::Kalah;
use crate::runtime::{Held, Limits, Lock};

pub struct Tables {
    pub shelf: Shelf,
    /// The most seeds in play that a search has begun with. Play grows the endgames no further.
    pub goal: usize,
    memory: Memory,
    solver: Option<Solver>,
    /// Their scores hold under these very rules.
    notes: Option<(Rules, Arc<Notes>)>,
}

impl Tables {
    pub fn new(rules: Rules, memory: Memory, tablebase: Option<Arc<Endgames>>) -> Result<Self> {
        let shelf = Shelf::new(rules, memory.for_endgames(rules), tablebase)?;
        Ok(Self { shelf, goal: 0, memory, solver: None, notes: None })
    }

    pub fn solver(&mut self, kalah: Kalah) -> Result<&mut Solver> {
        Ok(match &mut self.solver {
            Some(solver) => solver,
            none => none.insert(Solver::new(
                kalah,
                self.shelf.clone(),
                self.memory.for_transpositions(),
            )?),
        })
    }

    /// The notes of earlier moves, unless they are too few for a search of this `time`.
    pub fn notes(&mut self, rules: Rules, time: Duration, limits: Limits) -> Result<Arc<Notes>> {
        let bytes = Notes::bytes_for_play(time).min(self.memory.for_notes());
        if let Some((_, notes)) =
            self.notes.as_ref().filter(|(of, notes)| *of == rules && 2 * notes.bytes() > bytes)
        {
            return Ok(Arc::clone(notes));
        }
        limits.allow_long()?;
        self.notes = None;
        Ok(Arc::clone(&self.notes.insert((rules, Arc::new(Notes::new(bytes)?))).1))
    }
}

/// Where threads take turns with the tables.
#[derive(Default)]
pub struct Seat {
    tables: Lock<Option<Tables>>,
    /// What a forked child uses instead, if the tables were in use at the fork.
    spare: OnceBox<Seat>,
}

impl Seat {
    pub fn take(&self, limits: Limits) -> Result<Held<'_, Option<Tables>>> {
        match self.tables.hold(|| limits.check().and(limits.allow_long()))? {
            Some(held) => Ok(held),
            None => self.spare.get_or_init(Box::default).take(limits),
        }
    }
}
