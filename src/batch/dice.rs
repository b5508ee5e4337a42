//! Uniformly random moves, from few random bits.

use rand_xoshiro::SplitMix64;
pub use rand_xoshiro::Xoshiro256PlusPlus as Generator;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::lanes::{LANES, Vector};
use crate::board::{MAX_PITS, Pits};

/// The faces of the die that picks a move. Every count of legal moves up to six divides it, so the
/// pick is unbiased.
const FACES: u16 = 60;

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

/// One of the many independent generators of a `seed`.
pub fn generator(seed: u64, stream: u64) -> Generator {
    Generator::seed_from_u64(SplitMix64::seed_from_u64(seed).next_u64().wrapping_add(stream))
}

/// Rolls a die of `faces`. It uses only a few of the random `bits`; the rest serve later rolls.
#[inline(always)]
fn roll(faces: u16, bits: &mut u64) -> u16 {
    let product = u128::from(*bits) * u128::from(faces);
    *bits = product as u64;
    (product >> 64) as u16
}

/// One of the `legal` moves, each as likely as the others.
#[inline(always)]
pub fn pick(legal: Pits, mut bits: u64) -> u8 {
    if legal.bits() == (1 << MAX_PITS) - 1 {
        return roll(MAX_PITS as u16, &mut bits) as u8;
    }
    PICKS[usize::from(legal.bits())][usize::from(roll(FACES, &mut bits))]
}

/// A die for each lane. They are rolled in pairs, because splitting those is vectorised.
#[inline(always)]
pub fn roll_all(random: &mut Generator) -> Vector {
    let (mut pairs, mut faces) = ([0; LANES / 2], [0; LANES]);
    for pairs in pairs.as_chunks_mut().0 {
        let mut bits = random.next_u64();
        *pairs = [roll(FACES * FACES, &mut bits), roll(FACES * FACES, &mut bits)];
    }
    for (faces, pair) in faces.as_chunks_mut().0.iter_mut().zip(pairs) {
        *faces = (pair / FACES + pair % FACES * 256).to_le_bytes();
    }
    faces
}

/// The index, from 0, of the move that a `face` picks among up to six `legal` moves.
#[inline(always)]
pub fn choice(face: u8, legal: u8) -> u8 {
    (u16::from(face) * u16::from(legal) / FACES) as u8
}

#[cfg(test)]
mod tests {
    use super::*;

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
