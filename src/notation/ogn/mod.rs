//! OGN, Aualé's game record, with the extensions of `docs/reference/notation.md`.
//!
//! OGN is modelled on chess's PGN. The writer keeps to this grammar, and the reader also takes what
//! people and other programs type.
//!
//! ```text
//! game       tag* line result?
//! tag        [Name "value"]
//! line       (number | move | gain | note)*
//! note       mark | {comment} | (line)
//! ```

mod comments;
mod tags;

mod read;
mod write;

pub use read::{Games, GivenRules, read, split};
pub use write::{numbered, write};

use crate::error::{Result, refuse};

/// The longest text that is read or written.
pub const MAX_BYTES: usize = 256 << 20;
/// A move or a variation takes far more memory than its text, so one game has limits of its own.
const MAX_ITEMS: usize = 1_000_000;
const MAX_VARIATIONS: usize = 100_000;

/// How much of a game has been read or written, variations included.
#[derive(Default)]
struct SizeCounter {
    items: usize,
    variations: usize,
}

impl SizeCounter {
    /// Counts moves, notes, or tags that are not standard.
    fn add_items(&mut self, count: usize) -> Result<()> {
        self.items += count;
        if self.items > MAX_ITEMS {
            refuse!("the game is over the limit of {MAX_ITEMS} moves, notes and tags");
        }
        Ok(())
    }

    /// Counts a variation, which is also a note.
    fn add_variation(&mut self) -> Result<()> {
        self.variations += 1;
        if self.variations > MAX_VARIATIONS {
            refuse!("the game is over the limit of {MAX_VARIATIONS} variations");
        }
        Ok(())
    }
}

/// The pit that a letter names, in either case.
pub fn pit_of_letter(letter: char) -> Option<usize> {
    letter.is_ascii_alphabetic().then(|| letter.to_ascii_lowercase() as usize - 'a' as usize)
}

/// The rest of `text` after its leading digits, or `None` if it has none.
fn after_digits(text: &str) -> Option<&str> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    (rest.len() < text.len()).then_some(rest)
}
