//! Uniformly random games.
//!
//! Games are played in fixed chunks, each with a generator seeded from the seed and its own number,
//! so the counts depend on neither the threads nor the processor.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::dice::{DICE, Generator, choice, faces, pick, roll_all};
use super::lanes::{LANES, kalah, marked, oware};
use crate::error::{Halt, Result};
use crate::game::{Position, Side, Trail};
use crate::rules::Moves;
use crate::rules::kalah::Capture;
use crate::rules::oware::GrandSlam;
use crate::runtime::{Limits, accelerated, share_out};

/// A lane counts its games in a byte.
const CHUNK: u64 = 128 * LANES as u64;
/// A whole game in a lane takes about as long as this many moves of a game played alone.
const MOVES_PER_LANE_GAME: u64 = 8;
/// Fewer games of Oware would leave the lanes idle for most of the time.
const OWARE_LANE_GAMES: u64 = 2 * LANES as u64;

/// South's wins, draws and North's wins.
pub type Outcomes = [u64; 3];

/// Plays `games` games from `start`.
pub fn playouts(start: Position, games: u64, seed: u64, limits: Limits) -> Result<Outcomes> {
    limits.allow_steps(games.saturating_mul(MOVES_PER_LANE_GAME))?;
    let (base, total) =
        (SplitMix64::seed_from_u64(seed).next_u64(), [const { AtomicU64::new(0) }; 3]);
    let play = |chunk| {
        let random = Generator::seed_from_u64(base.wrapping_add(chunk));
        let found = play_chunk(start, CHUNK.min(games - chunk * CHUNK), random, limits)?;
        total.iter().zip(found).for_each(|(total, count)| _ = total.fetch_add(count, Relaxed));
        Ok(())
    };
    share_out(games.div_ceil(CHUNK), limits, || true, play)?;
    Ok(total.map(AtomicU64::into_inner))
}

fn play_chunk(
    start: Position,
    games: u64,
    mut random: Generator,
    limits: Limits,
) -> std::result::Result<Outcomes, Halt> {
    let (pits, random) = (start.rules().pits(), &mut random);
    match start.rules().moves() {
        Moves::Kalah(kalah) if kalah.is_plain() && !start.is_over() => {
            if games <= DICE as u64 {
                return Ok(as_last_lanes(start, games as usize, random));
            }
            let capture = kalah.options().capture;
            Ok(sized!(pits, plain kalah_in_lanes)(start, capture, games, random))
        }
        Moves::Oware(oware)
            if oware.is_plain() && !start.is_over() && games >= OWARE_LANE_GAMES =>
        {
            let grand_slam = oware.options().grand_slam;
            sized!(pits, plain oware_in_lanes)(start, grand_slam, games, random, limits)
        }
        _ => one_by_one(start, games, random, limits),
    }
}

/// Adds a finished game.
fn count(tally: &mut Outcomes, end: Position) {
    tally[end.leader().map_or(1, |winner| 2 * winner as usize)] += 1;
}

/// The tally of `games` from `start`, with these wins of the side that started, and these draws.
fn tally_of(start: Position, games: u64, [wins, draws]: [u64; 2]) -> Outcomes {
    let losses = games - wins - draws;
    if start.turn() == Side::South { [wins, draws, losses] } else { [losses, draws, wins] }
}

/// Plays the `first` moves as far as the rules allow, and then random ones. It returns the end, and
/// the number of moves.
fn play_out(
    start: Position,
    mut first: impl Iterator<Item = usize>,
    random: &mut Generator,
    trail: &mut Trail,
) -> (Position, u64) {
    accelerated(
        random,
        trail,
        #[inline(always)]
        |random, trail| {
            let (mut position, mut moves) = (start, 0);
            trail.restart(start);
            while !position.is_over() {
                let pit = first
                    .next()
                    .unwrap_or_else(|| pick(position.legal(), random.next_u64()).into());
                position = trail.advance_for_good(position, pit).position;
                moves += 1;
            }
            (position, moves)
        },
    )
}

fn one_by_one(
    start: Position,
    games: u64,
    random: &mut Generator,
    limits: Limits,
) -> std::result::Result<Outcomes, Halt> {
    let (mut tally, mut trail, mut all_moves) = (Outcomes::default(), Trail::with_room(), 0);
    for _ in 0..games {
        limits.allow_steps(all_moves)?;
        let (end, moves) = play_out(start, std::iter::empty(), random, &mut trail);
        count(&mut tally, end);
        all_moves += moves;
    }
    Ok(tally)
}

/// Up to [`DICE`] games, as [`kalah_in_lanes`] would play them in its last lanes, but without the others.
fn as_last_lanes(start: Position, games: usize, random: &mut Generator) -> Outcomes {
    let (mut tally, mut positions) = (Outcomes::default(), [start; DICE]);
    let lanes = DICE - games..DICE;
    while !positions[lanes.clone()].iter().all(|position| position.is_over()) {
        let faces = faces((0..LANES / DICE).fold(0, |_, _| random.next_u64()));
        for lane in lanes.clone() {
            let (position, mut legal) = (positions[lane], positions[lane].legal());
            if let Some(pit) = legal.nth(choice(faces[lane], legal.len() as u8).into()) {
                positions[lane] = position.advance_unchecked(pit).position;
            }
        }
    }
    positions[lanes].iter().for_each(|&end| count(&mut tally, end));
    tally
}

fn kalah_in_lanes<const PITS: usize>(
    start: Position,
    capture: Capture,
    games: u64,
    random: &mut Generator,
) -> Outcomes {
    let (mut lanes, mut faces) =
        (kalah::Lanes::<PITS>::new(start.board(), capture, games), [0; LANES]);
    while !lanes.results.is_complete() {
        roll_all(&mut faces, random);
        accelerated(
            &mut lanes,
            &mut faces,
            #[inline(always)]
            |lanes, faces| lanes.step(faces),
        );
    }
    tally_of(start, games, lanes.results.sums())
}

fn oware_in_lanes<const PITS: usize>(
    start: Position,
    grand_slam: GrandSlam,
    games: u64,
    random: &mut Generator,
    limits: Limits,
) -> std::result::Result<Outcomes, Halt> {
    limits.allow_long()?;
    let mut lanes = oware::Lanes::<PITS>::new(start.board(), grand_slam, games);
    let (mut faces, mut given_up, mut trail) =
        ([0; LANES], Outcomes::default(), Trail::with_room());
    while !lanes.results.is_complete() {
        limits.allow_steps(0)?;
        roll_all(&mut faces, random);
        let doubts = accelerated(
            &mut lanes,
            &mut faces,
            #[inline(always)]
            |lanes, faces| lanes.step(faces),
        );
        for lane in marked(&doubts) {
            if let Some(moves) = lanes.give_up(lane) {
                count(&mut given_up, play_out(start, moves, random, &mut trail).0);
            }
        }
    }
    let counted = tally_of(start, games - given_up.iter().sum::<u64>(), lanes.results.sums());
    Ok(std::array::from_fn(|at| counted[at] + given_up[at]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_few_games_end_as_they_would_in_lanes() {
        let start = Position::start(crate::rules::Rules::samples(4).nth(5).unwrap(), Side::North);
        for (seed, games) in (0..200).zip((1..=DICE).cycle()) {
            let random = || Generator::seed_from_u64(seed);
            let expected =
                kalah_in_lanes::<6>(start, Capture::Standard, games as u64, &mut random());
            assert_eq!(as_last_lanes(start, games, &mut random()), expected);
        }
    }
}
