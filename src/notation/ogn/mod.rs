//! OGN, Aualé's game record, with the extensions of `docs/notation.md`.
//!
//! Each group of modules uses only those above it.

mod comments;
mod moves;
mod size;

mod tags;

mod asides;

mod tokens;

mod numbers;

mod header;
mod notes;

mod builder;

mod read;
mod write;

pub use moves::{letter, pit_of_letter};
pub use read::{Games, read, split};
pub use write::{numbered, write};

/// The longest text that is read or written.
pub const MAX_BYTES: usize = 256 << 20;

/// How many games a text may hold.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Holds {
    One,
    Many,
}

/// What follows the digits that open `text`, if any do.
fn after_digits(text: &str) -> Option<&str> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    (rest.len() < text.len()).then_some(rest)
}
