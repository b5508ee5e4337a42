//! Where a `{comment}` or a `(variation)` ends. Only variations nest.
//!
//! One that is left open must not swallow the games after it, so among many games it cannot run
//! into the next.

use super::{Holds, tags};

/// An aside that is never closed.
pub struct Unclosed {
    pub is_comment: bool,
    /// The bytes up to where another game may begin.
    pub len: usize,
}

/// Whether `text` opens with the number of South's first move.
pub fn is_move_one(text: &str) -> bool {
    text.starts_with("1.") && !text.starts_with("1..")
}

/// Whether the text after a line break looks like the start of a game.
fn opens_game(text: &str) -> bool {
    text.strip_prefix('\n').map_or_else(|| tags::is_meant(text, true), is_move_one)
}

/// The bytes of the aside that opens `text`.
pub fn len(text: &str, holds: Holds) -> Result<usize, Unclosed> {
    let (mut depth, mut is_comment, mut next_game) = (0, false, None);
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            b'\n' if holds == Holds::Many && next_game.is_none() && opens_game(&text[at + 1..]) => {
                next_game = Some(at);
                // A comment may quote a game, unless another comment shows it to be unclosed.
                if !is_comment {
                    break;
                }
            }
            b'{' if next_game.is_some() => break,
            b'{' | b'}' => (is_comment, next_game) = (byte == b'{', None),
            b'(' if !is_comment => depth += 1,
            b')' if !is_comment => depth -= 1,
            _ => continue,
        }
        if depth == 0 && !is_comment {
            return Ok(at + 1);
        }
    }
    Err(Unclosed { is_comment, len: next_game.unwrap_or(text.len()) })
}
