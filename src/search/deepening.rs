//! Iterative deepening, on one thread or on many.
//!
//! Every thread works on the iteration after the deepest that any has finished. The first to finish
//! it publishes its lines, and the others move on.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;

use super::pvs::{Abort, Line, MIN_ABDADA_DEPTH, Searcher, Shared};
use super::score::Score;
use super::{MAX_DEPTH, Mode, Search, TranspositionTable};
use crate::alphabeta::Abdada;
use crate::error::Halt;
use crate::runtime::{Counter, Limits, lock, run_on_threads};

/// Helper threads start after the first iteration that ends beyond this many nodes. Those take
/// about as long as starting a thread.
const SOLO_NODES: u64 = 512;

/// The deepest iteration of a search so far. A later call can go on from it.
#[derive(Clone, Default)]
pub struct Iteration {
    /// 0 until the first iteration has finished without being cut short.
    pub depth: u16,
    /// A line for each root move; none before the search has begun.
    pub(super) lines: Vec<Line>,
    /// The nodes of all iterations so far.
    nodes: u64,
}

impl Iteration {
    /// Among the first `count` root moves, the index of the best one that is not yet proven.
    pub fn best_unproven(&self, count: usize) -> Option<usize> {
        let unproven = (0..count).zip(&self.lines).filter(|(_, line)| !line.score.proven);
        unproven.max_by_key(|(_, line)| line.score.value).map(|(index, _)| index)
    }

    /// Takes the solver's result for the root move at this index, which is then searched no more.
    pub fn set_proven(&mut self, index: usize, value: i32, pits: Vec<usize>) {
        self.lines.resize(self.lines.len().max(index + 1), Line::default());
        self.lines[index] = Line { score: Score::proven(value), pits };
    }
}

/// The deepest iteration that the limits allow, going on `from` an earlier one. The first always
/// gives lines.
pub fn deepen(
    search: &Search,
    mut from: Iteration,
    table: &TranspositionTable,
    limits: Limits,
    nodes: &Counter,
) -> Result<Iteration, Halt> {
    // An analysis in steps changes to the engine's kept table at its second iteration.
    if from.depth <= 1 {
        table.new_search();
    }
    from.lines.resize(search.root_moves.len(), Line::default());
    let (mut shared, earlier_nodes) = (Shared::new(search, table, limits, from.depth), from.nodes);
    let deepest = Mutex::new(from);
    let work = |shared: &Shared, solo_nodes| {
        let mut searcher = Searcher::new(shared, earlier_nodes);
        let needs_helpers = iterate(&mut searcher, shared, solo_nodes, &deepest);
        nodes.add(searcher.nodes - earlier_nodes);
        lock(&deepest).nodes += searcher.nodes - earlier_nodes;
        needs_helpers
    };

    let may_use_helpers = limits.threads() > 1 && search.max_depth > MIN_ABDADA_DEPTH;
    let solo_nodes = if may_use_helpers { SOLO_NODES } else { u64::MAX };
    if work(&shared, solo_nodes) {
        shared.abdada = Some(Abdada::new());
        run_on_threads(limits, || _ = work(&shared, u64::MAX));
    }
    limits.check_cancelled()?;
    Ok(lock(&deepest).clone())
}

/// One thread's iterations, to the end of the search. It returns true, to ask for helpers, if it
/// passes `solo_nodes` before that.
fn iterate(
    searcher: &mut Searcher,
    shared: &Shared,
    solo_nodes: u64,
    deepest: &Mutex<Iteration>,
) -> bool {
    let Shared { search, limits, finished_depth, .. } = shared;
    loop {
        let depth = finished_depth.load(Relaxed) + 1;
        let is_out_of_time = searcher.was_cut_short || (depth > 1 && limits.check().is_err());
        if depth > search.max_depth || is_out_of_time {
            return false;
        } else if searcher.nodes >= solo_nodes {
            return true;
        }

        let mut lines = lock(deepest).lines.clone();
        let result = (search.root_moves.iter().zip(&mut lines))
            .filter(|(_, line)| !line.score.proven)
            .try_for_each(|(&root_move, line)| searcher.search_root(root_move, depth, line));

        let mut deepest = lock(deepest);
        let is_first_to_finish = depth > finished_depth.load(Relaxed);
        match result {
            Ok(()) if is_first_to_finish => {
                let is_proven = match search.root_moves[0] {
                    None => lines[0].score.proven,
                    Some(_) => lines.iter().all(|line| line.score.proven),
                };
                // After a proof no deeper iteration is needed, so every thread stops.
                finished_depth.store(if is_proven { MAX_DEPTH } else { depth }, Relaxed);
                deepest.depth = if searcher.was_cut_short { 0 } else { depth };
                deepest.lines = lines;
            }
            Ok(()) | Err(Abort::Overtaken) => {}
            Err(Abort::LimitReached) => {
                // A selective search uses an unfinished iteration, if that has found a new best
                // move.
                let has_new_best = lines[0].pits.first() != deepest.lines[0].pits.first();
                if is_first_to_finish && has_new_best && search.mode == Mode::Selective {
                    deepest.lines = lines;
                }
                return false;
            }
        }
    }
}
