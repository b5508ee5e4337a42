//! Reads a text as one game or as many, and decides where each game ends and the next begins.

use super::builder::RecordBuilder;
use super::notes::escaped_in_variations;
use super::tags::standard;
use super::tokens::{Opening, RawNote, TextPos, Token, Tokens, is_blank};
use super::{GameCount, GivenRules, MAX_BYTES, brackets};
use crate::error::{Error, Result, excerpt, refuse};
use crate::game::{EscapedLines, Record};
use crate::notation::result::UNFINISHED;
use crate::notation::text::{decode, with_line_feeds};

/// Reads a text that holds one game.
pub fn read(bytes: &[u8], rules: GivenRules) -> Result<Record> {
    let text = decode(bytes, MAX_BYTES)?;
    let text = with_line_feeds(&text);
    let mut reader = Reader::new(&text, TextPos::START, GameCount::One, rules);
    if let Some((pos, reason)) = reader.run()
        && !reader.builder.has_failed()
        && reader.builder.is_record()
    {
        refuse!(on pos.line, "{reason}; use read_games for several games");
    }
    reader.finish(text.chars().all(is_blank))
}

/// The text of each game, if all can be read. Joined again, these are the whole text, less its BOM.
/// A blank text has no game.
pub fn split(bytes: &[u8]) -> Result<Vec<String>> {
    let text = decode(bytes, MAX_BYTES)?;
    let (mut games, mut pieces) = (Games::of(&text, GivenRules::None), Vec::new());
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
    /// The games of a file's bytes.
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

/// A blank line with only comments after it.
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
        let tokens = Tokens::new(text, from, game_count, builder.rules);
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

    /// Reads up to the first token of another game. Returns where that token is, and the reason to
    /// think that it starts a game. `None` at the end of the text.
    fn run(&mut self) -> Option<(TextPos, String)> {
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
                    notes_before: self.builder.notes.len(),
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
            if let Some(reason) = self.new_game_reason(pos, &token) {
                match self.ambiguous_split(pos, &token) {
                    Some(message) => self.builder.fail(pos.line, Error::Value(message.to_owned())),
                    None => return Some((pos, reason)),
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
            self.tokens.rules = self.builder.rules;
        }
    }

    /// The reason to think that `token` starts another game, if there is one.
    fn new_game_reason(&self, pos: TextPos, token: &Token) -> Option<String> {
        let starts_again = || match token {
            _ if self.game_count == GameCount::Many && self.seems_new_game(pos, token) => true,
            Token::Tag(name, _) => self.tags_start_again(pos, name),
            _ => false,
        };
        let reason = "the tags start again, as if a second game began";
        self.definite_new_game_reason(pos, token)
            .or_else(|| starts_again().then(|| reason.to_owned()))
    }

    /// An error message, if what looks like a second game at `token` may be the rest of this one.
    /// Splitting there could read its moves under the wrong rules.
    fn ambiguous_split(&self, pos: TextPos, token: &Token) -> Option<&'static str> {
        let builder = &self.builder;
        let is_among_moves =
            builder.has_moves() && builder.result.is_none() && matches!(token, Token::Tag(..));
        if builder.has_failed()
            || !(is_among_moves || (builder.has_custom_start() && !builder.has_moves()))
        {
            return None;
        }
        match self.standard_tags_from(pos) {
            (names, _) if names.contains(&"Variant") => None,
            _ if !is_among_moves => Some(
                "a second game with no Variant seems to follow a game with no moves, so its rules \
                 are unclear; give it a Variant tag, or remove the repeated tag or the early result",
            ),
            (names, Some(Token::Number(2..))) if !names.contains(&"FEN") => {
                Some("a tag stands among the moves; put it before them, or in {braces}")
            }
            _ => None,
        }
    }

    /// For a move number, whether it is 1.
    fn is_one(&self, token: &Token) -> Option<bool> {
        match *token {
            Token::Number(number) => Some(number == 1),
            Token::Digits(digits) if self.game_count == GameCount::Many => Some(digits == "1"),
            _ => None,
        }
    }

    /// The reasons for a new game that apply even in a text that should hold only one.
    fn definite_new_game_reason(&self, pos: TextPos, token: &Token) -> Option<String> {
        match (token, self.builder.result) {
            (Token::Note(_) | Token::Stray(_) | Token::BadTag(_), _) => None,
            (_, Some(result)) => {
                Some(format!("a second game follows the result {}", excerpt(result)))
            }
            (Token::Tag(..), _) if self.builder.has_moves() => {
                Some("a tag after the moves starts a second game".to_owned())
            }
            // Any other wrong move number is taken as a typo.
            _ if pos.line > self.last_line
                && self.is_one(token) == Some(true)
                && !self.last_number_was_one =>
            {
                Some("move 1 follows other moves, as if a second game began".to_owned())
            }
            _ => None,
        }
    }

    /// Whether `token` starts another game by the weaker heuristics, which apply only in a text of
    /// many games.
    fn seems_new_game(&self, pos: TextPos, token: &Token) -> bool {
        let (builder, has_blank_line) = (&self.builder, self.blank_line.is_some());
        let follows_moves = pos.line > self.last_line;
        match token {
            Token::Note(_) | Token::Result(_) => false,
            _ if builder.result.is_some() => true,
            Token::BadTag(_) if builder.has_moves() => true,
            Token::Tag(..) | Token::BadTag(_) if !builder.has_tags() => follows_moves,
            Token::Tag(..) | Token::BadTag(_) => false,
            _ if !follows_moves => false,
            _ if builder.lacks_tags_and_numbers() => {
                has_blank_line || builder.has_ended() || builder.has_failed()
            }
            _ => {
                (has_blank_line || builder.has_failed())
                    && brackets::is_move_one(&self.text[pos.offset..])
            }
        }
    }

    /// Whether the tag `name` at `pos` opens a second game, after one that has only tags.
    ///
    /// After a blank line it does, if the first game already has one of the standard tags that
    /// follow. Without a blank line, `name` must repeat the first game's first tag, and either that
    /// game has a `Result` or the second has only tags too. Any other repeated tag belongs to the
    /// same game.
    fn tags_start_again(&self, pos: TextPos, name: &str) -> bool {
        let header = &self.builder.header;
        if self.blank_line.is_some() {
            return self.standard_tags_from(pos).0.iter().any(|name| header.get(name).is_some());
        }
        let has_only_tags = || match self.standard_tags_from(pos).1 {
            Some(Token::Tag(next, _)) => next == name,
            next => next.is_none(),
        };
        header.first() == Some(name)
            && standard(name).is_some_and(|name| name != "Result")
            && (header.get("Result").is_some() || has_only_tags())
    }

    /// The standard tags from `pos` up to a blank line or a repeated one, and the token after them.
    fn standard_tags_from(&self, pos: TextPos) -> (Vec<&'a str>, Option<Token<'a>>) {
        let (mut tokens, mut names) =
            (Tokens::new(self.text, pos, self.game_count, self.builder.rules), Vec::new());
        while let Some((_, token)) = tokens.next() {
            match token {
                Token::Tag(name, _) if !tokens.follows_blank_line && !names.contains(&name) => {
                    names.extend(standard(name).map(|_| name));
                }
                _ => return (names, Some(token)),
            }
        }
        (names, None)
    }

    /// Where the next game starts, when its first token has just been read. The comments after a
    /// blank line, and the `%` lines just before those or the token, are given up to that game.
    fn start_of_next_game(&mut self) -> TextPos {
        let mut start = self.tokens.opening;
        if let Some(blank_line) = self.blank_line {
            self.builder.notes.truncate(blank_line.notes_before);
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
        below.extend(escaped_in_variations(&record.notes));
        Ok(Record { escaped_lines: EscapedLines { above, below }, ..record })
    }
}
