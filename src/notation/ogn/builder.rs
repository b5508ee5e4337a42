//! Builds a record from the tokens of one game. After an error it still takes the game's remaining
//! tokens, so that the next game can be found.

use super::header::{Header, is_unset};
use super::moves::WrittenMove;
use super::notes::parse_notes;
use super::numbers::{NumberChecker, could_be_pits};
use super::size::SizeCounter;
use super::tags::is_standard;
use super::tokens::{MOVES_ARE_LETTERS, RawNote, Token, not_a_move};
use crate::error::{Error, Result, refuse};
use crate::game::{Game, Position, ReadResult, Record, Side};
use crate::notation::result::{Standing, UNFINISHED, score};
use crate::notation::{fen, variant};
use crate::rules::Rules;

/// A record that is being read.
pub struct RecordBuilder<'a> {
    given_rules: Option<Rules>,
    pub rules: Rules,
    first_line: Option<usize>,
    pub header: Header<'a>,
    has_bad_tag: bool,
    fen: Option<(usize, String)>,
    /// From the first move on: the game so far, or why it cannot be played.
    game: Option<Result<Game>>,
    moves: usize,
    /// Each note, with the number of moves before it.
    pub notes: Vec<(usize, RawNote<'a>)>,
    numbers: NumberChecker<'a>,
    pub result: Option<&'a str>,
    size: SizeCounter,
    /// The first error in the text itself. It is reported ahead of an illegal move, which it may
    /// well have caused.
    text_error: Option<Error>,
}

impl<'a> RecordBuilder<'a> {
    /// `given_rules` apply if there is no `Variant` tag.
    pub fn new(given_rules: Option<Rules>) -> Self {
        Self {
            given_rules,
            rules: given_rules.unwrap_or(Rules::default_oware()),
            first_line: None,
            header: Header::default(),
            has_bad_tag: false,
            fen: None,
            game: None,
            moves: 0,
            notes: Vec::new(),
            numbers: NumberChecker::default(),
            result: None,
            size: SizeCounter::default(),
            text_error: None,
        }
    }

    pub fn has_moves(&self) -> bool {
        self.moves > 0
    }

    pub fn has_tags(&self) -> bool {
        self.has_bad_tag || self.header.first().is_some()
    }

    /// Whether it has neither tags nor move numbers.
    pub fn lacks_tags_and_numbers(&self) -> bool {
        !self.has_tags() && !self.numbers.any()
    }

    /// Whether it has a move, a tag or a `{comment}`. A text in another format seldom does.
    pub fn is_record(&self) -> bool {
        let is_comment = |(_, note): &(usize, RawNote)| matches!(note, RawNote::Comment(_));
        self.has_moves() || self.has_tags() || self.notes.iter().any(is_comment)
    }

    /// Whether its tags set a start position or rules that an untagged game would not have.
    pub fn has_custom_start(&self) -> bool {
        self.fen.is_some() || self.rules != self.given_rules.unwrap_or(Rules::default_oware())
    }

    pub fn has_ended(&self) -> bool {
        matches!(&self.game, Some(Ok(game)) if game.ending().is_some())
    }

    pub fn has_failed(&self) -> bool {
        self.text_error.is_some() || self.numbers.has_failed() || matches!(self.game, Some(Err(_)))
    }

    /// Takes the next token. Tags come before the moves.
    pub fn add(&mut self, line: usize, token: Token<'a>) {
        self.first_line.get_or_insert(line);
        self.numbers.add_token(line, &token, self.rules);
        if let Err(error) = self.store(line, token) {
            self.fail(line, error);
        }
    }

    /// Records `error`, unless the text has an earlier one.
    pub fn fail(&mut self, line: usize, error: Error) {
        self.text_error.get_or_insert(error.on_line(line));
    }

    fn store(&mut self, line: usize, token: Token<'a>) -> Result<()> {
        match token {
            Token::Tag(name, value) => {
                if !is_standard(name) {
                    self.size.add_items(1)?;
                }
                self.header.add(name, value.clone())?;
                match name {
                    "Variant" => self.rules = variant::read(&value, self.given_rules)?,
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
    fn play(&mut self, line: usize, written: WrittenMove) -> Result<Game> {
        let mut game = self.game.take().unwrap_or_else(|| self.begin(written.side))?;
        while let Some(rules) = game.ending().and_then(|end| self.rules.playing_past(end)) {
            // The record plays on past the end, so its players used looser rules.
            self.rules = rules;
            game = game.replayed(self.begin(game.start().turn())?)?;
        }
        match written.play(&mut game) {
            Ok(()) => Ok(game),
            Err(error) if self.may_be_untagged_kalah(&game, written) => {
                refuse!(on line, "{error}; if the game is Kalah, add the tag [Variant \"Kalah\"]")
            }
            Err(error) => Err(error.on_line(line)),
        }
    }

    /// Whether nothing names the rules, and Kalah would allow both the `game` and its `next` move.
    fn may_be_untagged_kalah(&self, game: &Game, next: WrittenMove) -> bool {
        if self.given_rules.is_some() || self.header.get("Variant").is_some() || self.fen.is_some()
        {
            return false;
        }
        let sides =
            |game: &Game| game.history().iter().map(|(played, _)| played.side).collect::<Vec<_>>();
        variant::read("Kalah", None)
            .and_then(|rules| game.replayed(Game::new(Position::start(rules, game.start().turn()))))
            .is_ok_and(|mut kalah| sides(&kalah) == sides(game) && next.play(&mut kalah).is_ok())
    }

    /// The game before any move. Without a FEN, the side `first` moves first.
    fn begin(&self, first: Side) -> Result<Game> {
        Ok(Game::new(match &self.fen {
            Some((line, text)) => fen::read(text, self.rules).map_err(|e| e.on_line(*line))?,
            None => Position::start(self.rules, first),
        }))
    }

    /// The record, or its first error. Unless the text `is_blank`, it must have a move, a tag or a comment.
    pub fn finish(mut self, is_blank: bool) -> Result<Record> {
        let game = self.game.take().unwrap_or_else(|| self.begin(Side::South));
        let (is_record, line) = (self.is_record(), self.first_line.unwrap_or(1));
        self.text_error.map_or(Ok(()), Err)?;
        self.numbers.finish(self.rules)?;
        if !is_record && !is_blank {
            refuse!(on line, "this is not a game: it has no move and no tag; {MOVES_ARE_LETTERS}");
        }
        let mut game = game?;
        let notes = parse_notes(&self.notes, &mut game, 0, &mut self.size);
        let (tags, notes) = (self.header.finish(), notes.map_err(|error| error.on_line(line))?);
        let mut record =
            Record { game, tags, notes, read_result: None, escaped_lines: Default::default() };
        store_result(&mut record, self.result.filter(|&marker| marker != UNFINISHED));
        Ok(record)
    }
}

/// Stores the `Result` tag and the termination `marker`, where they say more than the moves do.
fn store_result(Record { game, tags, notes, read_result, .. }: &mut Record, marker: Option<&str>) {
    let (mut marker, score) = (marker.map(|marker| marker.replace('–', "-")), score(game));
    let index = tags.iter().position(|(name, _)| name == "Result");
    let tag = match index.map(|index| tags.remove(index).1) {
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
        tags.insert(index.unwrap_or(tags.len()), ("Result".to_owned(), tag.clone()));
    }
    *read_result = was_given.then_some(ReadResult { tag, marker });
}
