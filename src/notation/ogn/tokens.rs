//! A record's text as tokens. Comments, variations and gains are dropped.

use std::collections::VecDeque;

use super::{UNFINISHED, is_name_char};
use crate::error::{Error, Result, excerpt, refuse};
use crate::rules::USUAL_PITS;

/// What a record is made of.
pub enum Token {
    /// A name and its unescaped value.
    Tag(String, String),
    /// A pit's letter: from `A` for South, and from `a` for North.
    Move(char),
    /// A move number, with its full stop.
    Number(u64),
    /// Digits with no full stop, which may be a move number or may stand for moves.
    Digits(String),
    /// A score or `*`.
    Result(String),
}

/// The tokens of a text, each with its line. An error is the last item.
pub struct Tokens<'a> {
    rest: &'a str,
    line: usize,
    /// South's last letter.
    last_letter: char,
    /// Whether there has been a move, without which a `+N` cannot be a gain.
    has_moved: bool,
    /// What is left of the last word, which can hold many tokens.
    ready: VecDeque<(usize, Token)>,
}

impl<'a> Tokens<'a> {
    /// The tokens of a record for a board of `pits` pits a side. On a small board, the usual
    /// letters are still moves, if illegal ones.
    pub fn new(text: &'a str, pits: usize) -> Self {
        let last_letter = char::from(b'A' + pits.max(USUAL_PITS as usize) as u8 - 1);
        Self { rest: text, line: 1, last_letter, has_moved: false, ready: VecDeque::new() }
    }
}

impl Iterator for Tokens<'_> {
    type Item = Result<(usize, Token)>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() {
            let (text, line) = (std::mem::take(&mut self.rest), self.line);
            let emit = |token| self.ready.push_back((line, token));
            let after = match text.chars().next()? {
                '{' | '(' => skip_aside(text),
                '[' => tag(text, emit),
                first if is_blank(first) => Ok(text.trim_start_matches(is_blank)),
                '+' if !self.has_moved => {
                    Err(not_a_move(text.split(is_blank).next().unwrap_or_default()))
                }
                _ => word(text, self.last_letter, emit),
            };
            match after {
                Ok(after) => self.rest = after,
                Err(error) => {
                    self.ready.clear();
                    return Some(Err(error.on_line(line)));
                }
            }
            self.line += text[..text.len() - self.rest.len()].matches('\n').count();
        }
        self.has_moved |= matches!(self.ready.front(), Some((_, Token::Move(_))));
        self.ready.pop_front().map(Ok)
    }
}

/// A BOM is blank because joined files carry one in the middle.
fn is_blank(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}'
}

/// The text after the comment or variation that opens it. Only variations nest.
fn skip_aside(text: &str) -> Result<&str> {
    let (mut depth, mut in_comment) = (0, false);
    for (at, c) in text.char_indices() {
        match c {
            '{' | '}' => in_comment = c == '{',
            '(' if !in_comment => depth += 1,
            ')' if !in_comment => depth -= 1,
            _ => continue,
        }
        if depth == 0 && !in_comment {
            return Ok(&text[at + 1..]);
        }
    }
    refuse!("a {} is never closed", if in_comment { "{comment}" } else { "(variation)" })
}

/// Reads the tag that opens `text`, and returns what follows it.
fn tag(text: &str, mut emit: impl FnMut(Token)) -> Result<&str> {
    let malformed = || {
        let line = text.lines().next().unwrap_or_default();
        refuse!("a tag is [Name \"value\"], not {}", excerpt(line).replace(char::is_control, " "))
    };
    let start = text[1..].trim_start();
    let (name, rest) = start.split_at(start.find(|c| !is_name_char(c)).unwrap_or(start.len()));
    let Some(quoted) = rest.trim_start().strip_prefix('"').filter(|_| !name.is_empty()) else {
        return malformed();
    };
    let (mut value, mut chars) = (String::new(), quoted.chars());
    loop {
        match chars.next() {
            Some('"') => break,
            Some('\\') => match chars.next() {
                Some('\n') | None => {}
                Some(c @ ('\\' | '"')) => value.push(c),
                Some(c) => value.extend(['\\', c]),
            },
            Some('\n') | None => return malformed(),
            Some(c) => value.push(c),
        }
    }
    emit(Token::Tag(name.to_owned(), value));
    chars.as_str().trim_start().strip_prefix(']').map_or_else(malformed, Ok)
}

/// Reads the word that opens `text`: any run of move numbers, moves and gains, or a result.
fn word(text: &str, last_letter: char, mut emit: impl FnMut(Token)) -> Result<&str> {
    let end = text.find(|c| is_blank(c) || matches!(c, '{' | '(' | '[')).unwrap_or(text.len());
    let (word, after) = text.split_at(end);
    let mut rest = word;
    while let Some(first) = rest.chars().next() {
        let after_number = after_digits(rest);
        let dots = after_number.unwrap_or(rest);
        let is_score =
            after_number.and_then(|r| after_digits(r.strip_prefix(['-', '–'])?)) == Some("");
        rest = if ('A'..=last_letter).contains(&first.to_ascii_uppercase()) {
            emit(Token::Move(first));
            &rest[1..]
        } else if rest == UNFINISHED || is_score {
            emit(Token::Result(rest.replace('–', "-")));
            ""
        } else if let Some(rest) = rest.strip_prefix('+').and_then(after_digits) {
            rest
        } else if dots.starts_with(['.', '…']) {
            if let Some(after) = after_number {
                emit(number(&rest[..rest.len() - after.len()]));
            }
            dots.trim_start_matches(['.', '…'])
        } else if after_digits(word) == Some("") {
            let has_dot = after.trim_start_matches(' ').starts_with(['.', '…']);
            emit(if has_dot { number(word) } else { Token::Digits(word.to_owned()) });
            ""
        } else {
            return Err(not_a_move(word));
        };
    }
    Ok(after)
}

fn number(digits: &str) -> Token {
    Token::Number(digits.parse().unwrap_or(u64::MAX))
}

/// The error for a word that has no place among the moves.
pub fn not_a_move(word: &str) -> Error {
    let advice = if word.starts_with(|c: char| c.is_ascii_digit() || c == '+') {
        "moves are letters, from A for South and from a for North, and move numbers run 1., 2., 3."
    } else {
        "a remark belongs in {braces}"
    };
    Error::Value(format!("{:?} is not a move; {advice}", excerpt(word)))
}

/// What follows the digits that open `text`, if any do.
fn after_digits(text: &str) -> Option<&str> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    (rest.len() < text.len()).then_some(rest)
}
