//! Where seeds lie and where they fall. No game's rules are stated here.

mod pits;
mod sowing;

mod row;

mod effect;

pub use effect::{Effect, EffectTables, Effects};
pub use pits::Pits;
pub use row::{HASH_MULTIPLIER, Row};
pub use sowing::{Place, Route, Sowing};

/// The most pits a side: with the store, they fill the eight bytes of a [`Row`].
pub const MAX_PITS: usize = 7;
/// The most seeds on a board, stores included.
pub const MAX_SEEDS: u64 = 255;

/// One of a board's rows.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Whose {
    /// The row of the side whose viewpoint it is.
    Own,
    /// The row of that side's opponent.
    Other,
}

impl Whose {
    /// A pit of this row.
    pub const fn pit(self, pit: usize) -> Place {
        match self {
            Self::Own => Place::Own(pit),
            Self::Other => Place::Other(pit),
        }
    }

    /// What this row is called after [`Board::flipped_unless`].
    pub fn flipped_unless(self, keep: bool) -> Self {
        if matches!(self, Self::Own) == keep { Self::Own } else { Self::Other }
    }
}

/// Both rows, from one side's viewpoint: the mover's, unless stated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Board {
    /// The row of the side whose viewpoint it is.
    pub own: Row,
    /// The row of that side's opponent.
    pub other: Row,
}

impl Board {
    /// The board from the other side.
    pub const fn flipped(self) -> Self {
        Self { own: self.other, other: self.own }
    }

    /// The board from the other side, unless `keep`. It costs no branch.
    pub fn flipped_unless(self, keep: bool) -> Self {
        let [own, other] = self.own.swapped_unless(self.other, keep);
        Self { own, other }
    }

    /// The seeds in one place.
    pub const fn get(self, place: Place) -> u8 {
        match place {
            Place::Own(pit) => self.own.get(pit),
            Place::Store => self.own.store(),
            Place::Other(pit) => self.other.get(pit),
        }
    }

    pub const fn row(self, row: Whose) -> Row {
        match row {
            Whose::Own => self.own,
            Whose::Other => self.other,
        }
    }

    /// The sum of two boards, place by place, as in [`Row::with`].
    pub const fn with(self, more: Self) -> Self {
        Self { own: self.own.with(more.own), other: self.other.with(more.other) }
    }

    /// The board with empty stores.
    pub const fn pits(self) -> Self {
        Self { own: self.own.pits(), other: self.other.pits() }
    }

    /// The seeds in all the pits.
    pub const fn in_play(self) -> u8 {
        self.own.with(self.other).in_play()
    }

    /// The seeds in all the pits and stores.
    pub const fn total(self) -> u8 {
        self.own.with(self.other).total()
    }

    /// The *lead*: the store of `own` less that of `other`, as the board stands.
    pub const fn lead(self) -> i32 {
        self.own.store() as i32 - self.other.store() as i32
    }

    /// A hash with all its bits well mixed, so that it can be summed or compared. Each `salt` gives
    /// an unrelated one.
    pub const fn fingerprint(self, salt: u64) -> u64 {
        self.other
            .fingerprint(self.own.fingerprint(salt.wrapping_add(1).wrapping_mul(HASH_MULTIPLIER)))
    }

    /// A hash with well-mixed high bits. Different boards may share it.
    pub const fn quick_hash(self) -> u64 {
        self.other.quick_hash(self.own.quick_hash(0))
    }
}
