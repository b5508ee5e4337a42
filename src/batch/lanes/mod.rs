//! Many games at once, one in each SIMD lane, in a form that the compiler vectorises.
//!
//! A single game is a chain of dependent steps, too slow for a batch however it is tuned. Here each
//! pit is an array with a byte for each game (a structure of arrays). A move is plain arithmetic
//! with no table and no branch, so any processor's vector unit plays 16 games or more at once. The
//! tests compare every lane with a [`Position`](crate::game::Position).

mod boards;

pub mod kalah;
pub mod oware;

use super::dice::choice;
use crate::board::{Board, Row};
use crate::rules::{final_score, is_majority};

/// The number of games played at once.
pub const LANES: usize = 64;

/// A byte for each game.
pub type Vector = [u8; LANES];

/// The lanes whose flag is 1.
#[inline(always)]
pub fn marked(flags: &Vector) -> impl Iterator<Item = usize> + use<> {
    // One multiplication packs eight flags into a byte.
    let gather =
        |&eight| (u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
    let mut bits = u64::from_le_bytes(std::array::from_fn(|at| gather(&flags.as_chunks().0[at])));
    std::iter::from_fn(move || {
        let lane = (bits != 0).then_some(bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(lane)
    })
}

/// `a` if `condition` holds, or else `b`, in a form that the compiler cannot turn into a branch.
fn select(condition: bool, a: u8, b: u8) -> u8 {
    b ^ (a ^ b) & u8::from(condition).wrapping_neg()
}

/// One side's pits and store in one game. Pass it by reference: by value it would be packed into a
/// word, which prevents vectorisation.
#[derive(Clone, Copy)]
struct Counts<const PITS: usize> {
    pits: [u8; PITS],
    store: u8,
}

impl<const PITS: usize> Counts<PITS> {
    const EMPTY: Self = Self { pits: [0; PITS], store: 0 };

    fn of(board: Board) -> [Self; 2] {
        [board.own, board.other].map(|row| Self { pits: row.first_pits(), store: row.store() })
    }

    /// The seeds in pit `at`, or in the store if `at` is `PITS`.
    fn get(&self, at: usize) -> u8 {
        if at < PITS { self.pits[at] } else { self.store }
    }

    #[inline(always)]
    fn in_play(&self) -> u8 {
        self.pits.iter().fold(0, |sum, &seeds| sum.wrapping_add(seeds))
    }

    fn final_score(&self) -> u8 {
        final_score(self.store, self.in_play())
    }

    /// Empties a pit, and returns its seeds.
    #[inline(always)]
    fn empty(&mut self, from: u8) -> u8 {
        let mut hand = 0;
        for (pit, seeds) in (0..).zip(&mut self.pits) {
            hand |= select(pit == from, *seeds, 0);
            *seeds = select(pit == from, 0, *seeds);
        }
        hand
    }

    /// Empties the legal pit that the die's `face` picks, and returns the pit and its seeds. The
    /// seeds are 0 if no pit is legal.
    #[inline(always)]
    fn lift(&mut self, face: u8, is_legal: impl Fn(usize, u8) -> bool) -> (u8, u8) {
        let legal = (0..PITS).map(|pit| u8::from(is_legal(pit, self.pits[pit])));
        let choice = choice(face, legal.fold(0, u8::wrapping_add));
        let (mut from, mut hand, mut seen) = (0u8, 0, 0u8);
        for (pit, seeds) in self.pits.iter_mut().enumerate() {
            let is_legal = is_legal(pit, *seeds);
            let is_chosen = is_legal & (seen == choice);
            seen = seen.wrapping_add(is_legal.into());
            from = from.wrapping_add((seen <= choice).into());
            hand |= select(is_chosen, *seeds, 0);
            *seeds = select(is_chosen, 0, *seeds);
        }
        (from, hand)
    }
}

/// The seeds of every game, indexed by row (the mover's first), place as in a [`Row`], and lane.
type Places = [[Vector; Row::STORE + 1]; 2];

/// Each game's board.
struct Rows<const PITS: usize>(Places);

impl<const PITS: usize> Rows<PITS> {
    const EMPTY: Self = Self([[[0; LANES]; Row::STORE + 1]; 2]);

    fn new(start: [Counts<PITS>; 2]) -> Self {
        let mut rows = Self::EMPTY;
        (0..LANES).for_each(|lane| rows.write(lane, |row, at| start[row].get(at)));
        rows
    }

    #[inline(always)]
    fn read(&self, lane: usize, own: &mut Counts<PITS>, other: &mut Counts<PITS>) {
        let [own_places, other_places] = &self.0;
        for pit in 0..PITS {
            (own.pits[pit], other.pits[pit]) = (own_places[pit][lane], other_places[pit][lane]);
        }
        (own.store, other.store) = (own_places[Row::STORE][lane], other_places[Row::STORE][lane]);
    }

    /// Sets one game's board. `seeds` takes a row, and a place as [`Counts::get`] numbers them.
    #[inline(always)]
    fn write(&mut self, lane: usize, seeds: impl Fn(usize, usize) -> u8) {
        let [own, other] = &mut self.0;
        for pit in 0..PITS {
            (own[pit][lane], other[pit][lane]) = (seeds(0, pit), seeds(1, pit));
        }
        (own[Row::STORE][lane], other[Row::STORE][lane]) = (seeds(0, PITS), seeds(1, PITS));
    }
}

/// The results so far, for the side that moves first. Each lane has a fixed quota of games, because
/// stopping all lanes at once would favour short games.
#[cfg_attr(test, derive(Debug, PartialEq))]
pub struct Results {
    /// 1 where the side that started is to move.
    starter_to_move: Vector,
    /// The games that each lane has still to count.
    games_left: Vector,
    wins: Vector,
    draws: Vector,
}

impl Results {
    /// Divides the `games` among the lanes. No lane's quota may exceed 255.
    fn new(games: u64) -> Self {
        let games_left = std::array::from_fn(|lane| ((games + lane as u64) / LANES as u64) as u8);
        Self { starter_to_move: [1; LANES], games_left, wins: [0; LANES], draws: [0; LANES] }
    }

    pub fn is_complete(&self) -> bool {
        self.games_left == [0; LANES]
    }

    /// The starter's wins, and the draws.
    pub fn sums(&self) -> [u64; 2] {
        [self.wins, self.draws].map(|vector| vector.into_iter().map(u64::from).sum())
    }

    /// Counts a game of `total` seeds, if it is `decided`. `score` is the mover's final store.
    #[inline(always)]
    fn count_if(&mut self, decided: bool, lane: usize, score: u8, total: u8) {
        let counts = decided & (self.games_left[lane] != 0);
        let (draw, mover_wins) = (score == total.wrapping_sub(score), is_majority(score, total));
        let starter_wins = !draw & (mover_wins == (self.starter_to_move[lane] != 0));
        self.games_left[lane] = self.games_left[lane].wrapping_sub(counts.into());
        self.draws[lane] = self.draws[lane].wrapping_add((counts & draw).into());
        self.wins[lane] = self.wins[lane].wrapping_add((counts & starter_wins).into());
    }

    #[inline(always)]
    fn pass_turn(&mut self, lane: usize, restarts: bool, replay: bool) {
        self.starter_to_move[lane] =
            (restarts | ((self.starter_to_move[lane] != 0) == replay)).into();
    }
}

#[cfg(test)]
mod tests {
    use rand_xoshiro::rand_core::SeedableRng;

    use super::*;
    use crate::batch::dice::{Generator, roll_all};
    use crate::game::{Position, Side};
    use crate::rules::has_majority;
    use crate::runtime::{accelerated, widest};

    /// The lanes' games, played one by one with [`Position`], from a start with South to move.
    pub struct Reference {
        start: Position,
        pub positions: [Position; LANES],
        results: Results,
        random: Generator,
        steps: usize,
    }

    impl Reference {
        pub fn new(start: Position) -> Self {
            let (results, random) = (Results::new(255 * LANES as u64), Generator::seed_from_u64(1));
            Self { start, positions: [start; LANES], results, random, steps: 0 }
        }

        /// Steps the lanes with new dice, by each compiled copy of the code in turn.
        pub fn step<L>(&mut self, lanes: &mut L, step: impl FnOnce(&mut L, &mut Vector)) -> Vector {
            let mut faces = roll_all(&mut self.random);
            self.steps += 1;
            match self.steps % 3 {
                0 => step(lanes, &mut faces),
                1 => accelerated(lanes, &mut faces, step),
                _ => widest(lanes, &mut faces, step),
            }
            faces
        }

        pub fn play(&mut self, lane: usize, face: u8) -> usize {
            let position = &mut self.positions[lane];
            let legal: Vec<_> = position.legal().collect();
            let pit = legal[usize::from(face) * legal.len() / 60];
            *position = position.advance_unchecked(pit).position;
            pit
        }

        pub fn count_if_decided(&mut self, lane: usize) -> bool {
            let position = self.positions[lane];
            let is_decided = position.is_over() || has_majority(position.board());
            if is_decided {
                self.results.wins[lane] += u8::from(position.leader() == Some(Side::South));
                self.results.draws[lane] += u8::from(position.leader().is_none());
                self.restart(lane);
            }
            is_decided
        }

        pub fn restart(&mut self, lane: usize) {
            self.results.games_left[lane] -= 1;
            self.positions[lane] = self.start;
        }

        pub fn assert_equals<const PITS: usize>(&mut self, rows: &Rows<PITS>, results: &Results) {
            let rules = self.start.rules();
            self.results.starter_to_move =
                self.positions.map(|at| (at.turn() == Side::South).into());
            assert_eq!(results, &self.results, "{rules}");
            // The lanes skip the final sweep, so finished games are not compared.
            for (lane, at) in self.positions.iter().enumerate().filter(|(_, at)| !at.is_over()) {
                for (side, row) in [at.board().own, at.board().other].into_iter().enumerate() {
                    assert_eq!(rows.0[side].map(|all| all[lane]), row.to_bytes(), "{rules}");
                }
            }
        }
    }
}
