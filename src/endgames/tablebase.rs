//! Endgames that a user builds once, and may keep in a file.

use std::path::Path;

use super::file::{self, Draft};
use super::index::Index;
use super::{Endgames, bytes_to_build};
use crate::error::{Error, Result, refuse, size};
use crate::game::Position;
use crate::rules::Rules;
use crate::runtime::{Limits, Tally, usable_memory};

/// The positions of a tablebase of so many `seeds`.
pub fn positions(rules: Rules, seeds: usize) -> u64 {
    Index::new(rules).len_up_to(seeds)
}

/// Every position with up to `seeds` in play, in memory or in the file at an absolute `path`.
pub fn build(
    rules: Rules,
    seeds: usize,
    path: Option<&Path>,
    limits: Limits,
    done: &Tally,
) -> Result<Endgames> {
    limits.allow_long()?;
    let (needed, usable) = (bytes_to_build(rules, &Index::new(rules), seeds), usable_memory());
    let too_large =
        |why| Error::Memory(format!("seeds={seeds} needs {} of memory, {why}", size(needed)));
    if needed > usable {
        return Err(too_large(format!("and this process may use {}", size(usable))));
    }
    let endgames =
        Endgames::up_to(rules, seeds).map_err(|_| too_large("which the system refuses".into()))?;
    let Some(path) = path else {
        return endgames.grow_to(seeds, limits, done).map(|()| endgames);
    };
    let mut draft = Draft::begin(path, &endgames, limits)?;
    done.add(endgames.positions(endgames.seeds()));
    while endgames.seeds() < seeds {
        endgames.grow_to(endgames.seeds() + 1, limits, done)?;
        draft.add_level(limits)?;
    }
    draft.finish()?;
    drop(endgames);
    file::open(path, false, limits)
}

/// The tablebase in a file. If `verify`, all of it is read and checked first.
pub fn open(path: &Path, verify: bool, limits: Limits) -> Result<Endgames> {
    limits.allow_long()?;
    file::open(path, verify, limits)
}

/// Refuses rules for which the tablebase does not even give estimates.
pub fn check_serves(tablebase: &Endgames, rules: Rules) -> Result<()> {
    if !tablebase.rules().shares_endgames_with(rules) {
        refuse!("position is of {rules}, and this tablebase is for {}", tablebase.rules());
    }
    Ok(())
}

/// The mover's final margin, if the tablebase holds the position and is exact under its rules.
pub fn probe(tablebase: &Endgames, position: Position) -> Result<i32> {
    let (rules, board) = (position.rules(), position.board());
    check_serves(tablebase, rules)?;
    if !rules.has_exact_endgames() {
        refuse!(
            "a tablebase is exact for Oware only with cycle='split' and end_at_majority=False; for \
             {rules}, use search(). For the board's value under the tablebase's own rules, probe \
             Position(tablebase.rules, p.south, p.north, p.turn)"
        );
    } else if !tablebase.knows(board) {
        let (seeds, most) = (board.in_play(), tablebase.seeds());
        refuse!("position has {seeds} seeds in play, and this tablebase holds up to {most}");
    }
    Ok(tablebase.margin(board))
}
