//! CodinGame's "Simple Awalé": its turn, its text, and many turns at once.

mod turn;

pub mod batch;
pub mod text;

pub use turn::{Bowls, MAX_GRAINS, RESERVE, Turn};
