//! OGN, Aualé's game record, with the extensions of `docs/reference/notation.md`.
//!
//! OGN is modelled on chess's PGN. Reading goes from text to [`tokens`], which the [`builder`]
//! turns into a record, while [`mod@read`] decides where each game ends. A *remark* is free text
//! that is neither a `{comment}` nor a valid variation, such as `(time trouble)`. It is kept as a comment.
//!
//! Each group of modules uses only those above it.

mod comments;
mod gains;
mod size;

mod moves;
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

use crate::rules::Rules;

/// The longest text that is read or written.
pub const MAX_BYTES: usize = 256 << 20;

/// What a caller says of the rules of a text's games.
#[derive(Clone, Copy)]
pub enum GivenRules {
    /// Nothing: a game with no `Variant` tag is Oware.
    None,
    /// The rules of a game with no `Variant` tag.
    IfUntagged(Rules),
    /// The rules of every game. A `Variant` tag must agree with them.
    Required(Rules),
}

impl GivenRules {
    /// The rules of a game with no `Variant` tag.
    fn untagged(self) -> Rules {
        match self {
            Self::None => Rules::default_oware(),
            Self::IfUntagged(rules) | Self::Required(rules) => rules,
        }
    }

    fn required(self) -> Option<Rules> {
        if let Self::Required(rules) = self { Some(rules) } else { None }
    }
}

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
