//! Text to tokens. Hyphens between moves and stray full stops give no token. Nor do `%` lines, which
//! are collected on the side, to be written back.

use super::moves::WrittenMove;
use super::{GameCount, brackets};
use crate::error::{Error, excerpt};
use crate::game::Side;
use crate::notation::ogn::{after_digits, tags};
use crate::notation::result::{DRAWS, UNFINISHED};
use crate::notation::text::CTRL_Z;
use crate::rules::Rules;

const DOTS: [char; 2] = ['.', '…'];
const DASHES: [char; 2] = ['-', '–'];

/// The advice for a text that may have moves in another form.
pub const MOVES_ARE_LETTERS: &str =
    "moves are letters, from A for South and from a for North, and move numbers run 1., 2., 3.";

pub enum Token<'a> {
    /// A name and its unescaped value.
    Tag(&'a str, String),
    Move(WrittenMove<'a>),
    /// The seeds that the last move is said to gain, as in `+2`.
    Gain(&'a str),
    /// A move number, with its full stop.
    Number(u64),
    /// Digits with no full stop, which may be a move number or may stand for moves.
    Digits(&'a str),
    /// A score, a draw or `*`.
    Result(&'a str),
    Note(RawNote<'a>),
    /// A malformed tag, and the error for it.
    BadTag(Error),
    /// Any other text that is not valid in a record, and the error for it.
    Stray(Error),
}

/// A note on a move as it is written, before it is parsed.
#[derive(Clone, Copy)]
pub enum RawNote<'a> {
    /// What lies between braces.
    Comment(&'a str),
    /// What follows a `;` on its line.
    LineComment(&'a str),
    /// A run of `!` and `?`, or `$` and a number.
    Mark(&'a str),
    /// With its parentheses; it may turn out to be a remark.
    Variation(&'a str),
    /// Free text, to be kept as a comment.
    Remark(&'a str),
}

/// A position in a text: a byte offset, and a line number from 1.
#[derive(Clone, Copy)]
pub struct TextPos {
    pub offset: usize,
    pub line: usize,
}

impl TextPos {
    pub const START: Self = Self { offset: 0, line: 1 };
}

/// Where a game would begin if a token were its first: at any `%` lines just above that token.
#[derive(Clone, Copy)]
pub struct Opening {
    pub pos: TextPos,
    /// The length of [`Tokens::escaped`] at that place.
    pub escaped_before: usize,
}

/// The tokens from some place in a text to its end, each with its position.
pub struct Tokens<'a> {
    text: &'a str,
    game_count: GameCount,
    /// The rules decide which letters are moves.
    pub rules: Rules,
    pos: TextPos,
    /// Where the current word began. One word, such as `1.Ff!`, can hold many tokens.
    word_start: usize,
    last_mover: Option<Side>,
    /// Whether there was a blank line just before the last token.
    pub follows_blank_line: bool,
    /// The `%` lines so far.
    pub escaped: String,
    /// The opening of the last token.
    pub opening: Opening,
}

/// What a piece of text gives: a token or none, and then the rest of the text.
type Scanned<'a> = (Option<Token<'a>>, &'a str);

impl<'a> Iterator for Tokens<'a> {
    type Item = (TextPos, Token<'a>);

    fn next(&mut self) -> Option<Self::Item> {
        self.follows_blank_line = false;
        let mut opening = None;
        loop {
            let (start, text) = (self.pos, &self.text[self.pos.offset..]);
            let first = text.chars().next()?;
            let here = Opening { pos: start, escaped_before: self.escaped.len() };
            let (token, rest) = match first {
                '{' | '(' => self.comment_or_variation(text),
                '[' => self.tag_or_remark(text),
                ';' => self.line_comment(text),
                '%' if self.is_at_line_start() => {
                    let (line, rest) = split_line(text);
                    self.escaped.extend([line.trim_end_matches(is_blank), "\n"]);
                    opening.get_or_insert(here);
                    (None, rest)
                }
                _ if is_blank(first) => (None, text.trim_start_matches(is_blank)),
                _ => self.part_of_word(text).unwrap_or_else(|| self.stray(text)),
            };
            self.pos.offset += text.len() - rest.len();
            if ends_word(first) {
                let breaks = upto(text, rest).bytes().filter(|&byte| byte == b'\n').count();
                self.pos.line += breaks;
                if is_blank(first) && breaks > 1 && !self.follows_blank_line {
                    // The `%` lines before the first blank line stay with the text above them.
                    (self.follows_blank_line, opening) = (true, None);
                }
                self.word_start = self.pos.offset;
            }
            if let Some(token) = token {
                self.opening = opening.unwrap_or(here);
                return Some((start, token));
            }
            // Any other text that is dropped separates the `%` lines from the next token.
            opening.take_if(|_| first != '%' && !is_blank(first));
        }
    }
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str, pos: TextPos, game_count: GameCount, rules: Rules) -> Self {
        Self {
            text,
            game_count,
            rules,
            pos,
            word_start: pos.offset,
            last_mover: None,
            follows_blank_line: false,
            escaped: String::new(),
            opening: Opening { pos, escaped_before: 0 },
        }
    }

    /// The end of the last token.
    pub fn pos(&self) -> TextPos {
        self.pos
    }

    fn is_at_line_start(&self) -> bool {
        let before = self.text[..self.pos.offset].trim_end_matches(|c| c != '\n' && is_blank(c));
        before.is_empty() || before.ends_with('\n')
    }

    /// A `;` comments out the rest of its line, as in PGN. That is an error if it seems only to
    /// separate moves, as in `1. F f; 2. B e`.
    fn line_comment(&self, text: &'a str) -> Scanned<'a> {
        let (comment, rest) = split_line(&text[1..]);
        let is_move = |word: &str| {
            WrittenMove::parse_prefix(word, self.rules).is_some_and(|it| it.text == word)
        };
        let words = comment.split(|c: char| c.is_whitespace() || ";.+0123456789".contains(c));
        let mut words = words.filter(|word| !word.is_empty()).peekable();
        let touches_a_word = self.word_start < self.pos.offset;
        if touches_a_word && words.peek().is_some() && words.all(is_move) {
            let message = "a ; starts a comment, but moves follow it; separate moves with spaces";
            return (Some(Token::Stray(Error::Value(message.to_owned()))), rest);
        }
        (Some(Token::Note(RawNote::LineComment(comment.trim()))), rest)
    }

    fn comment_or_variation(&self, text: &'a str) -> Scanned<'a> {
        match brackets::len(text, self.game_count).map(|len| text.split_at(len)) {
            Ok((bracketed, rest)) => {
                let inner = &bracketed[1..bracketed.len() - 1];
                let token = match bracketed.as_bytes()[0] {
                    b'{' => Token::Note(RawNote::Comment(inner)),
                    _ if self.after_gain(inner.trim()) == Some("") => Token::Gain(inner.trim()),
                    _ => Token::Note(RawNote::Variation(bracketed)),
                };
                (Some(token), rest)
            }
            Err(brackets::Unclosed { is_comment, len }) => {
                let (what, rest) =
                    (if is_comment { "{comment}" } else { "(variation)" }, &text[len..]);
                let reach = if rest.is_empty() { ", and runs to the end of the text" } else { "" };
                (Some(Token::Stray(Error::Value(format!("a {what} is never closed{reach}")))), rest)
            }
        }
    }

    /// A tag, or a remark in square brackets.
    fn tag_or_remark(&self, text: &'a str) -> Scanned<'a> {
        let has_moved = self.last_mover.is_some();
        let is_among_moves = has_moved && !self.is_at_line_start();
        if let Some((name, value, rest)) = tags::read(text)
            && (!is_among_moves || tags::is_standard(name))
        {
            return (Some(Token::Tag(name, value)), rest);
        }
        let (inner, rest) = text[1..].split_at(text[1..].find(['[', ']']).unwrap_or(0));
        let is_tag = tags::looks_like_tag(text, has_moved) || (!has_moved && inner.contains('"'));
        let line = || text.lines().next().unwrap_or_default();
        match rest.strip_prefix(']') {
            _ if is_tag && !is_among_moves => {
                let shown = excerpt(line()).replace(char::is_control, " ");
                let error = Error::Value(format!("a tag is [Name \"value\"], not {shown}"));
                (Some(Token::BadTag(error)), &text[line().len()..])
            }
            Some(rest) => (Some(Token::Note(RawNote::Remark(upto(text, rest)))), rest),
            None => {
                let error = Error::Value("a [remark] is never closed".to_owned());
                (Some(Token::Stray(error)), &text[line().len()..])
            }
        }
    }

    /// The move, result, number, mark or gain at the start of `text`.
    fn part_of_word(&mut self, text: &'a str) -> Option<Scanned<'a>> {
        if let Some(written) = WrittenMove::parse_prefix(text, self.rules) {
            self.last_mover = Some(written.side);
            return Some((Some(Token::Move(written)), &text[written.text.len()..]));
        }
        if let Some(rest) = after_result(text) {
            return Some((Some(Token::Result(upto(text, rest))), rest));
        }
        if let Some(rest) = after_digits(text) {
            let digits = upto(text, rest);
            let is_word = self.word_start == self.pos.offset && is_word_end(rest);
            let dots = if is_word { rest.trim_start_matches(' ') } else { rest };
            return match dots.starts_with(DOTS) {
                true => Some((Some(Token::Number(digits.parse().unwrap_or(u64::MAX))), rest)),
                false => is_word.then_some((Some(Token::Digits(digits)), rest)),
            };
        }
        let after_marks = text.strip_prefix(['!', '?']).map(|r| r.trim_start_matches(['!', '?']));
        if let Some(rest) = after_marks.or_else(|| after_digits(text.strip_prefix('$')?)) {
            return Some((Some(Token::Note(RawNote::Mark(upto(text, rest)))), rest));
        }
        if let Some(rest) = self.after_gain(text) {
            return Some((Some(Token::Gain(upto(text, rest))), rest));
        }
        Some((None, text.strip_prefix(DOTS).or_else(|| self.after_hyphen(text))?))
    }

    /// Skips a gain such as `+6`. Before any move it cannot be a gain, and might be meant as a move.
    fn after_gain(&self, text: &'a str) -> Option<&'a str> {
        self.last_mover.and(after_digits(text.strip_prefix('+')?))
    }

    /// Skips a hyphen, but only between two moves of the same turn.
    fn after_hyphen(&self, text: &'a str) -> Option<&'a str> {
        let rest = text.strip_prefix(DASHES)?;
        let next = WrittenMove::parse_prefix(rest.trim_start_matches(is_blank), self.rules)?;
        (self.last_mover == Some(next.side)).then_some(rest)
    }

    fn stray(&self, text: &'a str) -> Scanned<'a> {
        let rest = text.trim_start_matches(|c| !ends_word(c));
        (Some(Token::Stray(not_a_move(upto(&self.text[self.word_start..], rest)))), rest)
    }
}

/// A BOM and a Ctrl-Z count as white space anywhere, because concatenated files have them in the middle.
pub fn is_blank(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}' || c == CTRL_Z
}

/// The first line, and all from its line feed on.
fn split_line(text: &str) -> (&str, &str) {
    text.split_at(text.find('\n').unwrap_or(text.len()))
}

fn ends_word(c: char) -> bool {
    is_blank(c) || matches!(c, '{' | '(' | '[' | ';')
}

fn is_word_end(rest: &str) -> bool {
    rest.chars().next().is_none_or(ends_word)
}

/// What comes before `rest`, which is the end of `text`.
fn upto<'a>(text: &'a str, rest: &str) -> &'a str {
    &text[..text.len() - rest.len()]
}

/// The rest of `text` after a leading result, which must end its word.
fn after_result(text: &str) -> Option<&str> {
    let score = || after_digits(after_digits(text)?.strip_prefix(DASHES)?);
    let rest = DRAWS.iter().chain([&UNFINISHED]).find_map(|word| text.strip_prefix(word));
    rest.or_else(score).filter(|rest| is_word_end(rest.strip_prefix('.').unwrap_or(rest)))
}

/// The error for a word that is not valid among the moves.
pub fn not_a_move(word: &str) -> Error {
    let advice = if word.starts_with(|c: char| c.is_ascii_digit() || c == '+') {
        MOVES_ARE_LETTERS
    } else {
        "separate moves with spaces, and put a remark in {braces}"
    };
    Error::Value(format!("{:?} is not a move; {advice}", excerpt(word)))
}
