//! The engine's search: what it prepares in its time, and what it then leaves to the timed search.

use std::cmp::Reverse;
use std::sync::Arc;
use std::time::Duration;

use super::timed::{self, ForcedWins, Notes, Search, Style};
use super::{Analysis, Clock, Engine, MAX_DEPTH, Progress};
use crate::endgames::Endgames;
use crate::error::{Error, Halt, Result};
use crate::game::{Position, Trail};
use crate::runtime::{Limits, Tally};

/// The most bytes of notes that brief work clears.
const BRIEF_NOTE_BYTES: usize = 64 << 10;
/// The share of the time in which Kalah's solver may finish. It reaches the end of a game far
/// sooner than deepening does, and grows the endgames on its way.
const SOLVER_SHARE: f64 = 1.0 / 3.0;
/// The share in which Oware's endgames grow.
const USUAL_GROWTH_SHARE: f64 = 0.2;
/// The same, if they can reach a position that was asked about within [`SOON`] such moves.
const URGENT_GROWTH_SHARE: f64 = 0.75;
const SOON: f64 = 200.0;
/// About what a thread builds of them in a second.
const POSITIONS_PER_SECOND: f64 = 3e6;

/// What a search is asked.
pub struct Question {
    /// The position to search.
    pub position: Position,
    /// The history, which ends at the position.
    pub trail: Trail,
    /// Its time, which may be endless only with a `depth`.
    pub clock: Clock,
    /// The most turns to look ahead. If it is given, no earlier call affects the answer.
    pub depth: Option<u16>,
    /// About the most nodes for each thread. Unlike time, they run out alike on every machine.
    pub most_nodes: u64,
}

/// What a search starts from.
struct Kit {
    notes: Arc<Notes>,
    endgames: Option<Arc<Endgames>>,
}

impl Engine {
    /// The best move that it finds.
    pub fn search(&self, question: &Question, limits: Limits) -> Result<Analysis> {
        if question.position.is_over() {
            let value = question.position.board().lead();
            return Ok(Analysis { value, exact: true, line: Vec::new(), depth: 0, nodes: 0 });
        }
        Ok(self.search_each(question, &[None], limits)?.swap_remove(0))
    }

    /// An analysis of each legal move, best first.
    pub fn search_moves(&self, question: &Question, limits: Limits) -> Result<Vec<Analysis>> {
        let moves: Vec<_> = question.position.legal().map(Some).collect();
        if moves.is_empty() { Ok(Vec::new()) } else { self.search_each(question, &moves, limits) }
    }

    /// An analysis of each of these first `moves`, best first; `None` stands for the best one.
    fn search_each(
        &self,
        question: &Question,
        moves: &[Option<usize>],
        limits: Limits,
    ) -> Result<Vec<Analysis>> {
        let (&Question { position, ref trail, clock, depth, most_nodes }, progress) =
            (question, Progress::default());
        let mut solved = None;
        if depth.is_none() && !position.rules().is_oware() {
            let limits = self.limits(limits, clock.first_part(SOLVER_SHARE));
            solved = if_possible(self.solve_each(position, moves, limits, &progress))?;
        }
        let mut found = if let Some(mut solved) = solved {
            solved.sort_by_key(|analysis| Reverse(analysis.value));
            solved
        } else {
            let Kit { notes, endgames } = self.kit(question, limits)?;
            let style = if depth.is_some() { Style::Full } else { Style::Selective };
            let (endgames, limits) = (endgames.as_deref(), self.limits(limits, clock));
            let (depth, notes) = (depth.unwrap_or(MAX_DEPTH), &*notes);
            let wins = ForcedWins::find(position, trail, endgames, depth);
            let search =
                Search { root: position, trail, moves, style, wins, most_nodes, notes, endgames };
            timed::deepen(&search, depth, limits, &progress)?
        };
        found.iter_mut().for_each(|analysis| analysis.nodes = progress.nodes());
        Ok(found)
    }

    /// The engine's own tables for play. A fixed depth starts afresh, and so do the notes of a
    /// search that cannot have the tables in time.
    fn kit(&self, question: &Question, limits: Limits) -> Result<Kit> {
        let Question { position, clock, depth, .. } = *question;
        let (rules, time) = (position.rules(), clock.allowed.unwrap_or(Duration::MAX));
        let mut endgames = self.tablebase_for(rules);
        if depth.is_none() {
            if let Some(kept) = if_possible(self.kept_kit(position, clock, limits))? {
                return Ok(kept);
            }
            let shelf =
                self.with_loan(|loan| loan.clone()).flatten().filter(|shelf| shelf.serves(rules));
            endgames = shelf.map(|shelf| Arc::clone(shelf.best())).or(endgames);
        }
        let room = if limits.is_brief() { BRIEF_NOTE_BYTES } else { usize::MAX };
        let wanted = Notes::bytes_for_one_search(time, depth.unwrap_or(MAX_DEPTH));
        let notes = Notes::new(wanted.min(room).min(self.memory.for_notes()))?;
        Ok(Kit { notes: Arc::new(notes), endgames })
    }

    fn kept_kit(&self, position: Position, clock: Clock, limits: Limits) -> Result<Kit> {
        let (rules, seeds) = (position.rules(), position.board().in_play().into());
        let time = clock.allowed.unwrap_or(Duration::MAX);
        let part = |share| self.limits(limits, clock.first_part(share));
        self.with_tables(rules, part(USUAL_GROWTH_SHARE), |tables| {
            let notes = tables.notes(rules, time, limits)?;
            if rules.is_oware() {
                // A game soon has fewer seeds, but the next one will pass the same way.
                tables.goal = tables.goal.max(seeds);
                let soon = 1..=(SOON * POSITIONS_PER_SECOND * time.as_secs_f64()) as u64;
                let is_near =
                    |seeds| tables.shelf.cost(seeds).is_some_and(|cost| soon.contains(&cost));
                let is_urgent = is_near(seeds) || is_near(tables.goal);
                let share = if is_urgent { URGENT_GROWTH_SHARE } else { USUAL_GROWTH_SHARE };
                if_possible(tables.shelf.grow_to(tables.goal, part(share), &Tally::default()))?;
            }
            Ok(Kit { notes, endgames: Some(Arc::clone(tables.shelf.best())) })
        })
    }
}

/// `None` for want of time or memory, which a search can do without.
fn if_possible<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Error::Halted(Halt::TimeUp) | Error::Memory(_)) => Ok(None),
        result => result.map(Some),
    }
}
