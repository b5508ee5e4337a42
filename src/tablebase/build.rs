//! Builds a whole tablebase for a user, in memory or in a file.

use super::file::{self, PartialFile};
use super::index::Index;
use super::{Tablebase, bytes_to_build};
use crate::error::{Error, Result, size};
use crate::rules::Rules;
use crate::runtime::{Counter, Limits, UserPath, usable_memory};

/// The number of positions with up to `seeds` in play.
pub fn positions(rules: Rules, seeds: usize) -> u64 {
    Index::new(rules).len_up_to(seeds)
}

/// Every position with up to `seeds` in play, in memory or in the file at `path`, which is no link.
pub fn build(
    rules: Rules,
    seeds: usize,
    path: Option<&UserPath>,
    limits: Limits,
    done: &Counter,
) -> Result<Tablebase> {
    let (needed, usable) = (bytes_to_build(rules, &Index::new(rules), seeds), usable_memory());
    let too_large =
        |why| Error::Memory(format!("seeds={seeds} needs {} of memory, {why}", size(needed)));
    if needed > usable {
        return Err(too_large(format!("and this process may use {}", size(usable))));
    }
    let tablebase = Tablebase::up_to(rules, seeds)
        .map_err(|_| too_large("and the system refuses that much".into()))?;
    let Some(path) = path else {
        return tablebase.grow_to(seeds, limits, done).map(|()| tablebase);
    };
    let mut partial = PartialFile::begin(path, &tablebase, limits)?;
    done.add(tablebase.positions(tablebase.seeds()));
    while tablebase.seeds() < seeds {
        tablebase.grow_to(tablebase.seeds() + 1, limits, done)?;
        partial.add_level(limits)?;
    }
    partial.finish()?;
    drop(tablebase);
    file::open(path, false, limits)
}
