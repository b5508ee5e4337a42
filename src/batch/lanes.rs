//! Many boards of plain Kalah side by side, a byte each, for the compiler to vectorise.
//!
//! One game is a chain of dependent steps, too slow for playouts however it is tuned. Here each pit
//! is an array over the games, and a move is plain arithmetic with no table and no branch, so any
//! processor's vector unit plays 16 games or more at once. The sowing, the capture and the end are
//! those of [`Sowing`] and of the rules.

use crate::board::{Board, Place, Sowing};
use crate::rules::final_score;
use crate::rules::kalah::{Capture, Ends, ROUTE};

/// The games played side by side.
pub const LANES: usize = 64;

/// A byte for each game.
pub type Lane = [u8; LANES];

/// One side's pits and store in one game. Passing one by value would pack it into a word, which
/// spoils the vectorising.
#[derive(Clone, Copy)]
struct Counts<const PITS: usize> {
    pits: [u8; PITS],
    store: u8,
}

/// A select that the compiler cannot turn back into a branch.
#[inline(always)]
fn choose(first: bool, a: u8, b: u8) -> u8 {
    b ^ (a ^ b) & u8::from(first).wrapping_neg()
}

/// Which of so many `legal` moves a `face` of the die picks, from 0.
#[inline(always)]
pub fn choice<const FACES: u16>(face: u8, legal: u8) -> u8 {
    (u16::from(face) * u16::from(legal) / FACES) as u8
}

/// Games from one start, each of which begins again as soon as it is decided.
pub struct Lanes<const PITS: usize> {
    /// By row (the mover's first), pit and game.
    pits: [[Lane; PITS]; 2],
    stores: [Lane; 2],
    /// 1 where the side that started is to move.
    starter_moves: Lane,
    /// The games that each lane has still to count.
    pub left: Lane,
    /// The counted games that the side that started has won.
    pub wins: Lane,
    /// The counted games that were drawn.
    pub draws: Lane,
    start: [Counts<PITS>; 2],
    total: u8,
    capture: Capture,
}

impl<const PITS: usize> Lanes<PITS> {
    /// Lanes at an unfinished `start`, each to count its number of games `left`.
    pub fn new(start: Board, capture: Capture, left: Lane) -> Self {
        let rows = [start.own, start.other]
            .map(|row| Counts { pits: row.first_pits(), store: row.store() });
        Self {
            pits: rows.map(|row| row.pits.map(|seeds| [seeds; LANES])),
            stores: rows.map(|row| [row.store; LANES]),
            starter_moves: [1; LANES],
            left,
            wins: [0; LANES],
            draws: [0; LANES],
            start: rows,
            total: start.total(),
            capture,
        }
    }

    /// Plays one move in each game: the legal move that its face of `FACES` falls on.
    #[inline(always)]
    pub fn step<const FACES: u16>(&mut self, faces: &Lane) {
        let (start, total, capture) = (self.start, self.total, self.capture);
        for (lane, &face) in faces.iter().enumerate() {
            let row = |side: usize| Counts { pits: [0; PITS], store: self.stores[side][lane] };
            let (mut own, mut other) = (row(0), row(1));
            for pit in 0..PITS {
                (own.pits[pit], other.pits[pit]) =
                    (self.pits[0][pit][lane], self.pits[1][pit][lane]);
            }
            let legal =
                own.pits.iter().map(|&seeds| u8::from(seeds != 0)).fold(0, u8::wrapping_add);
            let replay = play(&mut own, &mut other, choice::<FACES>(face, legal), capture);

            // A store of over half the seeds decides a game as surely as its end.
            let in_play = |row: &Counts<PITS>| {
                row.pits.iter().fold(0u8, |sum, &seeds| sum.wrapping_add(seeds))
            };
            let kept = in_play(&own);
            let decided =
                Ends::EitherRow.is_over(kept == 0, in_play(&other) == 0) | (own.store > total / 2);
            let (score, starter_moved) =
                (final_score(own.store, kept), self.starter_moves[lane] != 0);
            let counts = decided & (self.left[lane] != 0);
            let (draw, mover_wins) = (score == total.wrapping_sub(score), score > total / 2);
            self.left[lane] = self.left[lane].wrapping_sub(counts.into());
            self.draws[lane] = self.draws[lane].wrapping_add((counts & draw).into());
            let starter_wins = counts & !draw & (mover_wins == starter_moved);
            self.wins[lane] = self.wins[lane].wrapping_add(starter_wins.into());

            self.starter_moves[lane] = (decided | (starter_moved == replay)).into();
            let next = |start: u8, same: u8, swapped: u8| {
                choose(decided, start, choose(replay, same, swapped))
            };
            for pit in 0..PITS {
                self.pits[0][pit][lane] = next(start[0].pits[pit], own.pits[pit], other.pits[pit]);
                self.pits[1][pit][lane] = next(start[1].pits[pit], other.pits[pit], own.pits[pit]);
            }
            self.stores[0][lane] = next(start[0].store, own.store, other.store);
            self.stores[1][lane] = next(start[1].store, other.store, own.store);
        }
    }
}

/// Plays the legal move that has `choice` others before it, and tells whether it earns a replay.
#[inline(always)]
fn play<const PITS: usize>(
    own: &mut Counts<PITS>,
    other: &mut Counts<PITS>,
    choice: u8,
    capture: Capture,
) -> bool {
    let (mut from, mut hand, mut seen) = (0u8, 0, 0u8);
    for seeds in &mut own.pits {
        let is_chosen = seen == choice;
        seen = seen.wrapping_add((*seeds != 0).into());
        from = from.wrapping_add((seen <= choice).into());
        hand |= choose(is_chosen, *seeds, 0);
        *seeds = choose(is_chosen, 0, *seeds);
    }
    let sowing = Sowing::new(ROUTE, PITS, from.into(), hand.into());
    let sown = |seeds: u8, place| seeds.wrapping_add(sowing.share(place) as u8);
    own.store = sown(own.store, Place::Store);
    for (pit, facing) in (0..PITS).zip((0..PITS).rev()) {
        let (seeds, prey) =
            (sown(own.pits[pit], Place::Own(pit)), sown(other.pits[facing], Place::Other(facing)));
        let takes = sowing.ends_in(Place::Own(pit)) & (seeds == 1) & capture.takes(prey != 0);
        own.store = own.store.wrapping_add(choose(takes, seeds.wrapping_add(prey), 0));
        (own.pits[pit], other.pits[facing]) = (choose(takes, 0, seeds), choose(takes, 0, prey));
    }
    sowing.ends_in(Place::Store)
}

#[cfg(test)]
mod tests {
    use std::array::from_fn;

    use super::*;
    use crate::game::{Position, Side};
    use crate::rules::{Rules, Variant, kalah};
    use crate::runtime::accelerated;

    fn follows_position<const PITS: usize>() {
        for capture in [Capture::Standard, Capture::Empty, Capture::None] {
            let variant = Variant::Kalah(kalah::Options { capture, ..Default::default() });
            for seeds in [1, 4, 127 / PITS as u64] {
                let rules = Rules::new(variant, PITS as u64, seeds).unwrap();
                let start = Position::start(rules, Side::South);
                let mut lanes = Lanes::<PITS>::new(start.board(), capture, [255; LANES]);
                let (mut positions, mut noise) = ([start; LANES], 1u32);
                let (mut wins, mut draws) = ([0; LANES], [0; LANES]);
                for turn in 0..250 {
                    let mut faces = from_fn(|_| {
                        noise = noise.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
                        ((noise >> 16) % 60) as u8
                    });
                    // The portable code and the processor's own take turns.
                    if turn % 2 == 0 {
                        lanes.step::<60>(&faces);
                    } else {
                        accelerated(
                            &mut lanes,
                            &mut faces,
                            #[inline(always)]
                            |lanes, faces| lanes.step::<60>(faces),
                        );
                    }
                    for (lane, position) in positions.iter_mut().enumerate() {
                        let legal: Vec<_> = position.legal().collect();
                        *position = position
                            .advance_unchecked(legal[usize::from(faces[lane]) * legal.len() / 60])
                            .position;
                        let (south, north) = position.scores();
                        if position.is_over() || south.max(north) > start.board().total() / 2 {
                            wins[lane] += u8::from(south > north);
                            draws[lane] += u8::from(south == north);
                            *position = start;
                        }
                        for (side, row) in
                            [position.board().own, position.board().other].into_iter().enumerate()
                        {
                            let counts = lanes.pits[side].iter().chain([&lanes.stores[side]]);
                            assert!(counts.map(|all| all[lane]).eq(row.counts(PITS)), "{rules}");
                        }
                    }
                }
                assert_eq!((lanes.wins, lanes.draws), (wins, draws), "{rules}");
            }
        }
    }

    #[test]
    fn every_size_and_rule_plays_as_a_position_does() {
        follows_position::<1>();
        follows_position::<2>();
        follows_position::<3>();
        follows_position::<4>();
        follows_position::<5>();
        follows_position::<6>();
    }
}
