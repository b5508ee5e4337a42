//! Where a `{comment}` or a `(variation)` ends. Only variations nest.
//!
//! One that is left open must not swallow the moves or the games after it.

use super::{Holds, after_digits, tags};
use crate::notation::result::{Standing, UNFINISHED};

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

/// Whether the line break `at` only wraps a remark, although the next line opens like a game.
fn is_wrapped(text: &str, at: usize) -> bool {
    let last_word =
        text[..at].rsplit('\n').next().and_then(|line| line.split_whitespace().next_back());
    let goes_on =
        last_word.is_some_and(|word| word != UNFINISHED && Standing::read(word).is_none());
    goes_on && !text[at..].trim_start().starts_with('[')
}

/// The bytes of the first line of `text`, or else the place of a `)` on it that has no `(`.
fn line_len(text: &str) -> Result<usize, usize> {
    let mut depth = 0;
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            b'\n' => return Ok(at),
            b')' if depth == 0 => return Err(at),
            b')' => depth -= 1,
            b'(' => depth += 1,
            _ => {}
        }
    }
    Ok(text.len())
}

/// The bytes of the aside that opens `text`.
pub fn len(text: &str, holds: Holds) -> Result<usize, Unclosed> {
    let (mut depth, mut comment, mut next_game) = (0, None, None);
    let (mut skipped_to, mut checked_to) = (0, 0);
    for (at, byte) in text.bytes().enumerate() {
        match (byte, comment) {
            _ if at < skipped_to => continue,
            (b'\n', _) if holds == Holds::Many && opens_game(text, at) => {
                let is_first = next_game.is_none();
                next_game.get_or_insert(at);
                if comment.is_none() && !(is_first && is_wrapped(text, at)) {
                    break;
                }
            }
            // A comment may quote moves or a game, unless another comment then begins.
            (b'{', Some(start))
                if next_game.is_some_and(|game| game > start)
                    || has_move_number(&text[start..at]) =>
            {
                return Err(Unclosed { is_comment: true, len: next_game.unwrap_or(at) });
            }
            (b'{', _) => comment = Some(at),
            (b'}', _) => {
                next_game = next_game.filter(|&game| comment.is_none_or(|start| game < start));
                comment = None;
            }
            (b'(', None) => depth += 1,
            (b')', None) => depth -= 1,
            // The rest of the line is a comment, unless it closes a remark such as "(late; sorry)".
            (b';' | b'%', None)
                if at >= checked_to && (byte == b';' || text[..at].ends_with('\n')) =>
            {
                match line_len(&text[at..]) {
                    Ok(len) => skipped_to = at + len,
                    Err(close) => checked_to = at + close,
                }
            }
            _ => continue,
        }
        if depth == 0 && comment.is_none() {
            return Ok(at + 1);
        }
    }
    Err(Unclosed { is_comment: comment.is_some(), len: next_game.unwrap_or(text.len()) })
}
