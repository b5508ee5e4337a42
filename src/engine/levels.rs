//! How `Bot` plays at each level, on one board or on many. The top level is the timed search.
//!
//! A weak level errs as people do, by not looking far enough. It plays the best move that it has
//! seen, and draws lots among equal ones.

use std::sync::atomic::{AtomicI8, Ordering::Relaxed};
use std::time::Duration;

use rand_xoshiro::rand_core::Rng;

use super::{Clock, Engine, Request};
use crate::alphabeta::Analysis;
use crate::batch::{Generator, generator};
use crate::board::{MAX_PITS, Pits};
use crate::error::{Error, Result, refuse};
use crate::game::{Game, Position, RepetitionHistory, Side};
use crate::rules::Variant;
use crate::runtime::{Limits, collect, cores, parallel_for};

pub const TOP_LEVEL: usize = 8;
const TOP_LEVEL_TIME: Duration = Duration::from_millis(500);
/// In these first moves of a game, the top level varies among those that it rates alike.
const OPENING_MOVES: usize = 4;
/// Turns of many relays branch so widely that a depth alone would not bound the time.
const MAX_NODES: u64 = 300_000;
/// A thread takes this many boards at a time. Each chunk has its own generator, so the moves do not
/// depend on the threads.
const CHUNK: usize = 256;
/// Fewer boards are not worth a second thread.
const MIN_BOARDS_FOR_THREADS: usize = 2048;

/// How far a level looks ahead.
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
const KALAH: [Settings; TOP_LEVEL] = [
    noticing(0.0),
    noticing(0.12),
    noticing(0.3),
    noticing(0.55),
    noticing(1.0),
    searching(&[0, 0, 0, 1, 1]),
    searching(&[0, 1, 1, 1, 1]),
    searching(&[1, 1, 2]),
];

/// Taking the largest gain is worth much less than in Kalah, so the search starts a level sooner.
const MANGALA: [Settings; TOP_LEVEL] = [
    noticing(0.0),
    noticing(0.22),
    noticing(0.5),
    noticing(1.0),
    searching(&[0, 0, 0, 1]),
    searching(&[0, 1]),
    searching(&[0, 1, 1, 1, 1]),
    searching(&[1, 1, 2]),
];

/// A rare move at depth 0, which overlooks the answer, costs more than any other change of depth.
const OWARE: [Settings; TOP_LEVEL] = [
    noticing(0.0),
    noticing(0.16),
    noticing(0.75),
    searching(&[0, 0, 0, 0, 0, 1, 1, 1]),
    searching(&[0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1]),
    searching(&[0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 3]),
    searching(&[1, 1, 3]),
    searching(&[3, 3, 5]),
];

/// A bot of one level. Its choices follow from its `seed` alone, unless the clock decides them.
#[derive(Clone, Copy)]
pub struct Bot<'a> {
    /// From 0 to [`TOP_LEVEL`].
    pub level: usize,
    pub seed: u64,
    /// The engine of the top level. The other levels keep nothing between moves, and need none.
    pub engine: Option<&'a Engine>,
}

impl Bot<'_> {
    pub fn choose(self, game: &Game, limits: Limits) -> Result<usize> {
        let (position, start) = (game.position(), game.start());
        if position.is_over() {
            refuse!("game is over, so there is no move to choose");
        }
        let is_opening = game.history().len() < OPENING_MOVES && is_usual_start(start);
        let (history, random) = (|| game.repetition_history(), &mut generator(self.seed, 0));
        self.choose_with(position, history, is_opening, random, limits)
    }

    /// Its move in each position, or -1 in a finished one.
    pub fn choose_batch(self, positions: &[Position], limits: Limits) -> Result<Vec<i8>> {
        let pits = collect(positions.iter().map(|_| AtomicI8::new(-1)))?;
        let choose_chunk = |chunk: u64| {
            let (random, first) = (&mut generator(self.seed, chunk), chunk as usize * CHUNK);
            let boards = positions[first..].iter().zip(&pits[first..]).take(CHUNK);
            for (&position, pit) in boards.filter(|(position, _)| !position.is_over()) {
                let (history, is_opening) =
                    (|| RepetitionHistory::new(position), is_usual_start(position));
                let chosen = self.choose_with(position, history, is_opening, random, limits)?;
                pit.store(chosen as i8, Relaxed);
            }
            Ok(())
        };
        // The top level's engine already uses every core.
        let is_shared = positions.len() >= MIN_BOARDS_FOR_THREADS && self.level < TOP_LEVEL;
        let limits = limits.with_threads(if is_shared { cores() } else { 1 });
        parallel_for(positions.len().div_ceil(CHUNK) as u64, limits, choose_chunk)?;
        Ok(pits.into_iter().map(AtomicI8::into_inner).collect())
    }

    fn choose_with(
        self,
        position: Position,
        history: impl Fn() -> RepetitionHistory,
        is_opening: bool,
        random: &mut Generator,
        limits: Limits,
    ) -> Result<usize> {
        let mut fraction = || (random.next_u64() >> 11) as f64 / (1u64 << 53) as f64;
        let request = |time| Request::new(position, history(), Clock::start(time));
        let levels = match position.rules().variant() {
            Variant::MANGALA => &MANGALA,
            Variant::Kalah(_) => &KALAH,
            Variant::Oware(_) => &OWARE,
        };
        let mut best = if let Some(Settings { depths, notice_chance }) = levels.get(self.level) {
            match depths[(fraction() * depths.len() as f64) as usize] {
                0 => best_by_gain(position, || fraction() < *notice_chance),
                depth => {
                    let request =
                        Request { depth: Some(depth), max_nodes: MAX_NODES, ..request(None) };
                    as_good_as_first(&Engine::for_one_call().search_moves(request, limits)?)
                }
            }
        } else {
            let engine = self.engine.ok_or(Error::Fault("the top level has no engine"))?;
            best_by_engine(engine, request(Some(TOP_LEVEL_TIME)), is_opening, limits)?
        };
        let index = (fraction() * best.len() as f64) as usize;
        best.nth(index).ok_or(Error::Fault("a level found no move"))
    }
}

fn is_usual_start(position: Position) -> bool {
    position == Position::start(position.rules(), Side::South)
}

/// The engine's best move, and any that are known to be as good.
fn best_by_engine(
    engine: &Engine,
    request: Request,
    is_opening: bool,
    limits: Limits,
) -> Result<Pits> {
    if is_opening {
        return Ok(as_good_as_first(&engine.search_moves(request, limits)?));
    }
    let best = engine.search(request.clone(), limits)?;
    if best.exact
        && let every = engine.search_moves(request, limits)?
        && every.iter().all(|each| each.exact)
    {
        return Ok(as_good_as_first(&every));
    }
    Ok(Pits::only(best.line[0]))
}

/// The moves that a search rates as highly as its first. A proven value may come before a higher
/// estimate.
fn as_good_as_first(found: &[Analysis]) -> Pits {
    let as_good =
        found.iter().filter(|each| (each.value, each.exact) == (found[0].value, found[0].exact));
    as_good.map(|each| each.line[0]).fold(Pits::default(), Pits::with)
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
