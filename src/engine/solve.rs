//! The engine's exact answers: Kalah by proofs, and Oware from its endgames.

use std::fmt::Display;

use super::exact::{Solver, questions};
use super::memory::Memory;
use super::shelf::Shelf;
use super::{Analysis, Bounds, Clock, Engine, Progress};
use crate::endgames::{Endgames, MAX_IN_PLAY};
use crate::error::{Error, Halt, Result, refuse};
use crate::game::{Position, Trail};
use crate::rules::{Moves, Rules};
use crate::runtime::{Limits, usable_memory};

/// What can value the positions of one call exactly.
enum Oracle<'a> {
    Proofs(&'a mut Solver),
    /// They know the root.
    Endgames(&'a Endgames),
}

impl Oracle<'_> {
    /// The mover's final margin, after the move `pit` if one is given.
    fn margin(
        &mut self,
        root: Position,
        pit: Option<usize>,
        limits: Limits,
        progress: &Progress,
    ) -> Result<i32> {
        match self {
            Self::Proofs(solver) => questions::margin(root, pit, progress, |claim| {
                solver.bound(claim, limits, progress)
            }),
            Self::Endgames(endgames) => {
                let after = pit.map(|pit| endgames.margin_after(root, pit));
                let margin = after.unwrap_or_else(|| endgames.margin(root.board()));
                progress.report(Bounds { pit, lower: margin, upper: margin });
                Ok(margin)
            }
        }
    }

    /// The same, with perfect play to the end of a new game.
    fn analysis(
        &mut self,
        root: Position,
        pit: Option<usize>,
        limits: Limits,
        progress: &Progress,
    ) -> Result<Analysis> {
        let value = self.margin(root, pit, limits, progress)?;
        let next = pit.map_or(root, |pit| root.advance_unchecked(pit).position);
        let rest = match self {
            Self::Proofs(solver) => {
                let margin = if next.turn() == root.turn() { value } else { -value };
                questions::line(next, margin, |claim| solver.bound(claim, limits, progress))?
            }
            Self::Endgames(endgames) => endgames.line(next, Trail::new(next)),
        };
        Ok(Analysis::proven(value, pit.into_iter().chain(rest).collect(), progress))
    }
}

impl Engine {
    /// The exact value of a position, and perfect play to the end.
    pub fn solve(
        &self,
        position: Position,
        clock: Clock,
        limits: Limits,
        progress: &Progress,
    ) -> Result<Analysis> {
        let limits = self.limits(limits, clock);
        let solved = self.with_oracle(position, limits, progress, |mut oracle| {
            oracle.analysis(position, None, limits, progress)
        });
        solved.map_err(|error| explain(error, clock, progress.bounds().as_slice()))
    }

    /// The exact value of each legal move.
    pub fn move_values(
        &self,
        position: Position,
        clock: Clock,
        limits: Limits,
        progress: &Progress,
    ) -> Result<Vec<(usize, i32)>> {
        let (limits, mut proven) = (self.limits(limits, clock), Vec::new());
        let values = self.with_oracle(position, limits, progress, |mut oracle| {
            let value = |pit| {
                let value = oracle.margin(position, Some(pit), limits, progress);
                proven.extend(progress.bounds());
                Ok((pit, value?))
            };
            position.legal().map(value).collect()
        });
        if proven.is_empty() {
            proven.extend(progress.bounds());
        }
        values.map_err(|error| explain(error, clock, &proven))
    }

    /// An exact analysis of each of these first `moves`; `None` stands for the best one.
    pub(super) fn solve_each(
        &self,
        position: Position,
        moves: &[Option<usize>],
        limits: Limits,
        progress: &Progress,
    ) -> Result<Vec<Analysis>> {
        self.with_oracle(position, limits, progress, |mut oracle| {
            moves.iter().map(|&pit| oracle.analysis(position, pit, limits, progress)).collect()
        })
    }

    fn with_oracle<T>(
        &self,
        position: Position,
        limits: Limits,
        progress: &Progress,
        work: impl FnOnce(Oracle) -> Result<T>,
    ) -> Result<T> {
        let (rules, board) = (position.rules(), position.board());
        check_exact(rules, "use search()")?;
        self.with_tables(rules, limits, |tables| match rules.moves() {
            Moves::Kalah(kalah) => work(Oracle::Proofs(tables.solver(kalah)?)),
            Moves::Oware(_) => {
                let (lead, seeds) = (board.lead(), board.in_play());
                check_reach(&tables.shelf, "position", seeds.into(), "use search()", limits)?;
                let (lower, upper) = (lead - i32::from(seeds), lead + i32::from(seeds));
                progress.report(Bounds { pit: None, lower, upper });
                tables.shelf.grow_to(seeds.into(), limits, progress.tally())?;
                work(Oracle::Endgames(tables.shelf.best()))
            }
        })
    }
}

/// Refuses rules that cannot be solved, and names a `remedy`.
pub(super) fn check_exact(rules: Rules, remedy: &str) -> Result<()> {
    if !rules.has_exact_endgames() {
        refuse!(
            "Oware can be solved exactly only with cycle='split' and end_at_majority=False; \
             for {rules}, {remedy}"
        );
    }
    Ok(())
}

/// Refuses a `subject` of more `seeds` than the endgames can hold, and says what would work besides
/// a `remedy`.
pub(super) fn check_reach(
    shelf: &Shelf,
    subject: impl Display,
    seeds: usize,
    remedy: &str,
    limits: Limits,
) -> Result<()> {
    let most = shelf.most_seeds();
    if seeds <= most {
        return Ok(());
    }
    limits.allow_long()?;
    let (mut remedy, endgames) = (remedy.to_owned(), shelf.best());
    if seeds <= MAX_IN_PLAY
        && let bytes = endgames.bytes_to_build(seeds)
        && bytes <= usable_memory()
    {
        let megabytes = Memory::megabytes_for_endgames(endgames.rules(), bytes);
        remedy += &format!(", or memory_mb={megabytes}, or a Tablebase of {seeds} seeds");
    }
    refuse!(
        "{subject} has {seeds} seeds in play, and this engine solves Oware with up to {most}: {remedy}"
    )
}

/// Words the end of the time, with what was `proven` by then. Any other error stays as it is.
fn explain(error: Error, clock: Clock, proven: &[Bounds]) -> Error {
    let (Error::Halted(Halt::TimeUp), Some(time)) = (&error, clock.allowed) else { return error };
    let known = match proven {
        [] => "another thread was using the engine".to_owned(),
        [whole @ Bounds { pit: None, lower, upper }] if lower == upper => {
            format!("{whole}, but its line is not yet proven")
        }
        _ => proven.iter().map(Bounds::to_string).collect::<Vec<_>>().join("; "),
    };
    Error::Timeout(format!("no exact answer within seconds={}: {known}", time.as_secs_f64()))
}
