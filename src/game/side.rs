//! The two players.

/// A player. South moves first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    South = 0,
    North = 1,
}

impl Side {
    pub fn other(self) -> Self {
        self.other_unless(false)
    }

    /// The letter of one of its pits: from `A` for South, and from `a` for North.
    pub fn letter(self, pit: usize) -> char {
        char::from(if self == Self::South { b'A' } else { b'a' } + pit as u8)
    }

    /// The opponent, unless `keep`. It costs no branch.
    pub fn other_unless(self, keep: bool) -> Self {
        if (self == Self::South) == keep { Self::South } else { Self::North }
    }
}
