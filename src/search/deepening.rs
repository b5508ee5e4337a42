//! Iterative deepening, on one thread or on many.
//!
//! Every thread works on the iteration after the deepest that any has finished. The first to finish
//! it publishes its lines, and the others move on.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;

use super::pvs::{Abort, Line, MIN_ABDADA_DEPTH, Searcher, Shared};
use super::score::Score;
use super::{MAX_DEPTH, Mode, RootMove, Search, TranspositionTable};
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
    /// A line for each root move that has been searched or solved.
    pub(super) lines: BTreeMap<RootMove, Line>,
    /// The nodes of all iterations so far.
    nodes: u64,
}

impl Iteration {
    /// Each of the root `moves` that has a line but no proof, with its estimate. The best come first.
    pub fn unproven(&self, moves: &[RootMove]) -> Vec<(RootMove, i32)> {
        let mut lines = Vec::from_iter(self.lines.iter());
        lines.retain(|(of, line)| moves.contains(of) && !line.score.proven);
        lines.sort_by_key(|(_, line)| line.score.value);
        lines.iter().rev().map(|&(&of, line)| (of, line.score.seeds().round() as i32)).collect()
    }

    /// Takes the solver's result for a root move, which is then searched no more.
    pub fn set_proven(&mut self, root_move: RootMove, value: i32, pits: Vec<usize>) {
        self.lines.insert(root_move, Line { score: Score::proven(value), pits });
    }
}

/// The deepest iteration that the limits allow, going on `from` an earlier one. The first always
/// gives lines.
pub fn deepen(
    search: &Search,
    from: Iteration,
    table: &TranspositionTable,
    limits: Limits,
    nodes: &Counter,
) -> Result<Iteration, Halt> {
    // An analysis in steps changes to the engine's kept table at its second iteration.
    if from.depth <= 1 {
        table.new_search();
    }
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
        let result = search.root_moves.iter().try_for_each(|&root_move| {
            let line = lines.entry(root_move).or_default();
            if line.score.proven { Ok(()) } else { searcher.search_root(root_move, depth, line) }
        });

        let mut deepest = lock(deepest);
        let is_first_to_finish = depth > finished_depth.load(Relaxed);
        match result {
            Ok(()) if is_first_to_finish => {
                let is_proven = match search.root_moves[0] {
                    None => lines[&None].score.proven,
                    Some(_) => lines.values().all(|line| line.score.proven),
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
                if is_first_to_finish
                    && search.mode == Mode::Selective
                    && let Some((old, new)) = deepest.lines.get_mut(&None).zip(lines.remove(&None))
                    && new.pits.first() != old.pits.first()
                {
                    *old = new;
                }
                return false;
            }
        }
    }
}
