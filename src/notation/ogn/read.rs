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
    if let Some((spot, sign)) = reader.run().filter(|_| !reader.draft.has_failed()) {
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

    /// Reads up to the first token of another game, and tells how that was known.
    fn run(&mut self) -> Option<(Spot, String)> {
        loop {
            let end = self.tokens.spot();
            let (spot, token) = self.tokens.next()?;
            // After a result, the first blank line parts two games; otherwise the last one does.
            if spot.line > end.line + 1 && (self.gap.is_none() || self.draft.result.is_none()) {
                self.gap = Some(Gap { after: spot, notes_before: self.draft.notes.len() });
            }
            if let Some(sign) = self.sign_of_another(spot, &token) {
                return Some((spot, sign));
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

    fn sign_of_another(&self, spot: Spot, token: &Token) -> Option<String> {
        let (draft, is_many) = (&self.draft, self.holds == Holds::Many);
        let opens_line = spot.line > self.last_line;
        let has_gap = is_many && self.gap.is_some();
        match token {
            Token::Note(_) => None,
            Token::Stray(_) | Token::BadTag(_) if !is_many => None,
            _ if draft.result.is_some() => {
                Some(format!("a second game follows the result {}", excerpt(draft.result?)))
            }
            Token::Result(_) => None,
            Token::Tag(..) | Token::BadTag(_) if draft.has_moves() => {
                Some("a tag after the moves starts a second game".to_owned())
            }
            Token::Tag(..) | Token::BadTag(_)
                if is_many && opens_line && draft.names.is_empty() =>
            {
                Some("a tag after stray words".to_owned())
            }
            Token::Tag(name, _) if draft.names.contains(name) => {
                Some(format!("another {} tag starts a second game", excerpt(name)))
            }
            // Any other wrong number is a slip.
            _ if opens_line
                && self.is_one(token) == Some(true)
                && (!self.was_one || (has_gap && asides::is_move_one(&self.text[spot.at..]))) =>
            {
                Some("move 1 follows other moves, as if a second game began".to_owned())
            }
            _ if is_many && opens_line && draft.is_bare() => {
                let cannot_go_on = draft.has_ended() || draft.has_failed();
                (has_gap || cannot_go_on).then(|| "another line of moves".to_owned())
            }
            _ => None,
        }
    }

    /// Where the game with its first token at `spot` begins: it takes the comments that lead it.
    fn hand_over(&mut self, spot: Spot) -> Spot {
        let Some(gap) = self.gap else { return spot };
        self.draft.notes.truncate(gap.notes_before);
        gap.after
    }
}
