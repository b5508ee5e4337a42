//! MTD(f)'s first guess, from the heuristic search. With a good one, two tests prove the value.
//!
//! Nobody knows beforehand how much a guess is worth. So the solver starts with the value network's
//! estimate, or else the lead, and pauses for a better guess each time that its nodes have grown by a
//! fixed factor. A guess only decides which tests are run, never the value or the line.

use crate::error::Result;
use crate::game::{Position, RepetitionHistory};
use crate::runtime::{Counter, Limits};
use crate::search::{Mode, Search, TranspositionTable};
use crate::tablebase::Tablebase;

/// The solver's nodes at its first pause.
const FIRST_PAUSE: u64 = 1 << 12;
/// The solver's nodes for an estimate that is good enough to put a root's moves in order.
pub const QUICK_LOOK: u64 = 1 << 14;
const PAUSE_FACTOR: u64 = 4;
const SOLVER_NODES_PER_SEARCH_NODE: u64 = 64;
/// The estimate hardly changes after this many nodes of search, which take about a second.
const MAX_NODES: u64 = 1 << 22;
const TABLE_BYTES_PER_NODE: u64 = 8;
const MAX_TABLE_BYTES_PER_THREAD: u64 = 1 << 19;

/// The solver's nodes at its next pause, after these `solver_nodes`.
pub fn next_pause(solver_nodes: u64) -> u64 {
    if solver_nodes >= MAX_NODES * SOLVER_NODES_PER_SEARCH_NODE {
        return u64::MAX;
    }
    (PAUSE_FACTOR * solver_nodes).max(FIRST_PAUSE)
}

/// The likely value of the mover at an unfinished `root`, after the move `pit` if one is given.
pub fn estimate(
    root: Position,
    pit: Option<usize>,
    solver_nodes: u64,
    tablebase: Option<&Tablebase>,
    limits: Limits,
) -> Result<i32> {
    let nodes = (solver_nodes / SOLVER_NODES_PER_SEARCH_NODE).min(MAX_NODES);
    let max_bytes = MAX_TABLE_BYTES_PER_THREAD * limits.threads() as u64;
    let table = TranspositionTable::new((TABLE_BYTES_PER_NODE * nodes).min(max_bytes) as usize)?;
    let (history, moves) = (RepetitionHistory::new(root), [pit]);
    let (mode, max_nodes) = (Mode::Selective, nodes / limits.threads() as u64);
    let search = Search { mode, max_nodes, tablebase, ..Search::new(root, &history, &moves) };
    Ok(search.run(&table, limits, &Counter::default())?[0].value)
}
