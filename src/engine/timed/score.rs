//! What the timed search counts in: the final margin of the side to move, in [`UNIT`]s.
//!
//! A proven result gets no bonus. With one, the losing side would prefer a large estimated loss to a
//! small proven one, and so every estimate would overstate the leader's margin.

pub use crate::network::UNIT;

/// More than the distance between any two margins.
pub const INFINITE: i32 = 512 * UNIT;

/// A value for the side to move.
#[derive(Clone, Copy, Debug, Default)]
pub struct Score {
    pub value: i32,
    /// Whether it rests on finished games and exact endgames alone, with no estimate.
    pub proven: bool,
}

impl Score {
    /// The score of a game that ends with this margin.
    #[inline(always)]
    pub fn proven(margin: i32) -> Self {
        Self { value: UNIT * margin, proven: true }
    }

    /// The nearest margin in whole seeds.
    pub fn margin(self) -> i32 {
        (f64::from(self.value) / f64::from(UNIT)).round_ties_even() as i32
    }
}

/// The least and the most that the mover's final margin is proven to be, in seeds.
#[derive(Clone, Copy)]
pub struct Margins {
    pub lower: i32,
    pub upper: i32,
}

impl Margins {
    /// The score for a `guess` at the margin, in [`UNIT`]s.
    #[inline(always)]
    pub fn score(self, guess: i32) -> Score {
        Score { value: guess.max(UNIT * self.lower).min(UNIT * self.upper), proven: false }
    }
}

/// Only values strictly between these need be exact.
#[derive(Clone, Copy)]
pub struct Window {
    pub alpha: i32,
    pub beta: i32,
}

impl Window {
    pub const WHOLE: Self = Self { alpha: -INFINITE, beta: INFINITE };

    /// The window that only asks whether a value is above alpha.
    #[inline(always)]
    pub fn scout(self) -> Self {
        Self { beta: self.alpha + 1, ..self }
    }

    /// The same window for the other side.
    #[inline(always)]
    pub fn turned(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }
}
