//! A set of pits in a byte.

/// A set of pits, a bit each. It iterates from pit 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pits(u8);

impl Pits {
    /// The set in which bit `i` stands for pit `i`.
    pub const fn from_bits(bits: u8) -> Self {
        Self(bits)
    }

    /// Every pit of a row of so many `pits`.
    pub const fn all(pits: usize) -> Self {
        Self((1 << pits) - 1)
    }

    pub const fn only(pit: usize) -> Self {
        Self(1 << pit)
    }

    /// The inverse of [`Self::from_bits`].
    pub const fn bits(self) -> u8 {
        self.0
    }

    /// Whether `pit`, which is at most [`super::MAX_PITS`], is in the set.
    pub const fn contains(self, pit: usize) -> bool {
        self.0 >> pit & 1 != 0
    }

    pub const fn with(self, pit: usize) -> Self {
        Self(self.0 | 1 << pit)
    }

    /// The set with `pit` in it, if `wanted`. It costs no branch.
    pub const fn with_if(self, pit: usize, wanted: bool) -> Self {
        Self(self.0 | (wanted as u8) << pit)
    }

    /// The pits of this set that are not in `others`.
    pub const fn without(self, others: Self) -> Self {
        Self(self.0 & !others.0)
    }

    /// The pits of this set that pass `test`.
    pub fn such_that(self, test: impl Fn(usize) -> bool) -> Self {
        self.filter(|&pit| test(pit)).fold(Self::default(), Self::with)
    }

    /// Whether the set holds more than one pit.
    pub const fn has_several(self) -> bool {
        self.0 & self.0.wrapping_sub(1) != 0
    }

    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }
}

impl Iterator for Pits {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        let pit = (self.0 != 0).then_some(self.0.trailing_zeros() as usize)?;
        self.0 &= self.0 - 1;
        Some(pit)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = self.0.count_ones() as usize;
        (len, Some(len))
    }
}

impl ExactSizeIterator for Pits {}

impl DoubleEndedIterator for Pits {
    fn next_back(&mut self) -> Option<usize> {
        let pit = self.0.checked_ilog2()?;
        self.0 ^= 1 << pit;
        Some(pit as usize)
    }
}
