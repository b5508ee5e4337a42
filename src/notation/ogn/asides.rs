//! Where a `{comment}` or a `(variation)` ends. Only variations nest.
//!
//! One that is left open must not swallow the moves or the games after it.

use super::{Holds, after_digits, tags};

/// The most lines within round brackets that may look like the start of a game. It bounds how far
/// the reader looks for the end of an aside that has none.
const MOST_QUOTED_GAMES: usize = 8;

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
    let (mut depth, mut comment, mut next_game, mut games) = (0, None, None, 0);
    let (mut skipped_to, mut line_end) = (0, 0);
    for (at, byte) in text.bytes().enumerate() {
        match (byte, comment) {
            _ if at < skipped_to => continue,
            (b'\n', _) if holds == Holds::Many && opens_game(text, at) => {
                next_game = next_game.or(Some(at));
                games += usize::from(comment.is_none());
                let is_tag = text[at..].trim_start().starts_with('[');
                if comment.is_none() && (is_tag || games > MOST_QUOTED_GAMES) {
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
                if at >= line_end && (byte == b';' || text[..at].ends_with('\n')) =>
            {
                let rest = text[at..].split('\n').next().unwrap_or_default();
                line_end = at + rest.len();
                if rest.matches(')').count() <= rest.matches('(').count() {
                    skipped_to = line_end;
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
