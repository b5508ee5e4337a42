//! A text to its games: where one ends, and the next begins.

use super::draft::Draft;
use super::tokens::{Note, Spot, Token, Tokens};
use super::{Holds, MAX_BYTES, asides};
use crate::error::{Error, Result, excerpt, refuse};
use crate::game::Record;
use crate::notation::text;
use crate::rules::Rules;

/// The one game of a record. `rules` stand in for a missing `Variant` tag.
pub fn read(bytes: &[u8], rules: Option<Rules>) -> Result<Record> {
    let text = text::decode(bytes, MAX_BYTES)?;
    let mut reader = Reader::new(&text, Spot::START, Holds::One, rules);
    if let Some((spot, token)) = reader.run()
        && !reader.draft.has_failed()
        && let Some(sign) = reader.plain_sign(spot, &token)
    {
        refuse!(on spot.line, "{sign}; read_games reads many");
    }
    reader.draft.finish()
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
        let text = text::decode(bytes, MAX_BYTES)?;
        let mut tokens = Tokens::new(&text, Spot::START, Holds::Many, Rules::usual_oware());
        Ok(Self { next: tokens.next().map(|_| Spot::START), text, rules, count: 0 })
    }
}

impl Iterator for Games {
    type Item = Result<Record>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut reader = Reader::new(&self.text, self.next?, Holds::Many, self.rules);
        self.next = reader.run().map(|(spot, _)| reader.hand_over(spot));
        self.count += 1;
        Some(
            reader
                .draft
                .finish()
                .map_err(|why| Error::Value(format!("game {}, {why}", self.count))),
        )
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

    /// Reads up to the first token of another game, and returns that.
    fn run(&mut self) -> Option<(Spot, Token<'a>)> {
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
            if spot.line > end.line + 1 && (self.gap.is_none() || self.draft.result.is_none()) {
                self.gap = Some(Gap { after: spot, notes_before: self.draft.notes.len() });
            }
            if self.plain_sign(spot, &token).is_some()
                || (self.holds == Holds::Many && self.seems_another(spot, &token))
            {
                return Some((spot, token));
            }
            if !matches!(token, Token::Note(Note::Comment(_))) {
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
            (Token::Tag(name, _), _) if self.draft.has_tag(name) => {
                Some(format!("another {} tag starts a second game", excerpt(name)))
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
            Token::Tag(..) | Token::BadTag(_) => has_gap && self.repeats_a_tag(spot),
            _ if !follows_moves => false,
            _ if draft.is_bare() => has_gap || draft.has_ended() || draft.has_failed(),
            _ => (has_gap || draft.has_failed()) && asides::is_move_one(&self.text[spot.at..]),
        }
    }

    /// Whether the tags from `spot` up to a blank line give one of this game's again.
    fn repeats_a_tag(&self, spot: Spot) -> bool {
        let mut line = spot.line;
        Tokens::new(self.text, spot, self.holds, self.draft.rules)
            .take_while(|(next, _)| next.line <= std::mem::replace(&mut line, next.line) + 1)
            .map_while(|(_, token)| if let Token::Tag(name, _) = token { Some(name) } else { None })
            .any(|name| self.draft.has_tag(name))
    }

    /// Where the game with its first token at `spot` begins: it takes the comments that lead it.
    fn hand_over(&mut self, spot: Spot) -> Spot {
        let Some(gap) = self.gap else { return spot };
        self.draft.notes.truncate(gap.notes_before);
        gap.after
    }
}
