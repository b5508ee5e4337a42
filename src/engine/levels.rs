//! How `Bot` plays at levels 0 to 7, on one board or on many. Level 8 is the timed search itself.
//!
//! A weak level errs as people do, by not looking far enough. It plays the best move that it has
//! seen, and draws lots among equal ones.

use std::sync::atomic::{AtomicI8, Ordering::Relaxed};

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::{Clock, Engine, SearchRequest};
use crate::board::{MAX_PITS, Pits};
use crate::error::{Error, Result};
use crate::game::{Position, RepetitionHistory};
use crate::runtime::{Limits, collect, cores, parallel_for};

/// The highest level that is stated here.
pub const MAX_LEVEL: usize = 7;
/// The most random numbers that one choice takes: for its depth, for each pit, and for the lots.
pub const MAX_DRAWS: usize = MAX_PITS + 2;

/// Turns of many relays branch so widely that a depth alone would not bound the time.
const MAX_NODES: u64 = 300_000;
/// A thread takes this many boards at a time. Each chunk has its own generator, so the moves do not
/// depend on the threads.
const CHUNK: usize = 256;
/// Fewer boards are not worth a second thread.
const MIN_BOARDS_FOR_THREADS: usize = 2048;

/// How far a level looks ahead.
#[derive(Clone, Copy)]
struct Settings {
    /// The search depths, in turns. Each move draws one. At 0 it only counts what a move gains.
    depths: &'static [u16],
    /// At depth 0, the chance that it notices each move's gain.
    notice_chance: f64,
}

const fn noticing(notice_chance: f64) -> Settings {
    Settings { depths: &[0], notice_chance }
}

const fn searching(depths: &'static [u16]) -> Settings {
    Settings { depths, notice_chance: 1.0 }
}

/// Kalah's depths are lower than Oware's: its turns are often several moves, and a depth of 3
/// already keeps South's win from the start.
const KALAH: [Settings; MAX_LEVEL + 1] = [
    noticing(0.0),
    noticing(0.12),
    noticing(0.3),
    noticing(0.55),
    noticing(1.0),
    searching(&[0, 0, 0, 1, 1]),
    searching(&[0, 1, 1, 1, 1]),
    searching(&[1, 1, 2]),
];

const OWARE: [Settings; MAX_LEVEL + 1] = [
    noticing(0.0),
    noticing(0.12),
    noticing(0.42),
    noticing(1.0),
    searching(&[0, 0, 1]),
    searching(&[0, 1, 1, 1]),
    searching(&[1, 1, 3]),
    searching(&[3, 5, 7]),
];

impl Engine {
    /// A level's move in an unfinished position. `draw` gives random numbers from 0 up to 1.
    ///
    /// On an engine with one thread, the same numbers always give the same move.
    pub fn choose(
        &self,
        level: usize,
        position: Position,
        history: impl FnOnce() -> RepetitionHistory,
        mut draw: impl FnMut() -> f64,
        limits: Limits,
    ) -> Result<usize> {
        let index = |len: usize, number: f64| ((number * len as f64) as usize).min(len - 1);
        let settings = if position.rules().is_oware() { OWARE[level] } else { KALAH[level] };
        let mut best = match settings.depths[index(settings.depths.len(), draw())] {
            0 => best_by_gain(position, || draw() < settings.notice_chance),
            depth => self.best_by_search(position, history(), depth, limits)?,
        };
        best.nth(index(best.len(), draw())).ok_or(Error::Fault("a level found no move"))
    }

    /// A level's move in each position, or -1 in a finished one.
    pub fn choose_batch(
        &self,
        level: usize,
        positions: &[Position],
        seed: u64,
        limits: Limits,
    ) -> Result<Vec<i8>> {
        let pits = collect(positions.iter().map(|_| AtomicI8::new(-1)))?;
        let choose_chunk = |chunk: u64| {
            let mut random = Xoshiro256PlusPlus::seed_from_u64(seed.wrapping_add(chunk));
            let mut draw = || (random.next_u64() >> 11) as f64 / (1u64 << 53) as f64;
            let first = chunk as usize * CHUNK;
            for (&position, pit) in positions[first..].iter().zip(&pits[first..]).take(CHUNK) {
                if !position.is_over() {
                    let history = || RepetitionHistory::new(position);
                    pit.store(
                        self.choose(level, position, history, &mut draw, limits)? as i8,
                        Relaxed,
                    );
                }
            }
            Ok(())
        };
        let threads = if positions.len() < MIN_BOARDS_FOR_THREADS { 1 } else { cores() };
        let chunks = positions.len().div_ceil(CHUNK) as u64;
        parallel_for(chunks, limits.with_threads(threads), choose_chunk)?;
        Ok(pits.into_iter().map(AtomicI8::into_inner).collect())
    }

    /// The moves that a search rates as highly as its first. A proven value may come before a
    /// higher estimate.
    fn best_by_search(
        &self,
        position: Position,
        history: RepetitionHistory,
        depth: u16,
        limits: Limits,
    ) -> Result<Pits> {
        let (clock, depth) = (Clock::start(None), Some(depth));
        let request = SearchRequest { position, history, clock, depth, max_nodes: MAX_NODES };
        let found = self.search_moves(&request, limits)?;
        let best = (found[0].value, found[0].exact);
        let as_good = found.iter().filter(|each| (each.value, each.exact) == best);
        Ok(as_good.map(|each| each.line[0]).fold(Pits::default(), Pits::with))
    }
}

/// The moves that seem to gain the most: the seeds that they store, and one more for a replay. A
/// move that the level fails to `notice` seems to gain nothing.
fn best_by_gain(position: Position, mut notice: impl FnMut() -> bool) -> Pits {
    let mut gains = [0; MAX_PITS];
    for pit in position.legal().filter(|_| notice()) {
        let next = position.advance_unchecked(pit);
        let stored = next.position.row(position.turn()).store() - position.board().own.store();
        gains[pit] = u16::from(stored) + u16::from(next.replay);
    }
    let most = gains.into_iter().fold(0, u16::max);
    position.legal().fold(Pits::default(), |best, pit| best.with_if(pit, gains[pit] == most))
}
