//! The tokens of one game to its record. A faulty game is still read to its end.

use super::header::{Header, is_unset};
use super::moves::Written;
use super::notes::understand;
use super::numbers::{Numbers, could_be_pits};
use super::size::Size;
use super::tags::is_standard;
use super::tokens::{MOVES_ARE_LETTERS, Note, Token, not_a_move};
use crate::error::{Error, Result, refuse};
use crate::game::{Game, Position, ReadResult, Record, Side};
use crate::notation::result::{Standing, UNFINISHED, score};
use crate::notation::{fen, variant};
use crate::rules::Rules;

/// A record that is being read.
pub struct RecordBuilder<'a> {
    given: Option<Rules>,
    pub rules: Rules,
    first_line: Option<usize>,
    pub header: Header<'a>,
    has_bad_tag: bool,
    fen: Option<(usize, String)>,
    /// From the first move on: the game so far, or why it cannot be played.
    game: Option<Result<Game>>,
    moves: usize,
    /// Each note, with the moves before it.
    pub notes: Vec<(usize, Note<'a>)>,
    numbers: Numbers<'a>,
    pub result: Option<&'a str>,
    size: Size,
    /// The first fault of the text itself, which may well be the cause of an illegal move.
    fault: Option<Error>,
}

impl<'a> RecordBuilder<'a> {
    /// The rules `given` stand in for a missing `Variant` tag.
    pub fn new(given: Option<Rules>) -> Self {
        Self {
            given,
            rules: given.unwrap_or(Rules::default_oware()),
            first_line: None,
            header: Header::default(),
            has_bad_tag: false,
            fen: None,
            game: None,
            moves: 0,
            notes: Vec::new(),
            numbers: Numbers::default(),
            result: None,
            size: Size::default(),
            fault: None,
        }
    }

    pub fn has_moves(&self) -> bool {
        self.moves > 0
    }

    pub fn has_tags(&self) -> bool {
        self.has_bad_tag || self.header.first().is_some()
    }

    /// Whether it has neither tags nor move numbers.
    pub fn is_bare(&self) -> bool {
        !self.has_tags() && !self.numbers.any()
    }

    /// Whether it has a move, a tag or a `{comment}`. Other programs' texts seldom do.
    pub fn is_record(&self) -> bool {
        let is_comment = |(_, note): &(usize, Note)| matches!(note, Note::Comment(_));
        self.has_moves() || self.has_tags() || self.notes.iter().any(is_comment)
    }

    /// Whether its tags give it another start than an untagged game has.
    pub fn has_own_start(&self) -> bool {
        self.fen.is_some() || self.rules != self.given.unwrap_or(Rules::default_oware())
    }

    pub fn has_ended(&self) -> bool {
        matches!(&self.game, Some(Ok(game)) if game.ending().is_some())
    }

    pub fn has_failed(&self) -> bool {
        self.fault.is_some() || self.numbers.has_failed() || matches!(self.game, Some(Err(_)))
    }

    /// Takes the next token. Tags come before the moves.
    pub fn add(&mut self, line: usize, token: Token<'a>) {
        self.first_line.get_or_insert(line);
        self.numbers.see(line, &token, self.rules);
        if let Err(error) = self.store(line, token) {
            self.fail(line, error);
        }
    }

    /// Makes `error` the game's fault, unless it has an earlier one.
    pub fn fail(&mut self, line: usize, error: Error) {
        self.fault.get_or_insert(error.on_line(line));
    }

    fn store(&mut self, line: usize, token: Token<'a>) -> Result<()> {
        match token {
            Token::Tag(name, value) => {
                if !is_standard(name) {
                    self.size.add_items(1)?;
                }
                self.header.add(name, value.clone())?;
                match name {
                    "Variant" => self.rules = variant::read(&value, self.given)?,
                    "FEN" => self.fen = Some((line, value)),
                    _ => {}
                }
            }
            Token::Move(written) => {
                self.moves += 1;
                self.size.add_items(1)?;
                if !self.has_failed() {
                    self.game = Some(self.play(line, written));
                }
            }
            Token::Number(_) | Token::Digits(_) => {}
            Token::Result(text) => {
                self.result = Some(text);
                let is_expected = self.fen.is_some() || self.header.get("Result") == Some(text);
                if !self.has_moves() && !is_expected && could_be_pits(text, self.rules) {
                    return Err(not_a_move(text));
                }
            }
            Token::Note(note) => {
                self.size.add_items(1)?;
                self.notes.push((self.moves, note));
            }
            Token::BadTag(error) => {
                self.has_bad_tag = true;
                return Err(error);
            }
            Token::Stray(error) => return Err(error),
        }
        Ok(())
    }

    /// Takes the game so far, and returns it with one more move.
    fn play(&mut self, line: usize, written: Written) -> Result<Game> {
        let mut game = self.game.take().unwrap_or_else(|| self.begin(written.side))?;
        while let Some(rules) = game.ending().and_then(|end| self.rules.past(end)) {
            // Play went on, so the players' rules were looser.
            self.rules = rules;
            game = game.replayed(self.begin(game.start().turn())?)?;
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

    /// The record, or its first fault. Only a text that `is_blank` needs no move, tag or comment.
    pub fn finish(mut self, is_blank: bool) -> Result<Record> {
        let game = self.game.take().unwrap_or_else(|| self.begin(Side::South));
        let (is_record, line) = (self.is_record(), self.first_line.unwrap_or(1));
        self.fault.map_or(Ok(()), Err)?;
        self.numbers.finish(self.rules)?;
        if !is_record && !is_blank {
            refuse!(on line, "this is no game: it has no move and no tag; {MOVES_ARE_LETTERS}");
        }
        let mut game = game?;
        let notes = understand(&self.notes, &mut game, 0, &mut self.size);
        let (tags, notes) = (self.header.finish(), notes.map_err(|error| error.on_line(line))?);
        let mut record = Record { game, tags, notes, read_result: None };
        keep_result(&mut record, self.result.filter(|&marker| marker != UNFINISHED));
        Ok(record)
    }
}

/// Keeps what the `Result` tag and the `marker` after the moves add to the game itself.
fn keep_result(Record { game, tags, notes, read_result }: &mut Record, marker: Option<&str>) {
    let (mut marker, score) = (marker.map(|marker| marker.replace('–', "-")), score(game));
    let place = tags.iter().position(|(name, _)| name == "Result");
    let tag = match place.map(|place| tags.remove(place).1) {
        Some(tag) if !is_unset(&tag) || marker.is_none() => Some(tag),
        _ => marker.clone(),
    };
    let was_given = tag.as_ref().is_some_and(|tag| tag != UNFINISHED);
    let by_tag = tag.as_deref().and_then(Standing::read);
    if let Some(other) =
        marker.take_if(|marker| by_tag.is_some() && Standing::read(marker) != by_tag)
    {
        notes.add_comment(game.history().len(), &other);
    }
    // Only a game that the stores decide repeats its result after the moves.
    marker.take_if(|marker| score.is_none() && Some(&*marker) == tag.as_ref());
    let tag = tag.filter(|tag| tag != UNFINISHED && Some(tag) != score.as_ref());
    if let Some(tag) = &tag {
        tags.insert(place.unwrap_or(tags.len()), ("Result".to_owned(), tag.clone()));
    }
    *read_result = was_given.then_some(ReadResult { tag, marker });
}
