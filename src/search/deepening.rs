//! Iterative deepening, on one thread or on many.
//!
//! Every thread works on the iteration after the deepest that any has finished. The first to finish
//! it publishes its lines, and the others move on.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;

use super::pvs::{Abort, Line, MIN_ABDADA_DEPTH, Searcher, Shared};
use super::{MAX_DEPTH, Mode, Search};
use crate::alphabeta::Abdada;
use crate::error::Halt;
use crate::runtime::{Counter, Limits, lock, run_on_threads};

/// Helper threads start after this many nodes, which take about as long as starting a thread.
const SOLO_NODES: u64 = 512;

/// A line for each root move.
#[derive(Clone)]
pub struct Iteration {
    /// 0 if even the first iteration was cut short.
    pub depth: u16,
    pub lines: Vec<Line>,
}

/// The deepest iteration that the limits allow. The first one always gives lines.
pub fn deepen(search: &Search, limits: Limits, nodes: &Counter) -> Result<Iteration, Halt> {
    search.table.new_search();
    let lines = vec![Line::default(); search.root_moves.len()];
    let deepest = Mutex::new(Iteration { depth: 0, lines });
    let work = |shared: &Shared, node_limit| {
        let mut searcher = Searcher::new(shared);
        let is_done = iterate(&mut searcher, shared, node_limit, &deepest);
        nodes.add(searcher.nodes);
        is_done
    };

    let mut shared = Shared::new(search, limits);
    let may_use_helpers = limits.threads() > 1 && search.max_depth > MIN_ABDADA_DEPTH;
    if !work(&shared, if may_use_helpers { SOLO_NODES } else { u64::MAX }) {
        shared.abdada = Some(Abdada::new());
        run_on_threads(limits, || _ = work(&shared, u64::MAX));
    }
    limits.check_cancelled()?;
    Ok(lock(&deepest).clone())
}

/// One thread's iterations. It returns true when the search is over, or false if it has stopped
/// between two iterations because it has passed the `node_limit`.
fn iterate(
    searcher: &mut Searcher,
    shared: &Shared,
    node_limit: u64,
    deepest: &Mutex<Iteration>,
) -> bool {
    let Shared { search, limits, finished_depth, .. } = shared;
    loop {
        let depth = finished_depth.load(Relaxed) + 1;
        let is_out_of_time = searcher.was_cut_short || (depth > 1 && limits.check().is_err());
        if depth > search.max_depth || is_out_of_time {
            return true;
        } else if searcher.nodes >= node_limit {
            return false;
        }

        let mut lines = lock(deepest).lines.clone();
        let result = (search.root_moves.iter().zip(&mut lines))
            .filter(|(_, line)| !line.score.proven)
            .try_for_each(|(&pit, line)| searcher.search_root(pit, depth, line));

        let mut deepest = lock(deepest);
        let is_first_to_finish = depth > finished_depth.load(Relaxed);
        match result {
            Ok(()) if is_first_to_finish => {
                let is_proven = match search.root_moves[0] {
                    None => lines[0].score.proven,
                    Some(_) => lines.iter().all(|line| line.score.proven),
                };
                finished_depth.store(if is_proven { MAX_DEPTH } else { depth }, Relaxed);
                let depth = if searcher.was_cut_short { 0 } else { depth };
                *deepest = Iteration { depth, lines };
            }
            Ok(()) | Err(Abort::Overtaken) => {}
            Err(Abort::LimitReached) => {
                // An unfinished iteration still counts if a new move has beaten the last best one.
                let has_new_best = lines[0].pits.first() != deepest.lines[0].pits.first();
                if is_first_to_finish && has_new_best && search.mode == Mode::Selective {
                    deepest.lines = lines;
                }
                return true;
            }
        }
    }
}
