//! The timed search, for both games: iterative deepening over principal-variation search.
//!
//! A value is the final margin of the side to move, in [`UNIT`]s. Depth counts turns, so a replay
//! is free. Nothing is pruned unsoundly, and a note is used only where it is true of the depth asked
//! for, so the value at a depth is that of plain minimax, whatever the threads do.

mod estimate;
mod notes;

mod searcher;

use std::sync::atomic::{AtomicU16, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use estimate::UNIT;
pub use notes::Notes;
use notes::Score;
use searcher::{SHARED_DEPTH, Searcher, Shared};

use super::busy::Busy;
use super::{Analysis, MAX_DEPTH, Progress};
use crate::game::{Position, Trail};
use crate::runtime::{Limits, fan_out};

/// A finished iteration.
#[derive(Default)]
struct Iteration {
    depth: u16,
    score: Score,
    line: Vec<usize>,
}

/// The deepest iteration that the limits allow. The first, of one turn, is never stopped.
pub fn deepen(root: Position, trail: &Trail, most: u16, notes: &Notes, limits: Limits) -> Analysis {
    let threads = if most > SHARED_DEPTH { limits.threads } else { 1 };
    let busy = (threads > 1).then(Busy::new);
    let shared = Shared { notes, limits, busy, finished: AtomicU16::new(0) };
    let (best, progress) = (Mutex::new(Iteration::default()), Progress::default());
    fan_out(threads, || {
        let mut searcher = Searcher::new(&shared, trail.clone());
        loop {
            let depth = shared.finished.load(Relaxed) + 1;
            if depth > most || (depth > 1 && limits.check().is_err()) {
                break;
            }
            let Some((score, line)) = searcher.iterate(root, depth) else { continue };
            let mut best = best.lock().unwrap_or_else(PoisonError::into_inner);
            if depth > best.depth && !best.score.proven {
                *best = Iteration { depth, score, line };
                shared.finished.store(if score.proven { MAX_DEPTH } else { depth }, Relaxed);
            }
        }
        progress.count(searcher.nodes);
    });
    let Iteration { depth, score, line } =
        best.into_inner().unwrap_or_else(PoisonError::into_inner);
    let value = (f64::from(score.value) / f64::from(UNIT)).round_ties_even() as i32;
    Analysis { value, exact: score.proven, line, depth: depth.into(), nodes: progress.nodes() }
}
