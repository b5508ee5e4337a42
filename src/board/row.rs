//! One side's seeds, packed into a `u64` so that one operation works on every pit (SWAR).
//!
//! ```text
//! byte   0  1  2  3  4  5  6   7
//!        pits, in order        store      (the pits that a small board lacks are zero)
//! ```
//!
//! A board holds at most 255 seeds, so no sum of its bytes ever carries.

use std::hint::select_unpredictable;

use super::{MAX_PITS, Pits};

const ONES: u64 = 0x0101_0101_0101_0101;
const PITS: u64 = (1 << (8 * MAX_PITS)) - 1;

/// One side's pits and store.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Row(u64);

impl Row {
    pub const EMPTY: Self = Self(0);
    /// The index of the store's byte.
    pub const STORE: usize = 7;

    /// A row of these pits and this store.
    pub fn new(pits: &[u8], store: u8) -> Self {
        let mut bytes = [0; 8];
        bytes[..pits.len()].copy_from_slice(pits);
        bytes[Self::STORE] = store;
        Self(u64::from_le_bytes(bytes))
    }

    /// A row with `seeds` in each of the first `pits` pits.
    pub fn even(pits: usize, seeds: u8) -> Self {
        Self::new(&[seeds; MAX_PITS][..pits], 0)
    }

    /// A row with one seed in each pit of the set.
    pub const fn marking(pits: Pits) -> Self {
        // Copies of the set's bits, seven apart, put bit `i` at the start of byte `i`.
        Self((pits.bits() as u64 * 0x0408_1020_4081) & ONES)
    }

    /// The first `pits` pits, then the store.
    pub fn counts(self, pits: usize) -> impl Iterator<Item = u8> {
        (0..pits).chain([Self::STORE]).map(move |at| self.get(at))
    }

    /// A byte for each place.
    pub const fn to_bytes(self) -> [u8; 8] {
        self.0.to_le_bytes()
    }

    /// The inverse of [`Self::to_bytes`].
    pub const fn from_bytes(bytes: [u8; 8]) -> Self {
        Self(u64::from_le_bytes(bytes))
    }

    /// The bytes of a row of `N` pits, with its store right after them.
    #[inline(always)]
    pub const fn packed<const N: usize>(self) -> [u8; 8] {
        (self.0 & PITS | (self.store() as u64) << (8 * N)).to_le_bytes()
    }

    /// The first `N` pits.
    pub fn first_pits<const N: usize>(self) -> [u8; N] {
        let bytes = self.0.to_le_bytes();
        std::array::from_fn(|pit| bytes[pit])
    }

    /// The seeds in a pit, or in [`Self::STORE`].
    pub const fn get(self, at: usize) -> u8 {
        (self.0 >> (8 * at)) as u8
    }

    /// The row with more seeds in one place.
    pub const fn plus(self, at: usize, seeds: u8) -> Self {
        self.with(Self((seeds as u64) << (8 * at)))
    }

    /// The row with fewer seeds in one place.
    pub const fn minus(self, at: usize, seeds: u8) -> Self {
        self.without(Self((seeds as u64) << (8 * at)))
    }

    /// The sum of two rows, place by place. A count in either may be negative, if the sum is not.
    pub const fn with(self, more: Self) -> Self {
        Self(self.0.wrapping_add(more.0))
    }

    /// The difference of two rows, place by place.
    pub const fn without(self, fewer: Self) -> Self {
        Self(self.0.wrapping_sub(fewer.0))
    }

    /// Whether a pit's count is negative. Only for counts from -127 to 127.
    pub(super) const fn has_negative_pit(self) -> bool {
        self.0 & (0x80 * ONES) & PITS != 0
    }

    /// The row with only the pits that hold 255 in the `mask`. It reads a pit with no branch.
    pub const fn within(self, mask: Self) -> Self {
        Self(self.0 & mask.0)
    }

    pub const fn store(self) -> u8 {
        self.get(Self::STORE)
    }

    /// The row with an empty store.
    pub const fn pits(self) -> Self {
        Self(self.0 & PITS)
    }

    /// Place `i` holds the sum of this row's places up to `i`.
    pub const fn running_sums(self) -> Self {
        Self(self.0.wrapping_mul(ONES))
    }

    /// The seeds in the pits.
    pub const fn in_play(self) -> u8 {
        self.running_sums().get(MAX_PITS - 1)
    }

    /// The seeds in the pits and the store.
    pub const fn total(self) -> u8 {
        self.running_sums().get(Self::STORE)
    }

    /// Whether no pit holds a seed.
    pub const fn is_bare(self) -> bool {
        self.0 & PITS == 0
    }

    /// The pits that hold seeds.
    pub const fn occupied(self) -> Pits {
        // Set each non-zero byte's top bit, then gather those bits with a product.
        let low = 0x7f * ONES;
        let tops = (((self.0 & low) + low) | self.0) & !low & PITS;
        Pits::from_bits((tops.wrapping_mul(0x0002_0408_1020_4081) >> 56) as u8)
    }

    /// The seeds in the last of the first `pits` pits. There are none if `pits` is 0.
    pub(super) const fn only_last(self, pits: u8) -> Self {
        Self(self.0 & (0xff << (8 * pits) >> 8))
    }

    /// Among the first `pits` pits, the seeds of the final run of pits that each hold `EVEN` or
    /// `EVEN + 1` seeds.
    #[inline(always)]
    pub(super) const fn last_run<const EVEN: u8>(self, pits: u8) -> Self {
        // Most runs are empty. A predicted branch lets the next move start without waiting for the
        // arithmetic below.
        if ((self.0 << 8) >> (8 * pits)) as u8 & !1 != EVEN {
            return Self::EMPTY;
        }
        let first = (1 << (8 * pits)) - 1;
        let mismatches = ((self.0 & !ONES) ^ (EVEN as u64 * ONES)) & first;
        // The bits in the bytes up to and including the last mismatch, or 0 if there is none.
        let bits_before_run = ((mismatches << 8) | 1).ilog2() & !7;
        Self((self.0 & first) >> bits_before_run << bits_before_run)
    }

    /// This row and `other`, swapped unless `keep`. It costs no branch.
    pub(super) fn swapped_unless(self, other: Self, keep: bool) -> [Self; 2] {
        let change = select_unpredictable(keep, 0, self.0 ^ other.0);
        [Self(self.0 ^ change), Self(other.0 ^ change)]
    }

    /// Mixes this row into `hash`. Only the high bits of the result are well mixed.
    pub(super) const fn quick_hash(self, hash: u64) -> u64 {
        (hash.rotate_left(32) ^ self.0).wrapping_mul(HASH_MULTIPLIER)
    }

    /// Mixes this row into every bit of `hash`. For one `hash`, no two rows give the same result.
    pub(super) const fn fingerprint(self, hash: u64) -> u64 {
        const fn mix(word: u64) -> u64 {
            (word ^ word >> 32).wrapping_mul(HASH_MULTIPLIER)
        }
        mix(mix(hash ^ self.0)).rotate_left(29)
    }
}

/// 2**64 over the golden ratio, as in Fibonacci hashing. It is odd, so multiplying by it is
/// invertible, and every bit of the other factor affects the high bits.
pub const HASH_MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sets_of_pits_see_every_count_in_every_pit() {
        for set in (0..1 << MAX_PITS).map(Pits::from_bits) {
            let row = |seeds| set.fold(Row::EMPTY, |row, pit| row.plus(pit, seeds));
            assert_eq!(Row::marking(set), row(1));
            for seeds in 1..=255 {
                assert_eq!(row(seeds).plus(Row::STORE, 255).occupied(), set);
            }
        }
    }
}
