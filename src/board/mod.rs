//! The seeds of a game in two words.
//!
//! ```text
//! byte   0  1  2  3  4  5   6     7
//!        pits, in order     zero  store      (the pits that a small board lacks are zero)
//! ```
//!
//! A board holds at most 255 seeds, so no sum of its bytes ever carries.

pub mod effect;
pub mod sowing;

/// The most pits a side.
pub const MAX_PITS: usize = 6;
/// The most seeds on a board, stores included.
pub const MAX_SEEDS: u64 = 255;

const ONES: u64 = 0x0101_0101_0101_0101;
const PITS: u64 = 0x0000_ffff_ffff_ffff;

/// One side's pits and store.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Row(pub u64);

impl Row {
    /// A byte that is always zero, for a look-up that must find no seeds.
    pub const NOWHERE: usize = 6;
    /// The byte of the store.
    pub const STORE: usize = 7;

    /// A row of these pits and this store.
    pub fn new(pits: &[u8], store: u8) -> Self {
        let mut bytes = [0; 8];
        bytes[..pits.len()].copy_from_slice(pits);
        bytes[Self::STORE] = store;
        Self(u64::from_le_bytes(bytes))
    }

    /// The first `pits` pits, then the store.
    #[inline]
    pub fn counts(self, pits: usize) -> impl Iterator<Item = u8> {
        (0..pits).chain([Self::STORE]).map(move |at| self.get(at))
    }

    /// The seeds in a pit, or in [`Self::STORE`].
    #[inline]
    pub const fn get(self, at: usize) -> u8 {
        (self.0 >> (8 * at)) as u8
    }

    /// The row with more seeds in one place.
    #[inline]
    pub const fn plus(self, at: usize, seeds: u8) -> Self {
        Self(self.0.wrapping_add((seeds as u64) << (8 * at)))
    }

    /// The row with fewer seeds in one place.
    #[inline]
    pub const fn minus(self, at: usize, seeds: u8) -> Self {
        Self(self.0.wrapping_sub((seeds as u64) << (8 * at)))
    }

    /// The seeds in the store.
    #[inline]
    pub const fn store(self) -> u8 {
        self.get(Self::STORE)
    }

    /// The row with an empty store.
    #[inline]
    pub const fn pits(self) -> Self {
        Self(self.0 & PITS)
    }

    /// Byte `i` is the sum of this row's bytes up to `i`.
    #[inline]
    pub const fn running_sums(self) -> Self {
        Self(self.0.wrapping_mul(ONES))
    }

    /// The seeds in the pits.
    #[inline]
    pub const fn in_play(self) -> u8 {
        self.running_sums().get(MAX_PITS - 1)
    }

    /// The seeds in the pits and the store.
    #[inline]
    pub const fn total(self) -> u8 {
        self.running_sums().get(Self::STORE)
    }

    /// Whether no pit holds a seed.
    #[inline]
    pub const fn is_bare(self) -> bool {
        self.0 & PITS == 0
    }

    /// The pits that hold seeds.
    #[inline]
    pub const fn occupied(self) -> Pits {
        // Set each non-zero byte's top bit, then gather the six bits with a product.
        let low = 0x7f * ONES;
        let tops = (((self.0 & low) + low) | self.0) & !low & PITS;
        Pits((tops.wrapping_mul(0x0002_0408_1020_4081) >> 56) as u8)
    }
}

/// A set of pits, a bit each. It iterates from pit 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pits(pub u8);

impl Pits {
    /// Whether `pit`, which is below [`MAX_PITS`], is in the set.
    #[inline]
    pub const fn contains(self, pit: usize) -> bool {
        self.0 >> pit & 1 != 0
    }

    /// A row with one seed in each pit of the set.
    #[inline]
    pub const fn as_row(self) -> Row {
        // Copies of the six bits, seven apart, put bit `i` at the start of byte `i`.
        Row((self.0 as u64 * 0x0008_1020_4081) & ONES)
    }

    /// Whether the set is empty.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }
}

impl Iterator for Pits {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        let pit = (self.0 != 0).then_some(self.0.trailing_zeros() as usize)?;
        self.0 &= self.0 - 1;
        Some(pit)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = self.0.count_ones() as usize;
        (len, Some(len))
    }
}

impl ExactSizeIterator for Pits {}

impl DoubleEndedIterator for Pits {
    #[inline]
    fn next_back(&mut self) -> Option<usize> {
        let pit = self.0.checked_ilog2()?;
        self.0 ^= 1 << pit;
        Some(pit as usize)
    }
}

/// Both rows, from one side's viewpoint: the mover's, unless stated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Board {
    /// That side's row.
    pub own: Row,
    /// Its opponent's row.
    pub other: Row,
}

impl Board {
    /// The board from the other side.
    #[inline]
    pub const fn flipped(self) -> Self {
        Self { own: self.other, other: self.own }
    }

    /// The board from the other side, unless `keep`. It costs no branch.
    #[inline]
    pub fn flipped_unless(self, keep: bool) -> Self {
        let change = std::hint::select_unpredictable(keep, 0, self.own.0 ^ self.other.0);
        Self { own: Row(self.own.0 ^ change), other: Row(self.other.0 ^ change) }
    }

    /// The seeds in all the pits.
    #[inline]
    pub const fn in_play(self) -> u8 {
        Row(self.own.0 + self.other.0).in_play()
    }

    /// The seeds in all the pits and stores.
    #[inline]
    pub const fn total(self) -> u8 {
        Row(self.own.0 + self.other.0).total()
    }

    /// This side's store less the other's.
    #[inline]
    pub const fn lead(self) -> i32 {
        self.own.store() as i32 - self.other.store() as i32
    }

    /// The board once each side has taken the seeds in its own pits.
    #[inline]
    pub const fn swept(self) -> Self {
        let own = Row(0).plus(Row::STORE, self.own.total());
        Self { own, other: Row(0).plus(Row::STORE, self.other.total()) }
    }

    /// Well-mixed high bits. Different boards may share them.
    #[inline]
    pub const fn scatter(self) -> u64 {
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        (self.own.0.wrapping_mul(ODD).rotate_left(32) ^ self.other.0).wrapping_mul(ODD)
    }
}

/// A sowing and its capture, still from the viewpoint of the side that played it.
#[derive(Clone, Copy, Debug)]
pub struct Ply {
    /// The board, not yet swept.
    pub board: Board,
    /// The seeds that the capture rule moved to the store.
    pub captured: u8,
    /// Whether the same side moves again.
    pub replay: bool,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn occupied_sees_every_count_in_every_pit() {
        for set in 0..64 {
            for seeds in 1..=255 {
                let row = Pits(set).fold(Row::new(&[], 255), |row, pit| row.plus(pit, seeds));
                assert_eq!(row.occupied(), Pits(set));
            }
        }
    }
}
