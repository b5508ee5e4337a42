//! Scores and windows. A *value* is the mover's store less the other's at the end of the game. Here
//! it is in fixed point: [`UNIT`] is one seed.
//!
//! A proven result gets no bonus. With one, the losing side would prefer a large estimated loss to
//! a small proven one, and so every estimate would overstate the winner's value.

use std::ops::Neg;

use crate::alphabeta::Bounds;
pub use crate::network::UNIT;

/// More than the distance between any two values.
pub const INFINITE: i32 = 512 * UNIT;
/// The error of a static evaluation that does not predict its own.
pub const USUAL_ERROR: i32 = UNIT;

/// A static evaluation for the side to move.
#[derive(Clone, Copy, Default)]
pub struct Eval {
    pub value: i32,
    /// The expected size of the value's error. It is above 0.
    pub error: i32,
}

/// A value for the side to move.
#[derive(Clone, Copy, Debug, Default)]
pub struct Score {
    pub value: i32,
    /// Whether the value rests on finished games and an exact tablebase alone, with no estimate.
    pub proven: bool,
}

impl Score {
    /// The score of a proven `value`, given in whole seeds.
    pub fn proven(value: i32) -> Self {
        Self { value: UNIT * value, proven: true }
    }

    /// A static evaluation, clamped to the proven `bounds` on the value, which are in whole seeds.
    pub fn estimated(eval: i32, bounds: Bounds) -> Self {
        Self { value: eval.max(UNIT * bounds.lower).min(UNIT * bounds.upper), proven: false }
    }

    /// The value in seeds.
    pub fn seeds(self) -> f64 {
        f64::from(self.value) / f64::from(UNIT)
    }
}

/// The same score for the other side.
impl Neg for Score {
    type Output = Self;

    fn neg(self) -> Self {
        Self { value: -self.value, ..self }
    }
}

/// An alpha-beta window. Only values strictly inside it need to be exact.
#[derive(Clone, Copy)]
pub struct Window {
    pub alpha: i32,
    pub beta: i32,
}

impl Window {
    pub const FULL: Self = Self { alpha: -INFINITE, beta: INFINITE };

    /// The null window that only asks whether a value is above alpha.
    pub fn null(self) -> Self {
        Self { beta: self.alpha + 1, ..self }
    }
}

/// The same window for the other side.
impl Neg for Window {
    type Output = Self;

    fn neg(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }
}
