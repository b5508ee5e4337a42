//! What the two tree searches have in common: `search`, which estimates, and `solver`, which proves.

mod abdada;
mod bounds;
mod move_picker;

mod progress;

pub(crate) use abdada::Abdada;
pub use bounds::Bounds;
pub(crate) use move_picker::MovePicker;
pub use progress::{Progress, ValueBounds};

use crate::game::Position;

/// A position's value and best play.
#[derive(Clone, Debug, PartialEq)]
pub struct Analysis {
    /// The mover's store less the other's, at the end of the game.
    pub value: i32,
    /// The value before it is rounded.
    pub estimate: f64,
    /// What is proven of the value.
    pub bounds: Bounds,
    /// Whether the value is proven, and the mover's turn in the line reaches it.
    pub exact: bool,
    /// The principal variation, which starts with the best move.
    pub line: Vec<usize>,
    /// How many moves at the start of the line are the mover's, replays included.
    pub turn_length: usize,
    /// The turns that a search looked ahead, or the length of a solved line.
    pub depth: usize,
    /// The positions expanded.
    pub nodes: u64,
}

impl Analysis {
    /// The analysis of a solved `root`, whose `line` goes to the end of the game.
    pub(crate) fn proven(root: Position, value: i32, line: Vec<usize>, nodes: u64) -> Self {
        let turn_length = root.turn_length(&line);
        let (estimate, bounds) = (value.into(), Bounds::between(value, value));
        Self { value, estimate, bounds, exact: true, depth: line.len(), line, turn_length, nodes }
    }
}
