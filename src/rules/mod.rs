//! The choice of a game: its variant and its size.

pub mod kalah;
pub mod oware;

use std::fmt;
use std::str::FromStr;

use crate::board::{MAX_PITS, MAX_SEEDS};
use crate::error::{Error, Result, excerpt, refuse};

/// The pits a side of the usual board.
pub const USUAL_PITS: u64 = 6;
/// The seeds a pit of the usual start.
pub const USUAL_SEEDS: u64 = 4;

/// What happens in Kalah when the last seed lands in an empty pit of the mover's own.
///
/// The numbers are the least value of `faces_seeds` with which [`Self::takes`] captures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Capture {
    /// It and the facing seeds are captured, if there are any facing seeds.
    #[default]
    Standard = 1,
    /// It and the facing seeds are captured, even if there are none.
    Empty = 0,
    /// Nothing.
    None = 2,
}

impl Capture {
    /// Whether a last seed in the mover's row captures, given that it lies `alone` in its pit and
    /// whether it `faces_seeds`.
    #[inline(always)]
    pub fn takes(self, alone: bool, faces_seeds: bool) -> bool {
        alone & (u8::from(faces_seeds) >= self as u8)
    }

    /// The rule's name in Python, on the command line and in records.
    pub fn name(self) -> &'static str {
        match self {
            Self::Standard => "standard",
            Self::Empty => "empty",
            Self::None => "none",
        }
    }
}

impl FromStr for Capture {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match [Self::Standard, Self::Empty, Self::None].into_iter().find(|c| c.name() == name) {
            Some(capture) => Ok(capture),
            None => {
                refuse!("capture must be 'standard', 'empty' or 'none', not {:?}", excerpt(name))
            }
        }
    }
}

/// A game and its option.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Variant {
    /// See [`crate::rules::kalah`].
    Kalah(Capture),
    /// See [`crate::rules::oware`].
    Oware {
        /// Whether a store of more than half the seeds ends the game.
        end_at_majority: bool,
    },
}

/// A variant on a board of a size that fits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rules {
    variant: Variant,
    pits: u8,
    seeds: u8,
}

impl Rules {
    /// Checks the size: `pits` a side, which start with `seeds` each.
    pub fn new(variant: Variant, pits: u64, seeds: u64) -> Result<Self> {
        if !(1..=MAX_PITS as u64).contains(&pits) {
            refuse!("pits must be from 1 to {MAX_PITS}, not {pits}");
        }
        let most = MAX_SEEDS / (2 * pits);
        if !(1..=most).contains(&seeds) {
            refuse!(
                "seeds must be from 1 to {most} with pits={pits}, not {seeds}: \
                 a board holds up to {MAX_SEEDS} seeds"
            );
        }
        Ok(Self { variant, pits: pits as u8, seeds: seeds as u8 })
    }

    /// The same board under another variant.
    pub fn with_variant(self, variant: Variant) -> Self {
        Self { variant, ..self }
    }

    /// The game.
    #[inline]
    pub fn variant(self) -> Variant {
        self.variant
    }

    /// The pits a side.
    #[inline]
    pub fn pits(self) -> usize {
        self.pits.into()
    }

    /// The seeds in each pit at the start.
    pub fn seeds(self) -> u8 {
        self.seeds
    }
}

/// The call that makes these rules.
impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = format!("pits={}, seeds={}", self.pits, self.seeds);
        match self.variant {
            Variant::Kalah(Capture::Standard) => write!(f, "Kalah({size})"),
            Variant::Kalah(capture) => write!(f, "Kalah({size}, capture='{}')", capture.name()),
            Variant::Oware { end_at_majority: true } => write!(f, "Oware({size})"),
            Variant::Oware { .. } => write!(f, "Oware({size}, end_at_majority=False)"),
        }
    }
}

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

/// Why a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// Kalah: a row's pits are empty.
    EmptyRow,
    /// Oware: a store holds more than half the seeds.
    Majority,
    /// Oware: the mover has no legal move.
    NoMove,
    /// Oware: a position came again.
    Repetition,
}

impl Reason {
    /// The reason's name in Python.
    pub fn name(self) -> &'static str {
        match self {
            Self::EmptyRow => "empty_row",
            Self::Majority => "majority",
            Self::NoMove => "no_move",
            Self::Repetition => "repetition",
        }
    }
}
