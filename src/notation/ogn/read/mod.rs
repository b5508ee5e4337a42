//! The reader. A [`Reader`] takes one game through these stages:
//!
//! 1. [`tokens`] cuts the text into tags, moves, numbers and notes, with the help of [`brackets`].
//! 2. [`boundary`] decides whether a token still belongs to this game.
//! 3. The [`builder`] takes the game's tokens. It gives the tags to the [`header`], and the rest to a
//!    [`line`]. Meanwhile [`moves`] checks each move and gain, and [`numbers`] each move number.
//! 4. The [`line`] turns its notes into comments, marks and variations, which are lines again.

mod brackets;
mod moves;

mod tokens;

mod header;
mod numbers;

mod line;

mod builder;

mod boundary;

use builder::RecordBuilder;
use tokens::{Opening, RawNote, TextPos, Token, Tokens, is_blank};

use super::MAX_BYTES;
use crate::error::{Error, Result, excerpt, refuse};
use crate::game::{EscapedLines, Record};
use crate::notation::result::UNFINISHED;
use crate::notation::text::{decode, with_line_feeds};
use crate::rules::Rules;

/// What a caller says of the rules of a text's games.
#[derive(Clone, Copy, Default)]
pub struct GivenRules {
    /// The rules of a game with no `Variant` tag. With none, such a game is Oware.
    pub rules: Option<Rules>,
    /// Whether a `Variant` tag must agree with them.
    pub must_agree: bool,
}

/// How many games a text may hold.
#[derive(Clone, Copy, PartialEq, Eq)]
enum GameCount {
    One,
    Many,
}

pub fn read(bytes: &[u8], rules: GivenRules) -> Result<Record> {
    let text = decode(bytes, MAX_BYTES)?;
    let text = with_line_feeds(&text);
    let mut reader = Reader::new(&text, TextPos::START, GameCount::One, rules);
    if let Some((pos, token)) = reader.run()
        && !reader.builder.has_failed()
        && reader.builder.is_record()
    {
        let reason = match (reader.builder.result, token, reader.builder.has_moves()) {
            (Some(result), ..) => &format!("a second game follows the result {}", excerpt(result)),
            (_, Token::Tag(..), true) => "a tag after the moves starts a second game",
            (_, Token::Tag(..), false) => "the tags start again, as if a second game began",
            _ => "move 1 follows other moves, as if a second game began",
        };
        refuse!(on pos.line, "{reason}; use read_games for several games");
    }
    reader.finish(text.chars().all(is_blank))
}

/// The text of each game, if all can be read. Joined again, these are the whole text, less its BOM.
/// A blank text has no game.
pub fn split(bytes: &[u8], rules: GivenRules) -> Result<Vec<String>> {
    let text = decode(bytes, MAX_BYTES)?;
    let (mut games, mut pieces) = (Games::of(&text, rules), Vec::new());
    // The reader's offsets count each CRLF as one byte.
    let mut crlfs = text.match_indices("\r\n").map(|(at, _)| at).peekable();
    let (mut start, mut extra) = (0, 0);
    while games.next().transpose()?.is_some() {
        let end = games.next.map_or(games.text.len(), |next| next.offset);
        while crlfs.next_if(|&at| at < end + extra).is_some() {
            extra += 1;
        }
        pieces.push(text[start..end + extra].to_owned());
        start = end + extra;
    }
    Ok(pieces)
}

/// The games of a text, each of which is read, or refused, on its own.
pub struct Games {
    text: String,
    rules: GivenRules,
    next: Option<TextPos>,
    count: usize,
}

impl Games {
    pub fn new(bytes: &[u8], rules: GivenRules) -> Result<Self> {
        Ok(Self::of(&decode(bytes, MAX_BYTES)?, rules))
    }

    fn of(text: &str, rules: GivenRules) -> Self {
        let next = (!text.chars().all(is_blank)).then_some(TextPos::START);
        Self { text: with_line_feeds(text).into_owned(), rules, next, count: 0 }
    }
}

impl Iterator for Games {
    type Item = Result<Record>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut reader = Reader::new(&self.text, self.next?, GameCount::Many, self.rules);
        self.next = reader.run().map(|_| reader.start_of_next_game());
        self.count += 1;
        let record = reader.finish(false);
        Some(record.map_err(|why| Error::Value(format!("game {}, {why}", self.count))))
    }
}

/// A blank line with only comments after it. If another game follows, those comments are that game's.
#[derive(Clone, Copy)]
struct BlankLine {
    after: Opening,
    notes_before: usize,
}

/// Reads one game.
struct Reader<'a> {
    text: &'a str,
    game_count: GameCount,
    tokens: Tokens<'a>,
    builder: RecordBuilder<'a>,
    /// The line of the last move, or of a stray word where a move should be.
    last_line: usize,
    /// Whether the last move number was 1.
    last_number_was_one: bool,
    blank_line: Option<BlankLine>,
    /// The bytes of `%` lines before the first token, once there is one.
    escaped_above: Option<usize>,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str, from: TextPos, game_count: GameCount, rules: GivenRules) -> Self {
        let builder = RecordBuilder::new(rules);
        let tokens = Tokens::new(text, from, game_count, builder.rules());
        Self {
            text,
            game_count,
            tokens,
            builder,
            last_line: usize::MAX,
            last_number_was_one: false,
            blank_line: None,
            escaped_above: None,
        }
    }

    /// Reads up to the first token of another game, and returns it. `None` at the end of the text.
    fn run(&mut self) -> Option<(TextPos, Token<'a>)> {
        loop {
            let end = self.tokens.pos();
            let (pos, mut token) = self.tokens.next()?;
            self.escaped_above.get_or_insert(self.tokens.escaped.len());
            // After a result, the first blank line separates two games; otherwise the last one does.
            if self.tokens.follows_blank_line
                && (self.blank_line.is_none() || self.builder.result.is_none())
            {
                self.blank_line = Some(BlankLine {
                    after: self.tokens.opening,
                    notes_before: self.builder.written.notes.len(),
                });
            }
            match (&token, self.builder.result) {
                (Token::Gain(_), None) => {
                    self.builder.add(pos.line, token);
                    continue;
                }
                // These comment on the result, as in "26-22 (+4)" and "25-23 1-0".
                (&Token::Gain(text), Some(_)) => token = Token::Note(RawNote::Remark(text)),
                (&Token::Result(text), Some(_)) if pos.line == end.line => {
                    token = Token::Note(RawNote::Remark(text));
                }
                // A `*` on a later line keeps the comments above it with this game.
                (Token::Result(UNFINISHED), Some(_)) => {
                    self.blank_line = None;
                    continue;
                }
                _ => {}
            }
            if self.starts_next_game(pos, &token) {
                match self.ambiguous_split(pos, &token) {
                    Some(message) => self.builder.fail(pos.line, Error::Value(message.to_owned())),
                    None => return Some((pos, token)),
                }
            }
            if !matches!(token, Token::Note(RawNote::Comment(_) | RawNote::LineComment(_))) {
                self.blank_line = None;
            }
            if matches!(token, Token::Move(_) | Token::Stray(_)) {
                self.last_line = pos.line;
            }
            self.last_number_was_one = self.is_one(&token).unwrap_or(self.last_number_was_one);
            self.builder.add(pos.line, token);
            self.tokens.rules = self.builder.rules();
        }
    }

    /// Where the next game starts, when its first token has just been read. The comments after a
    /// blank line, and the `%` lines just before those or the token, are given up to that game.
    fn start_of_next_game(&mut self) -> TextPos {
        let mut start = self.tokens.opening;
        if let Some(blank_line) = self.blank_line {
            self.builder.written.notes.truncate(blank_line.notes_before);
            start = blank_line.after;
        }
        self.tokens.escaped.truncate(start.escaped_before);
        start.pos
    }

    /// The record with its `%` lines, or its first error.
    fn finish(self, is_blank: bool) -> Result<Record> {
        let record = self.builder.finish(is_blank)?;
        let mut above = self.tokens.escaped;
        let mut below = above.split_off(self.escaped_above.unwrap_or(0).min(above.len()));
        below += &record.escaped_lines.below;
        Ok(Record { escaped_lines: EscapedLines { above, below }, ..record })
    }
}
