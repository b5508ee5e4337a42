//! A text to its games: where one ends, and the next begins.

use super::draft::Draft;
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
        && !reader.draft.has_failed()
        && reader.draft.is_record()
    {
        refuse!(on spot.line, "{sign}; read_games reads many");
    }
    reader.draft.finish(text.chars().all(is_blank))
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
        let record = reader.draft.finish(false);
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
    draft: Draft<'a>,
    /// The line of the last move, or of a stray word in its place.
    last_line: usize,
    /// Whether the last move number was 1.
    was_one: bool,
    gap: Option<Gap>,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str, from: Spot, holds: Holds, rules: Option<Rules>) -> Self {
        let draft = Draft::new(rules);
        let tokens = Tokens::new(text, from, holds, draft.rules);
        Self { text, holds, tokens, draft, last_line: usize::MAX, was_one: false, gap: None }
    }

    /// Reads up to the first token of another game, and returns its place and what shows that.
    fn run(&mut self) -> Option<(Spot, String)> {
        loop {
            let end = self.tokens.spot();
            let (spot, mut token) = self.tokens.next()?;
            // A second result on the line is the same game's, as in "25-23 1-0".
            if let (Token::Result(text), Some(_)) = (&token, self.draft.result)
                && spot.line == end.line
            {
                token = Token::Note(Note::Remark(text));
            }
            // After a result, the first blank line parts two games; otherwise the last one does.
            if self.tokens.follows_blank_line && (self.gap.is_none() || self.draft.result.is_none())
            {
                self.gap = Some(Gap { after: spot, notes_before: self.draft.notes.len() });
            }
            if let Some(sign) = self.plain_sign(spot, &token) {
                return Some((spot, sign));
            } else if self.holds == Holds::Many && self.seems_another(spot, &token) {
                return Some((spot, String::new()));
            } else if let Token::Tag(name, _) = token
                && self.tags_start_again(spot, name)
            {
                return Some((spot, "the tags start again, as if a second game began".to_owned()));
            }
            if !matches!(token, Token::Note(Note::Comment(_) | Note::LineComment(_))) {
                self.gap = None;
            }
            if matches!(token, Token::Move(_) | Token::Stray(_)) {
                self.last_line = spot.line;
            }
            self.was_one = self.is_one(&token).unwrap_or(self.was_one);
            self.draft.add(spot.line, token);
            self.tokens.rules = self.draft.rules;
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
        match (token, self.draft.result) {
            (Token::Note(_) | Token::Stray(_) | Token::BadTag(_), _) => None,
            (_, Some(result)) => {
                Some(format!("a second game follows the result {}", excerpt(result)))
            }
            (Token::Tag(..), _) if self.draft.has_moves() => {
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
        let (draft, has_gap) = (&self.draft, self.gap.is_some());
        let follows_moves = spot.line > self.last_line;
        match token {
            Token::Note(_) | Token::Result(_) => false,
            _ if draft.result.is_some() => true,
            Token::BadTag(_) if draft.has_moves() => true,
            Token::Tag(..) | Token::BadTag(_) if !draft.has_tags() => follows_moves,
            Token::Tag(..) | Token::BadTag(_) => false,
            _ if !follows_moves => false,
            _ if draft.is_bare() => has_gap || draft.has_ended() || draft.has_failed(),
            _ => (has_gap || draft.has_failed()) && asides::is_move_one(&self.text[spot.at..]),
        }
    }

    /// Whether the tag `name` at `spot` opens a second game, after one that has only tags.
    ///
    /// That takes a blank line and then a standard tag that the first game has. With no blank line,
    /// the first game's first tag must come again, and the first game must have a `Result` if moves
    /// follow. Any other repeated tag belongs to the same game.
    fn tags_start_again(&mut self, spot: Spot, name: &str) -> bool {
        let header = &self.draft.header;
        let is_first_again = header.first() == Some(name) && standard(name).is_some();
        if !is_first_again && self.gap.is_none() {
            return false;
        }
        let (names, has_moves) = self.standard_tags_from(spot);
        let starts_again = match self.gap {
            Some(_) => names.iter().any(|name| header.get(name).is_some()),
            None => header.get("Result").is_some() || !has_moves,
        };
        if starts_again && self.draft.has_own_start() && !names.contains(&"Variant") {
            let message = "the tags start again with no Variant, so the rules are unclear; \
                           add a Variant tag to a second game, or remove the repeated tag";
            self.draft.fail(spot.line, Error::Value(message.to_owned()));
            return false;
        }
        starts_again
    }

    /// The standard tags from `spot` up to a blank line or a repeated one, and whether something
    /// other than a tag follows them.
    fn standard_tags_from(&self, spot: Spot) -> (Vec<&'a str>, bool) {
        let (mut tokens, mut names) =
            (Tokens::new(self.text, spot, self.holds, self.draft.rules), Vec::new());
        while let Some((_, token)) = tokens.next() {
            let Token::Tag(name, _) = token else { return (names, true) };
            if tokens.follows_blank_line || names.contains(&name) {
                break;
            }
            names.extend(standard(name).map(|_| name));
        }
        (names, false)
    }

    /// Where the game with its first token at `spot` begins: it takes the comments that lead it.
    fn hand_over(&mut self, spot: Spot) -> Spot {
        let Some(gap) = self.gap else { return spot };
        self.draft.notes.truncate(gap.notes_before);
        gap.after
    }
}
