//! OGN, Aualé's game record, with the extensions of `docs/reference/notation.md`.
//!
//! OGN is modelled on chess's PGN. Reading goes from text to [`tokens`], which the [`builder`]
//! turns into a record, while [`mod@read`] decides where each game ends. A *remark* is free text
//! that is neither a `{comment}` nor a valid variation, such as `(time trouble)`. It is kept as a comment.
//!
//! Each group of modules uses only those above it.

mod comments;
mod moves;
mod size;

mod tags;

mod brackets;

mod tokens;

mod numbers;

mod header;
mod notes;

mod builder;

mod read;
mod write;

pub use moves::pit_of_letter;
pub use read::{Games, read, split};
pub use write::{numbered, write};

/// The longest text that is read or written.
pub const MAX_BYTES: usize = 256 << 20;

/// How many games a text may hold.
#[derive(Clone, Copy, PartialEq, Eq)]
enum GameCount {
    One,
    Many,
}

/// The rest of `text` after its leading digits, or `None` if it has none.
fn after_digits(text: &str) -> Option<&str> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    (rest.len() < text.len()).then_some(rest)
}
