//! The timed search, for both games: iterative deepening over principal-variation search.
//!
//! A value is the final margin of the side to move, in [`UNIT`]s. Depth counts turns, so a replay
//! is free. Nothing is pruned unsoundly, and a note is used only where it is true of the depth asked
//! for, so the value at a depth is that of plain minimax, whatever the threads do.

mod estimate;
mod notes;

mod searcher;

use std::sync::atomic::{AtomicU16, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};

use estimate::UNIT;
pub use notes::Notes;
use notes::Score;
use searcher::{GiveUp, SHARED_DEPTH, Searcher, Shared};

use super::busy::Busy;
use super::{Analysis, MAX_DEPTH, Progress};
use crate::error::{Halt, Result};
use crate::game::{Position, Trail};
use crate::runtime::{Limits, fan_out};

/// A finished iteration.
#[derive(Default)]
struct Iteration {
    depth: u16,
    score: Score,
    line: Vec<usize>,
}

/// The deepest iteration that the limits allow. The first, of one turn, always gives a move.
pub fn deepen(
    root: Position,
    trail: &Trail,
    most: u16,
    notes: &Notes,
    limits: Limits,
) -> Result<Analysis> {
    let threads = if most > SHARED_DEPTH { limits.threads() } else { 1 };
    let busy = (threads > 1).then(Busy::new);
    let shared = Shared { notes, limits, busy, finished: AtomicU16::new(0) };
    let (best, progress) = (Mutex::new(Iteration::default()), Progress::default());
    let halted = OnceLock::new();
    fan_out(threads, || {
        let mut searcher = Searcher::new(&shared, trail.clone());
        loop {
            let depth = shared.finished.load(Relaxed) + 1;
            if depth > most || (depth > 1 && limits.check().is_err()) {
                break;
            }
            let (score, line) = match searcher.iterate(root, depth) {
                Ok(found) => found,
                Err(GiveUp::Overtaken) => continue,
                Err(GiveUp::Halted(halt)) => {
                    halted.get_or_init(|| halt);
                    break;
                }
            };
            let mut best = best.lock().unwrap_or_else(PoisonError::into_inner);
            if depth > shared.finished.load(Relaxed) {
                *best = Iteration {
                    depth: if searcher.was_cut_short { 0 } else { depth },
                    score,
                    line,
                };
                shared.finished.store(if score.proven { MAX_DEPTH } else { depth }, Relaxed);
            }
        }
        progress.count(searcher.nodes);
    });
    if let Some(halt @ (Halt::Asked | Halt::NotBrief)) = halted.into_inner() {
        return Err(halt.into());
    }
    let Iteration { depth, score, line } =
        best.into_inner().unwrap_or_else(PoisonError::into_inner);
    let value = (f64::from(score.value) / f64::from(UNIT)).round_ties_even() as i32;
    Ok(Analysis { value, exact: score.proven, line, depth: depth.into(), nodes: progress.nodes() })
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, Instant};

    use super::estimate::estimate;
    use super::*;
    use crate::game::{Game, Side};
    use crate::notation::{fen, variant};
    use crate::rules::Rules;
    use crate::runtime::Stop;

    fn minimax(game: &mut Game, depth: u16) -> i32 {
        if game.ending().is_some() || depth == 0 {
            return estimate(game.position());
        }
        let values = game.position().legal().map(|pit| {
            let replay = game.push(pit as u64).unwrap().replay;
            let value = if replay { minimax(game, depth) } else { -minimax(game, depth - 1) };
            game.pop();
            value
        });
        values.max().unwrap()
    }

    #[test]
    fn a_first_turn_of_many_relays_is_cut_short_and_still_gives_a_line() {
        let rules = variant::read("Kalah pits=7 capture=none relay=true", None).unwrap();
        let start = fen::read("35-37-6-25-5-31-8-9-19-11-10-0-42-17-0-0-S", rules).unwrap();
        let (stop, notes) = (Stop::default(), Notes::new(0, None, 0).unwrap());
        let long_ago = Instant::now() - Duration::from_secs(1);
        let limits = Limits::until_stopped(&stop).with_deadline(Some(long_ago));
        let found = deepen(start, &Trail::default(), MAX_DEPTH, &notes, limits).unwrap();
        assert!(found.depth == 0 && !found.exact && found.nodes < 1000 && !found.line.is_empty());
        let mut game = Game::new(start);
        assert!(found.line.iter().all(|&pit| game.push(pit as u64).is_ok()));
    }

    /// The tests in Python see only whole seeds, and take the first turn's value on trust.
    #[test]
    fn a_depth_gives_plain_minimax_over_the_estimate() {
        let stop = Stop::default();
        for (rules, depth) in Rules::samples(2).flat_map(|rules| [(rules, 1), (rules, 3)]) {
            let mut game = Game::new(Position::start(rules, Side::South));
            let (notes, limits) = (Notes::new(0, None, 0).unwrap(), Limits::until_stopped(&stop));
            let shared = Shared { notes: &notes, limits, busy: None, finished: AtomicU16::new(0) };
            let found = Searcher::new(&shared, game.trail()).iterate(game.position(), depth);
            assert_eq!(found.ok().unwrap().0.value, minimax(&mut game, depth), "{rules}");
        }
    }
}
