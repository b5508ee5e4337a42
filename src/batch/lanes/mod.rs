//! Many games side by side, a byte each, for the compiler to vectorise.
//!
//! One game is a chain of dependent steps, too slow for a batch however it is tuned. Here each pit
//! is an array over the games, and a move is plain arithmetic with no table and no branch, so any
//! processor's vector unit plays 16 games or more at once. Each game's lanes are tested against
//! its positions.

mod boards;

pub mod kalah;
pub mod oware;

use super::dice::choice;
use crate::board::Board;
use crate::rules::{final_score, is_majority};

/// The games played side by side.
pub const LANES: usize = 64;

/// A byte for each game.
pub type Lane = [u8; LANES];

/// The lanes whose flag is 1.
#[inline(always)]
pub fn marked(flags: &Lane) -> impl Iterator<Item = usize> + use<> {
    // A product gathers eight flags into a byte.
    let gather =
        |&eight| (u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
    let mut bits = u64::from_le_bytes(std::array::from_fn(|at| gather(&flags.as_chunks().0[at])));
    std::iter::from_fn(move || {
        let lane = (bits != 0).then_some(bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(lane)
    })
}

/// A select that the compiler cannot turn back into a branch.
#[inline(always)]
fn choose(first: bool, a: u8, b: u8) -> u8 {
    b ^ (a ^ b) & u8::from(first).wrapping_neg()
}

/// One side's pits and store in one game. Passing one by value would pack it into a word, which
/// spoils the vectorising.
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

    /// A pit, or after the last one the store.
    #[inline(always)]
    fn get(&self, at: usize) -> u8 {
        if at < PITS { self.pits[at] } else { self.store }
    }

    #[inline(always)]
    fn in_play(&self) -> u8 {
        self.pits.iter().fold(0, |sum, &seeds| sum.wrapping_add(seeds))
    }

    #[inline(always)]
    fn final_score(&self) -> u8 {
        final_score(self.store, self.in_play())
    }

    /// Empties a pit, and returns its seeds.
    #[inline(always)]
    fn empty(&mut self, from: u8) -> u8 {
        let mut hand = 0;
        for (pit, seeds) in (0..).zip(&mut self.pits) {
            hand |= choose(pit == from, *seeds, 0);
            *seeds = choose(pit == from, 0, *seeds);
        }
        hand
    }

    /// Empties the legal pit that a `face` falls on, and returns it with its seeds: none if no pit
    /// is legal.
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
            hand |= choose(is_chosen, *seeds, 0);
            *seeds = choose(is_chosen, 0, *seeds);
        }
        (from, hand)
    }
}

/// Each game's board.
struct Rows<const PITS: usize> {
    /// By row (the mover's first), pit and game.
    pits: [[Lane; PITS]; 2],
    stores: [Lane; 2],
}

impl<const PITS: usize> Rows<PITS> {
    fn new(start: [Counts<PITS>; 2]) -> Self {
        Self {
            pits: start.map(|row| row.pits.map(|seeds| [seeds; LANES])),
            stores: start.map(|row| [row.store; LANES]),
        }
    }

    #[inline(always)]
    fn read(&self, lane: usize, own: &mut Counts<PITS>, other: &mut Counts<PITS>) {
        for pit in 0..PITS {
            (own.pits[pit], other.pits[pit]) = (self.pits[0][pit][lane], self.pits[1][pit][lane]);
        }
        (own.store, other.store) = (self.stores[0][lane], self.stores[1][lane]);
    }

    /// Sets one game's board from the `seeds` of each row and place, as [`Counts::get`] numbers them.
    #[inline(always)]
    fn write(&mut self, lane: usize, seeds: impl Fn(usize, usize) -> u8) {
        for pit in 0..PITS {
            (self.pits[0][pit][lane], self.pits[1][pit][lane]) = (seeds(0, pit), seeds(1, pit));
        }
        (self.stores[0][lane], self.stores[1][lane]) = (seeds(0, PITS), seeds(1, PITS));
    }
}

/// The games that have been counted, for the side that started them. Each lane counts a fixed
/// number: stopping all at one time would favour short games.
#[cfg_attr(test, derive(Debug, PartialEq))]
pub struct Results {
    /// 1 where the side that started is to move.
    starter_moves: Lane,
    /// The games that each lane has still to count.
    left: Lane,
    wins: Lane,
    draws: Lane,
}

impl Results {
    /// A lane counts at most 255 of the `games`.
    fn new(games: u64) -> Self {
        let left = std::array::from_fn(|lane| ((games + lane as u64) / LANES as u64) as u8);
        Self { starter_moves: [1; LANES], left, wins: [0; LANES], draws: [0; LANES] }
    }

    pub fn is_complete(&self) -> bool {
        self.left == [0; LANES]
    }

    /// The starter's wins, and the draws.
    pub fn sums(&self) -> [u64; 2] {
        [self.wins, self.draws].map(|lane| lane.into_iter().map(u64::from).sum())
    }

    /// Counts a game of `total` seeds, if it is `decided`. The `score` is of the side whose turn it is.
    #[inline(always)]
    fn count_if(&mut self, decided: bool, lane: usize, score: u8, total: u8) {
        let counts = decided & (self.left[lane] != 0);
        let (draw, mover_wins) = (score == total.wrapping_sub(score), is_majority(score, total));
        let starter_wins = !draw & (mover_wins == (self.starter_moves[lane] != 0));
        self.left[lane] = self.left[lane].wrapping_sub(counts.into());
        self.draws[lane] = self.draws[lane].wrapping_add((counts & draw).into());
        self.wins[lane] = self.wins[lane].wrapping_add((counts & starter_wins).into());
    }

    #[inline(always)]
    fn pass_turn(&mut self, lane: usize, restarts: bool, replay: bool) {
        self.starter_moves[lane] = (restarts | ((self.starter_moves[lane] != 0) == replay)).into();
    }
}

#[cfg(test)]
mod tests {
    use rand_xoshiro::rand_core::SeedableRng;

    use super::*;
    use crate::batch::dice::{Generator, roll_all};
    use crate::game::{Position, Side};
    use crate::rules::has_majority;
    use crate::runtime::accelerated;

    /// The same games as positions, from a start with South to move.
    pub struct Beside {
        start: Position,
        pub positions: [Position; LANES],
        results: Results,
        random: Generator,
        steps: usize,
    }

    impl Beside {
        pub fn new(start: Position) -> Self {
            let (results, random) = (Results::new(255 * LANES as u64), Generator::seed_from_u64(1));
            Self { start, positions: [start; LANES], results, random, steps: 0 }
        }

        /// Steps the lanes with new dice. The portable code and the processor's own take turns.
        pub fn step<L>(&mut self, lanes: &mut L, step: impl FnOnce(&mut L, &mut Lane)) -> Lane {
            let mut faces = [0; LANES];
            roll_all(&mut faces, &mut self.random);
            self.steps += 1;
            if self.steps.is_multiple_of(2) {
                step(lanes, &mut faces);
            } else {
                accelerated(lanes, &mut faces, step);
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
            self.results.left[lane] -= 1;
            self.positions[lane] = self.start;
        }

        pub fn assert_equals<const PITS: usize>(&mut self, rows: &Rows<PITS>, results: &Results) {
            let rules = self.start.rules();
            self.results.starter_moves = self.positions.map(|at| (at.turn() == Side::South).into());
            assert_eq!(results, &self.results, "{rules}");
            // The lanes sweep no board.
            for (lane, at) in self.positions.iter().enumerate().filter(|(_, at)| !at.is_over()) {
                for (side, row) in [at.board().own, at.board().other].into_iter().enumerate() {
                    let counts = rows.pits[side].iter().chain([&rows.stores[side]]);
                    assert!(counts.map(|all| all[lane]).eq(row.counts(PITS)), "{rules}");
                }
            }
        }
    }
}
