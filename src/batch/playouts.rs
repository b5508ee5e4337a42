//! Uniformly random games.
//!
//! Games are played in fixed chunks, each with a generator seeded from the seed and its own number,
//! so the counts depend on neither the threads nor the processor.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rand_xoshiro::rand_core::Rng;

use super::dice::{Generator, generator, pick, roll_all};
use super::lanes::{LANES, kalah, marked, oware};
use crate::accelerated;
use crate::error::{Halt, Result};
use crate::game::{Position, RepetitionHistory, Side};
use crate::rules::MoveGen;
use crate::rules::kalah::Capture;
use crate::rules::oware::GrandSlam;
use crate::runtime::{Limits, cores, parallel_for};

/// A lane counts its games in a byte.
const CHUNK: u64 = 128 * LANES as u64;
/// Fewer games of Kalah would leave the lanes idle for most of the time.
const MIN_KALAH_LANE_GAMES: u64 = 5;
/// The same for Oware.
const MIN_OWARE_LANE_GAMES: u64 = 2 * LANES as u64;

/// South's wins, draws and North's wins.
pub type Outcomes = [u64; 3];

/// Plays `games` games from `start`, on this many `threads` or else on every core.
pub fn playouts(
    start: Position,
    games: u64,
    seed: u64,
    threads: Option<usize>,
    limits: Limits,
) -> Result<Outcomes> {
    // Counting the cores takes longer than a few games do.
    let limits = limits.with_threads(if games > CHUNK { threads.unwrap_or_else(cores) } else { 1 });
    let total = [const { AtomicU64::new(0) }; 3];
    let play = |chunk| {
        let random = generator(seed, chunk);
        let found = play_chunk(start, CHUNK.min(games - chunk * CHUNK), random, limits)?;
        total.iter().zip(found).for_each(|(total, count)| _ = total.fetch_add(count, Relaxed));
        Ok(())
    };
    parallel_for(games.div_ceil(CHUNK), limits, play)?;
    Ok(total.map(AtomicU64::into_inner))
}

fn play_chunk(
    start: Position,
    games: u64,
    mut random: Generator,
    limits: Limits,
) -> Result<Outcomes, Halt> {
    let (pits, random) = (start.rules().pits(), &mut random);
    match start.rules().move_gen() {
        MoveGen::Kalah(kalah)
            if kalah.is_plain() && !start.is_over() && games >= MIN_KALAH_LANE_GAMES =>
        {
            let capture = kalah.options().capture;
            Ok(sized!(pits, plain kalah_in_lanes)(start, capture, games, random))
        }
        MoveGen::Oware(oware)
            if oware.is_plain() && !start.is_over() && games >= MIN_OWARE_LANE_GAMES =>
        {
            let grand_slam = oware.options().grand_slam;
            sized!(pits, plain oware_in_lanes)(start, grand_slam, games, random, limits)
        }
        _ => one_by_one(start, games, random, limits),
    }
}

/// Adds a finished game.
fn count(outcomes: &mut Outcomes, end: Position) {
    outcomes[end.leader().map_or(1, |winner| 2 * winner as usize)] += 1;
}

/// The outcomes of `games` from `start`, with these wins of the side that started, and these draws.
fn outcomes_of(start: Position, games: u64, [wins, draws]: [u64; 2]) -> Outcomes {
    let losses = games - wins - draws;
    if start.turn() == Side::South { [wins, draws, losses] } else { [losses, draws, wins] }
}

/// Plays the `first` moves as far as the rules allow, and then random ones. It returns the end.
fn play_out(
    start: Position,
    mut first: impl Iterator<Item = usize>,
    random: &mut Generator,
    history: &mut RepetitionHistory,
) -> Position {
    accelerated!(random, history, |random, history| {
        let mut position = start;
        history.restart(start);
        while !position.is_over() {
            let pit =
                first.next().unwrap_or_else(|| pick(position.legal(), random.next_u64()).into());
            let next = history.advance_unchecked(position, pit);
            position = next.position;
            if next.captured > 0 {
                history.restart(position);
            }
        }
        position
    })
}

fn one_by_one(
    start: Position,
    games: u64,
    random: &mut Generator,
    limits: Limits,
) -> Result<Outcomes, Halt> {
    let (mut outcomes, mut history) = Default::default();
    for _ in 0..games {
        limits.check()?;
        count(&mut outcomes, play_out(start, std::iter::empty(), random, &mut history));
    }
    Ok(outcomes)
}

fn kalah_in_lanes<const PITS: usize>(
    start: Position,
    capture: Capture,
    games: u64,
    random: &mut Generator,
) -> Outcomes {
    let mut lanes = kalah::Lanes::<PITS>::new(start.board(), capture, games);
    while !lanes.results.is_complete() {
        accelerated!(widest: &mut lanes, random, |lanes, random| lanes.step(&roll_all(random)));
    }
    outcomes_of(start, games, lanes.results.sums())
}

fn oware_in_lanes<const PITS: usize>(
    start: Position,
    grand_slam: GrandSlam,
    games: u64,
    random: &mut Generator,
    limits: Limits,
) -> Result<Outcomes, Halt> {
    let mut lanes = oware::Lanes::<PITS>::new(start.board(), grand_slam, games);
    let (mut given_up, mut history) = (Outcomes::default(), RepetitionHistory::default());
    while !lanes.results.is_complete() {
        let must_give_up =
            accelerated!(widest: &mut lanes, random, |lanes, random| lanes.step(&roll_all(random)));
        for lane in marked(&must_give_up) {
            if let Some(moves) = lanes.give_up(lane) {
                limits.check()?;
                count(&mut given_up, play_out(start, moves, random, &mut history));
            }
        }
    }
    let counted = outcomes_of(start, games - given_up.iter().sum::<u64>(), lanes.results.sums());
    Ok(std::array::from_fn(|at| counted[at] + given_up[at]))
}
