//! The two players.

/// A player. South moves first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// The first player.
    South = 0,
    /// The second player.
    North = 1,
}

impl Side {
    /// The opponent.
    #[inline]
    pub fn other(self) -> Self {
        self.other_unless(false)
    }

    /// The opponent, unless `keep`. It costs no branch.
    #[inline]
    pub fn other_unless(self, keep: bool) -> Self {
        if (self == Self::South) == keep { Self::South } else { Self::North }
    }
}
