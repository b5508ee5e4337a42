//! Where a `{comment}` or a `(variation)` ends. Only variations nest.
//!
//! One that is left open must not swallow the moves or the games after it.

use super::{Holds, after_digits, tags};

/// An aside that is never closed.
pub struct Unclosed {
    pub is_comment: bool,
    /// The bytes up to where reading may go on.
    pub len: usize,
}

/// Whether `text` opens with the number of South's first move.
pub fn is_move_one(text: &str) -> bool {
    text.starts_with("1.") && !text.starts_with("1..")
}

/// Whether a game seems to begin after the line break `at`.
fn opens_game(text: &str, at: usize) -> bool {
    let line = text[at + 1..].trim_start_matches([' ', '\t']);
    // A variation may itself open with move 1, perhaps after a comment.
    tags::is_meant(line, true)
        || (is_move_one(line) && !text[..at].trim_end().ends_with(['(', '}']))
}

fn has_move_number(text: &str) -> bool {
    text.split_whitespace().filter_map(after_digits).any(|rest| rest.starts_with('.'))
}

/// The bytes of the aside that opens `text`.
pub fn len(text: &str, holds: Holds) -> Result<usize, Unclosed> {
    let (mut depth, mut comment, mut next_game) = (0, None, None);
    for (at, byte) in text.bytes().enumerate() {
        match (byte, comment) {
            (b'\n', _) if holds == Holds::Many && next_game.is_none() && opens_game(text, at) => {
                next_game = Some(at);
                if comment.is_none() {
                    break;
                }
            }
            // A comment may quote moves or a game, unless another comment then begins.
            (b'{', Some(start)) if next_game.is_some() || has_move_number(&text[start..at]) => {
                return Err(Unclosed { is_comment: true, len: next_game.unwrap_or(at) });
            }
            (b'{', _) => comment = Some(at),
            (b'}', _) => (comment, next_game) = (None, None),
            (b'(', None) => depth += 1,
            (b')', None) => depth -= 1,
            _ => continue,
        }
        if depth == 0 && comment.is_none() {
            return Ok(at + 1);
        }
    }
    Err(Unclosed { is_comment: comment.is_some(), len: next_game.unwrap_or(text.len()) })
}
