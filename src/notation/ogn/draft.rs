//! The tokens of one game to its record. A faulty game is still read to its end.

use std::collections::HashSet;

use super::moves::Written;
use super::notes::understand;
use super::numbers::Numbers;
use super::tags::{ROSTER, UNKNOWN};
use super::tokens::{Note, Token};
use crate::error::{Error, Result};
use crate::game::{Game, Position, Record, Side, Tags};
use crate::notation::result::{Standing, UNFINISHED, score};
use crate::notation::{fen, variant};
use crate::rules::Rules;

/// A record that is being read.
pub struct Draft<'a> {
    given: Option<Rules>,
    pub rules: Rules,
    names: HashSet<&'a str>,
    has_bad_tag: bool,
    fen: Option<(usize, String)>,
    tags: Tags,
    /// From the first move on: the game so far, or why it cannot be played.
    game: Option<Result<Game>>,
    moves: usize,
    /// Each note, with the moves before it.
    pub notes: Vec<(usize, Note<'a>)>,
    numbers: Numbers<'a>,
    pub result: Option<&'a str>,
    /// The first fault of the text itself, which may well be the cause of an illegal move.
    fault: Option<Error>,
}

impl<'a> Draft<'a> {
    /// The rules `given` stand in for a missing `Variant` tag.
    pub fn new(given: Option<Rules>) -> Self {
        Self {
            given,
            rules: given.unwrap_or(Rules::usual_oware()),
            names: HashSet::new(),
            has_bad_tag: false,
            fen: None,
            tags: Tags::new(),
            game: None,
            moves: 0,
            notes: Vec::new(),
            numbers: Numbers::default(),
            result: None,
            fault: None,
        }
    }

    pub fn has_moves(&self) -> bool {
        self.moves > 0
    }

    pub fn has_tag(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    pub fn has_tags(&self) -> bool {
        self.has_bad_tag || !self.names.is_empty()
    }

    /// Whether it has neither tags nor move numbers.
    pub fn is_bare(&self) -> bool {
        !self.has_tags() && !self.numbers.any()
    }

    pub fn has_ended(&self) -> bool {
        matches!(&self.game, Some(Ok(game)) if game.ending().is_some())
    }

    pub fn has_failed(&self) -> bool {
        self.fault.is_some() || self.numbers.has_failed() || matches!(self.game, Some(Err(_)))
    }

    /// Takes the next token. Tags come before the moves.
    pub fn add(&mut self, line: usize, token: Token<'a>) {
        self.numbers.see(line, &token, self.rules);
        match token {
            Token::Tag(name, value) => {
                self.names.insert(name);
                match name {
                    "Variant" => match variant::read(&value, self.given) {
                        Ok(rules) => self.rules = rules,
                        Err(error) => self.fail(line, error),
                    },
                    "FEN" => self.fen = Some((line, value)),
                    _ => self.tags.push((name.to_owned(), value)),
                }
            }
            Token::Move(written) => {
                self.moves += 1;
                if !self.has_failed() {
                    self.game = Some(self.play(line, written));
                }
            }
            Token::Number(_) | Token::Digits(_) => {}
            Token::Result(text) => self.result = Some(text),
            Token::Note(note) => self.notes.push((self.moves, note)),
            Token::BadTag(error) => {
                self.has_bad_tag = true;
                self.fail(line, error);
            }
            Token::Stray(error) => self.fail(line, error),
        }
    }

    fn fail(&mut self, line: usize, error: Error) {
        self.fault.get_or_insert(error.on_line(line));
    }

    /// Takes the game so far, and returns it with one more move.
    fn play(&mut self, line: usize, written: Written) -> Result<Game> {
        let mut game = self.game.take().unwrap_or_else(|| self.begin(written.side))?;
        while let Some(rules) = game.ending().and_then(|end| self.rules.past(end)) {
            // Play went on, so the players' rules were looser.
            self.rules = rules;
            let mut again = self.begin(game.start().turn())?;
            for (played, _) in game.history() {
                again.push(played.pit as u64)?;
            }
            game = again;
        }
        written.play(&mut game).map_err(|error| error.on_line(line))?;
        Ok(game)
    }

    /// The game before any move. With no FEN, `first` begins.
    fn begin(&self, first: Side) -> Result<Game> {
        Ok(Game::new(match &self.fen {
            Some((line, text)) => fen::read(text, self.rules).map_err(|e| e.on_line(*line))?,
            None => Position::start(self.rules, first),
        }))
    }

    /// The record, or its first fault.
    pub fn finish(mut self) -> Result<Record> {
        let game = self.game.take().unwrap_or_else(|| self.begin(Side::South));
        self.fault.map_or(Ok(()), Err)?;
        self.numbers.finish(self.rules)?;
        let (game, mut tags) = (game?, self.tags);
        let mut notes = understand(&self.notes, &game, 0);
        if let Some(result) =
            self.result.filter(|&text| text != UNFINISHED && game.ending().is_none())
            && let Some(other) = take_result(&mut tags, result.replace('–', "-"))
        {
            notes.add_comment(self.moves, &other);
        }
        tags.retain(|(name, value)| match name.as_str() {
            "Result" => {
                game.ending().is_none()
                    && value != UNFINISHED
                    && score(&game).as_ref() != Some(value)
            }
            name => value != UNKNOWN || !ROSTER.contains(&name),
        });
        Ok(Record { game, tags, notes })
    }
}

/// Makes the `result` after the moves the tag, unless that tells a result itself. Returns what would
/// be lost by that.
fn take_result(tags: &mut Tags, result: String) -> Option<String> {
    let Some((_, tag)) = tags.iter_mut().find(|(name, _)| name == "Result") else {
        tags.push(("Result".to_owned(), result));
        return None;
    };
    match Standing::read(tag) {
        None => Some(std::mem::replace(tag, result))
            .filter(|old| !["", UNKNOWN, UNFINISHED].contains(&old.as_str()) && old != tag),
        told => (told != Standing::read(&result)).then_some(result),
    }
}
