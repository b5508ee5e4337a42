//! Uniformly random games.
//!
//! Games are played in fixed chunks, each with a generator seeded from the seed and its own number,
//! so the counts depend on neither the threads nor the processor.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rand_xoshiro::rand_core::{Rng, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus as Generator};

use super::lanes::{LANES, Lanes, choice};
use crate::board::{MAX_PITS, Pits};
use crate::error::{Halt, Result};
use crate::game::{Position, Side, Trail};
use crate::rules::kalah::{Capture, PLAIN_PITS};
use crate::runtime::{Limits, accelerated, fan_out};

/// A lane counts its games in a byte.
const CHUNK: u64 = 128 * LANES as u64;
/// The die for a move: every count of legal moves up to six divides it.
const FACES: u16 = 60;
/// The lanes whose dice come from one random word.
const DICE: usize = 4;
/// A whole game in a lane takes about as long as this many moves of a game played alone.
const MOVES_PER_LANE_GAME: u64 = 8;

/// For each set of pits and each face of the die, a pit of the set. In a set of up to six, all are
/// equally frequent.
static PICKS: [[u8; FACES as usize]; 1 << MAX_PITS] = {
    let mut picks = [[0; FACES as usize]; 1 << MAX_PITS];
    let mut set = 1;
    while set < picks.len() {
        let (mut face, mut pit) = (0, 0);
        while face < FACES as usize {
            if Pits::from_bits(set as u8).contains(pit) {
                picks[set][face] = pit as u8;
                face += 1;
            }
            pit = (pit + 1) % MAX_PITS;
        }
        set += 1;
    }
    picks
};

/// South's wins, draws and North's wins.
pub type Tally = [u64; 3];

/// Plays `games` games from `start`.
pub fn playouts(start: Position, games: u64, seed: u64, limits: Limits) -> Result<Tally> {
    limits.allow_steps(games.saturating_mul(MOVES_PER_LANE_GAME))?;
    let (chunks, next, halted) = (games.div_ceil(CHUNK), AtomicU64::new(0), OnceLock::new());
    let (base, total) =
        (SplitMix64::seed_from_u64(seed).next_u64(), [const { AtomicU64::new(0) }; 3]);
    fan_out(chunks.min(limits.threads() as u64) as usize, || {
        while let chunk = next.fetch_add(1, Relaxed)
            && chunk < chunks
        {
            let random = Generator::seed_from_u64(base.wrapping_add(chunk));
            match play_chunk(start, CHUNK.min(games - chunk * CHUNK), random, limits) {
                Ok(tally) => {
                    for (total, count) in total.iter().zip(tally) {
                        total.fetch_add(count, Relaxed);
                    }
                }
                Err(halt) => {
                    halted.get_or_init(|| halt);
                    break;
                }
            }
        }
    });
    halted.into_inner().map_or(Ok(total.map(AtomicU64::into_inner)), |halt| Err(halt.into()))
}

fn play_chunk(
    start: Position,
    games: u64,
    mut random: Generator,
    limits: Limits,
) -> std::result::Result<Tally, Halt> {
    limits.check()?;
    let Some(kalah) = start.rules().as_kalah().filter(|kalah| kalah.is_plain() && !start.is_over())
    else {
        return accelerated(
            &mut random,
            &mut Trail::with_room(),
            #[inline(always)]
            |random, trail| one_by_one(start, games, random, trail, limits),
        );
    };
    if games <= DICE as u64 {
        return Ok(as_last_lanes(start, games as usize, &mut random));
    }
    type InLanes = fn(Position, Capture, u64, &mut Generator) -> Tally;
    let sizes: [InLanes; PLAIN_PITS] =
        [in_lanes::<1>, in_lanes::<2>, in_lanes::<3>, in_lanes::<4>, in_lanes::<5>, in_lanes::<6>];
    Ok(sizes[kalah.pits() - 1](start, kalah.options().capture, games, &mut random))
}

/// Adds a finished game.
fn count(tally: &mut Tally, end: Position) {
    tally[end.leader().map_or(1, |winner| 2 * winner as usize)] += 1;
}

/// Rolls a die of `faces`. It uses up only a few of the random `bits`, and leaves the rest.
#[inline(always)]
fn roll(faces: u16, bits: &mut u64) -> u8 {
    let product = u128::from(*bits) * u128::from(faces);
    *bits = product as u64;
    (product >> 64) as u8
}

/// One of the `legal` moves, each as likely as the others.
#[inline(always)]
fn pick(legal: Pits, mut bits: u64) -> u8 {
    if legal.bits() == (1 << MAX_PITS) - 1 {
        return roll(MAX_PITS as u16, &mut bits);
    }
    PICKS[usize::from(legal.bits())][usize::from(roll(FACES, &mut bits))]
}

#[inline(always)]
fn one_by_one(
    start: Position,
    games: u64,
    random: &mut Generator,
    trail: &mut Trail,
    limits: Limits,
) -> std::result::Result<Tally, Halt> {
    let (mut tally, mut moves) = (Tally::default(), 0);
    for _ in 0..games {
        limits.allow_steps(moves)?;
        let mut position = start;
        trail.restart(start);
        while !position.is_over() {
            let pit = pick(position.legal(), random.next_u64());
            position = trail.advance_for_good(position, pit.into()).position;
            moves += 1;
        }
        count(&mut tally, position);
    }
    Ok(tally)
}

/// Up to [`DICE`] games, as [`in_lanes`] would play them in its last lanes, but without the others.
fn as_last_lanes(start: Position, games: usize, random: &mut Generator) -> Tally {
    let (mut tally, mut positions) = (Tally::default(), [start; DICE]);
    let lanes = DICE - games..DICE;
    while !positions[lanes.clone()].iter().all(|position| position.is_over()) {
        let mut bits = (0..LANES / DICE).fold(0, |_, _| random.next_u64());
        let faces = [(); DICE].map(|()| roll(FACES, &mut bits));
        for lane in lanes.clone() {
            let (position, mut legal) = (positions[lane], positions[lane].legal());
            if let Some(pit) = legal.nth(choice::<FACES>(faces[lane], legal.len() as u8).into()) {
                positions[lane] = position.advance_unchecked(pit).position;
            }
        }
    }
    positions[lanes].iter().for_each(|&end| count(&mut tally, end));
    tally
}

/// Each lane plays a fixed number of games: stopping all at one time would favour short ones.
fn in_lanes<const PITS: usize>(
    start: Position,
    capture: Capture,
    games: u64,
    random: &mut Generator,
) -> Tally {
    let quota = |lane| ((games + lane as u64) / LANES as u64) as u8;
    let mut lanes = Lanes::<PITS>::new(start.board(), capture, std::array::from_fn(quota));
    let mut faces = [0; LANES];
    while lanes.left != [0; LANES] {
        for dice in faces.as_chunks_mut::<DICE>().0 {
            let mut bits = random.next_u64();
            dice.fill_with(|| roll(FACES, &mut bits));
        }
        accelerated(
            &mut lanes,
            &mut faces,
            #[inline(always)]
            |lanes, faces| lanes.step::<FACES>(faces),
        );
    }
    let [wins, draws] = [lanes.wins, lanes.draws].map(|lane| lane.into_iter().map(u64::from).sum());
    let losses = games - wins - draws;
    if start.turn() == Side::South { [wins, draws, losses] } else { [losses, draws, wins] }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_few_games_end_as_they_would_in_lanes() {
        let start = Position::start(crate::rules::Rules::samples(4).nth(5).unwrap(), Side::North);
        for (seed, games) in (0..200).zip((1..=DICE).cycle()) {
            let random = || Generator::seed_from_u64(seed);
            let expected = in_lanes::<6>(start, Capture::Standard, games as u64, &mut random());
            assert_eq!(as_last_lanes(start, games, &mut random()), expected);
        }
    }

    #[test]
    fn every_legal_pit_has_the_same_number_of_faces() {
        const FACES_OF_ALL: u64 = 420;
        let rolls = (0..FACES_OF_ALL).map(|face| face * (u64::MAX / FACES_OF_ALL) + (1 << 50));
        for set in (1..1 << MAX_PITS).map(Pits::from_bits) {
            for pit in set {
                let count =
                    rolls.clone().filter(|&bits| usize::from(pick(set, bits)) == pit).count();
                assert_eq!((count * set.len()) as u64, FACES_OF_ALL);
            }
        }
    }
}
