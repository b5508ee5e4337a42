//! Finds the bracket that closes a `{comment}` or a `(variation)`. Only variations nest.
//!
//! An unclosed bracket must not swallow the moves or the games after it.

use super::GameCount;
use crate::notation::ogn::{after_digits, tags};
use crate::notation::result::{GameResult, UNFINISHED};

/// A comment or a variation that is never closed.
pub struct Unclosed {
    pub is_comment: bool,
    /// How many bytes to skip before reading resumes.
    pub len: usize,
}

/// Whether `text` starts with the number of South's first move.
pub fn is_move_one(text: &str) -> bool {
    text.starts_with("1.") && !text.starts_with("1..")
}

/// Whether a game seems to begin after the line break `at`.
fn game_starts_after(text: &str, at: usize) -> bool {
    let line = text[at + 1..].trim_start_matches([' ', '\t']);
    // A variation may itself start with move 1, perhaps after a comment.
    tags::looks_like_tag(line, true)
        || (is_move_one(line) && !text[..at].trim_end().ends_with(['(', '}']))
}

fn has_move_number(text: &str) -> bool {
    text.split_whitespace().filter_map(after_digits).any(|rest| rest.starts_with('.'))
}

/// Whether the line break `at` only wraps a remark, although the next line looks like the start of
/// a game.
fn is_line_wrap(text: &str, at: usize) -> bool {
    let last_word =
        text[..at].rsplit('\n').next().and_then(|line| line.split_whitespace().next_back());
    let continues =
        last_word.is_some_and(|word| word != UNFINISHED && GameResult::read(word).is_none());
    continues && !text[at..].trim_start().starts_with('[')
}

/// The length of the first line of `text`. If that line has an unmatched `)`, the error is its offset.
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

/// The length in bytes of the comment or variation at the start of `text`, with its brackets.
pub fn len(text: &str, game_count: GameCount) -> Result<usize, Unclosed> {
    let (mut depth, mut comment, mut next_game) = (0, None, None);
    let (mut skipped_to, mut checked_to) = (0, 0);
    for (at, byte) in text.bytes().enumerate() {
        match (byte, comment) {
            _ if at < skipped_to => continue,
            (b'\n', _) if game_count == GameCount::Many && game_starts_after(text, at) => {
                let is_first = next_game.is_none();
                next_game.get_or_insert(at);
                if comment.is_none() && !(is_first && is_line_wrap(text, at)) {
                    break;
                }
            }
            // A comment may quote moves or a game. But if another `{` follows the quote, the first
            // comment was probably left unclosed.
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
