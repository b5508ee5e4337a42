//! A text to its games: where one ends, and the next begins.

use super::builder::RecordBuilder;
use super::tags::standard;
use super::tokens::{Note, Spot, Token, Tokens, is_blank};
use super::{Holds, MAX_BYTES, asides};
use crate::error::{Error, Result, excerpt, refuse};
use crate::game::Record;
use crate::notation::text::{decode, with_line_feeds};
use crate::rules::Rules;

/// The one game of a record. `rules` stand in for a missing `Variant` tag.
pub fn read(bytes: &[u8], rules: Option<Rules>) -> Result<Record> {
    let text = decode(bytes, MAX_BYTES)?;
    let text = with_line_feeds(&text);
    let mut reader = Reader::new(&text, Spot::START, Holds::One, rules);
    if let Some((spot, sign)) = reader.run()
        && !reader.builder.has_failed()
        && reader.builder.is_record()
    {
        refuse!(on spot.line, "{sign}; read_games reads many");
    }
    reader.builder.finish(text.chars().all(is_blank))
}

/// The text of each game, if all can be read. Joined again, these are the whole text, less its BOM.
/// A blank text has no game.
pub fn split(bytes: &[u8]) -> Result<Vec<String>> {
    let text = decode(bytes, MAX_BYTES)?;
    let (mut games, mut pieces) = (Games::of(&text, None), Vec::new());
    // The reader's places count each CRLF as one byte.
    let mut crlfs = text.match_indices("\r\n").map(|(at, _)| at).peekable();
    let (mut start, mut extra) = (0, 0);
    while games.next().transpose()?.is_some() {
        let end = games.next.map_or(games.text.len(), |next| next.at);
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
    rules: Option<Rules>,
    next: Option<Spot>,
    count: usize,
}

impl Games {
    /// `rules` stand in for each missing `Variant` tag.
    pub fn new(bytes: &[u8], rules: Option<Rules>) -> Result<Self> {
        Ok(Self::of(&decode(bytes, MAX_BYTES)?, rules))
    }

    fn of(text: &str, rules: Option<Rules>) -> Self {
        let next = (!text.chars().all(is_blank)).then_some(Spot::START);
        Self { text: with_line_feeds(text).into_owned(), rules, next, count: 0 }
    }
}

impl Iterator for Games {
    type Item = Result<Record>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut reader = Reader::new(&self.text, self.next?, Holds::Many, self.rules);
        self.next = reader.run().map(|(spot, _)| reader.hand_over(spot));
        self.count += 1;
        let record = reader.builder.finish(false);
        Some(record.map_err(|why| Error::Value(format!("game {}, {why}", self.count))))
    }
}

/// A blank line with only comments after it.
#[derive(Clone, Copy)]
struct Gap {
    after: Spot,
    notes_before: usize,
}

/// Reads one game.
struct Reader<'a> {
    text: &'a str,
    holds: Holds,
    tokens: Tokens<'a>,
    builder: RecordBuilder<'a>,
    /// The line of the last move, or of a stray word in its place.
    last_line: usize,
    /// Whether the last move number was 1.
    was_one: bool,
    gap: Option<Gap>,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str, from: Spot, holds: Holds, rules: Option<Rules>) -> Self {
        let builder = RecordBuilder::new(rules);
        let tokens = Tokens::new(text, from, holds, builder.rules);
        Self { text, holds, tokens, builder, last_line: usize::MAX, was_one: false, gap: None }
    }

    /// Reads up to the first token of another game, and returns its place and what shows that.
    fn run(&mut self) -> Option<(Spot, String)> {
        loop {
            let end = self.tokens.spot();
            let (spot, mut token) = self.tokens.next()?;
            // A second result on the line is the same game's, as in "25-23 1-0".
            if let (Token::Result(text), Some(_)) = (&token, self.builder.result)
                && spot.line == end.line
            {
                token = Token::Note(Note::Remark(text));
            }
            // After a result, the first blank line parts two games; otherwise the last one does.
            if self.tokens.follows_blank_line
                && (self.gap.is_none() || self.builder.result.is_none())
            {
                self.gap = Some(Gap { after: spot, notes_before: self.builder.notes.len() });
            }
            if let Some(sign) = self.sign_of_another(spot, &token) {
                match self.doubt_about_split(spot, &token) {
                    Some(doubt) => self.builder.fail(spot.line, Error::Value(doubt.to_owned())),
                    None => return Some((spot, sign)),
                }
            }
            if !matches!(token, Token::Note(Note::Comment(_) | Note::LineComment(_))) {
                self.gap = None;
            }
            if matches!(token, Token::Move(_) | Token::Stray(_)) {
                self.last_line = spot.line;
            }
            self.was_one = self.is_one(&token).unwrap_or(self.was_one);
            self.builder.add(spot.line, token);
            self.tokens.rules = self.builder.rules;
        }
    }

    /// What shows that `token` begins another game, if anything does.
    fn sign_of_another(&self, spot: Spot, token: &Token) -> Option<String> {
        let starts_again = || match token {
            _ if self.holds == Holds::Many && self.seems_another(spot, token) => true,
            Token::Tag(name, _) => self.tags_start_again(spot, name),
            _ => false,
        };
        let sign = "the tags start again, as if a second game began";
        self.plain_sign(spot, token).or_else(|| starts_again().then(|| sign.to_owned()))
    }

    /// Why a second game at `token` may really be the rest of this one, with the wrong rules.
    fn doubt_about_split(&self, spot: Spot, token: &Token) -> Option<&'static str> {
        let builder = &self.builder;
        let is_among_moves =
            builder.has_moves() && builder.result.is_none() && matches!(token, Token::Tag(..));
        if builder.has_failed()
            || !(is_among_moves || (builder.has_own_start() && !builder.has_moves()))
        {
            return None;
        }
        match self.standard_tags_from(spot) {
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
            Token::Digits(digits) if self.holds == Holds::Many => Some(digits == "1"),
            _ => None,
        }
    }

    /// What shows that `token` belongs to another game, in any text.
    fn plain_sign(&self, spot: Spot, token: &Token) -> Option<String> {
        match (token, self.builder.result) {
            (Token::Note(_) | Token::Stray(_) | Token::BadTag(_), _) => None,
            (_, Some(result)) => {
                Some(format!("a second game follows the result {}", excerpt(result)))
            }
            (Token::Tag(..), _) if self.builder.has_moves() => {
                Some("a tag after the moves starts a second game".to_owned())
            }
            // Any other wrong number is a slip.
            _ if spot.line > self.last_line
                && self.is_one(token) == Some(true)
                && !self.was_one =>
            {
                Some("move 1 follows other moves, as if a second game began".to_owned())
            }
            _ => None,
        }
    }

    /// Whether `token` begins another game by the signs that count only among many.
    fn seems_another(&self, spot: Spot, token: &Token) -> bool {
        let (builder, has_gap) = (&self.builder, self.gap.is_some());
        let follows_moves = spot.line > self.last_line;
        match token {
            Token::Note(_) | Token::Result(_) => false,
            _ if builder.result.is_some() => true,
            Token::BadTag(_) if builder.has_moves() => true,
            Token::Tag(..) | Token::BadTag(_) if !builder.has_tags() => follows_moves,
            Token::Tag(..) | Token::BadTag(_) => false,
            _ if !follows_moves => false,
            _ if builder.is_bare() => has_gap || builder.has_ended() || builder.has_failed(),
            _ => (has_gap || builder.has_failed()) && asides::is_move_one(&self.text[spot.at..]),
        }
    }

    /// Whether the tag `name` at `spot` opens a second game, after one that has only tags.
    ///
    /// That takes a blank line, and then a standard tag that the first game has. With no blank line,
    /// the first game's first tag must come again, and either that game has a `Result` or the second
    /// has only tags too. Any other repeated tag belongs to the same game.
    fn tags_start_again(&self, spot: Spot, name: &str) -> bool {
        let header = &self.builder.header;
        if self.gap.is_some() {
            return self.standard_tags_from(spot).0.iter().any(|name| header.get(name).is_some());
        }
        let has_only_tags = || match self.standard_tags_from(spot).1 {
            Some(Token::Tag(next, _)) => next == name,
            next => next.is_none(),
        };
        header.first() == Some(name)
            && standard(name).is_some_and(|name| name != "Result")
            && (header.get("Result").is_some() || has_only_tags())
    }

    /// The standard tags from `spot` up to a blank line or a repeated one, and the token after them.
    fn standard_tags_from(&self, spot: Spot) -> (Vec<&'a str>, Option<Token<'a>>) {
        let (mut tokens, mut names) =
            (Tokens::new(self.text, spot, self.holds, self.builder.rules), Vec::new());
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

    /// Where the game with its first token at `spot` begins: it takes the comments that lead it.
    fn hand_over(&mut self, spot: Spot) -> Spot {
        let Some(gap) = self.gap else { return spot };
        self.builder.notes.truncate(gap.notes_before);
        gap.after
    }
}
