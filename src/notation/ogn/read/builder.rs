//! Builds a record from the tokens of one game. After an error it still takes the game's remaining
//! tokens, so that the next game can be found.

use super::GivenRules;
use super::header::{Header, is_unset};
use super::line::{Totals, WrittenLine};
use super::moves::WrittenMove;
use super::numbers::could_be_pits;
use super::tokens::{MOVES_ARE_LETTERS, RawNote, Token, not_a_move};
use crate::error::{Error, Result, refuse};
use crate::game::{Game, Position, ReadResult, Record, Side};
use crate::notation::ogn::tags::is_standard;
use crate::notation::result::{GameResult, UNFINISHED, score};
use crate::notation::{fen, variant};
use crate::rules::Rules;

#[derive(Default)]
pub struct RecordBuilder<'a> {
    given_rules: GivenRules,
    /// The rules of the `Variant` tag, or the looser ones that the moves turn out to need.
    own_rules: Option<Rules>,
    first_line: Option<usize>,
    pub header: Header<'a>,
    has_bad_tag: bool,
    /// The `FEN` tag, and its line.
    fen: Option<(usize, String)>,
    pub written: WrittenLine<'a>,
    /// From the first move on: the game, as far as its moves are legal.
    game: Option<Game>,
    /// Why the rest cannot be played.
    move_error: Option<Error>,
    pub result: Option<&'a str>,
    totals: Totals,
    /// The first error in the text itself. It is reported ahead of an illegal move, which it may
    /// well have caused.
    text_error: Option<Error>,
}

impl<'a> RecordBuilder<'a> {
    pub fn new(given_rules: GivenRules) -> Self {
        Self { given_rules, ..Self::default() }
    }

    pub fn rules(&self) -> Rules {
        self.own_rules.unwrap_or_else(|| self.untagged_rules())
    }

    fn untagged_rules(&self) -> Rules {
        self.given_rules.rules.unwrap_or_else(Rules::default_oware)
    }

    pub fn has_moves(&self) -> bool {
        !self.written.moves.is_empty()
    }

    pub fn has_tags(&self) -> bool {
        self.has_bad_tag || self.header.first().is_some()
    }

    /// Whether it has a move, a tag or a `{comment}`. A text in another format seldom does.
    pub fn is_record(&self) -> bool {
        let is_comment = |(_, note): &(usize, RawNote)| matches!(note, RawNote::Comment(_));
        self.has_moves() || self.has_tags() || self.written.notes.iter().any(is_comment)
    }

    /// Whether its tags set a start position or rules that an untagged game would not have.
    pub fn has_custom_start(&self) -> bool {
        self.fen.is_some() || self.rules() != self.untagged_rules()
    }

    pub fn has_ended(&self) -> bool {
        matches!(&self.game, Some(game) if game.ending().is_some())
    }

    pub fn has_failed(&self) -> bool {
        self.text_error.is_some() || self.written.numbers.has_failed() || self.move_error.is_some()
    }

    /// Takes the next token. Tags come before the moves.
    pub fn add(&mut self, line: usize, token: Token<'a>) {
        self.first_line.get_or_insert(line);
        if let Err(error) = self.store(line, token) {
            self.fail(line, error);
        }
    }

    /// Records `error`, unless the text has an earlier one.
    pub fn fail(&mut self, line: usize, error: Error) {
        self.text_error.get_or_insert(error.on_line(line));
    }

    fn store(&mut self, line: usize, token: Token<'a>) -> Result<()> {
        self.written.add(line, &token, self.rules(), &mut self.totals.size)?;
        match token {
            Token::Tag(name, value) => {
                if !is_standard(name) {
                    self.totals.size.add_items(1)?;
                }
                self.header.add(name, value.clone())?;
                let GivenRules { rules, must_agree } = self.given_rules;
                match name {
                    "Variant" => {
                        self.own_rules = Some(variant::read(&value, rules.filter(|_| must_agree))?)
                    }
                    "FEN" => self.fen = Some((line, value)),
                    _ => {}
                }
            }
            Token::Move(written) if !self.has_failed() => {
                self.move_error = self.play(line, written).err();
            }
            Token::Result(text) => {
                self.result = Some(text);
                let is_expected = self.fen.is_some() || self.header.get("Result") == Some(text);
                if !self.has_moves() && !is_expected && could_be_pits(text, self.rules()) {
                    return Err(not_a_move(text));
                }
            }
            Token::BadTag(error) => {
                self.has_bad_tag = true;
                return Err(error);
            }
            Token::Stray(error) => return Err(error),
            _ => {}
        }
        Ok(())
    }

    fn play(&mut self, line: usize, written: WrittenMove) -> Result<()> {
        loop {
            let Some(game) = &mut self.game else {
                self.game = Some(self.begin(self.rules())?);
                continue;
            };
            let looser = game.ending().and_then(|end| game.start().rules().playing_past(end));
            let Some(rules) = looser else {
                return written.play(game).map_err(|error| error.on_line(line));
            };
            // The record plays on past the end, so its players used looser rules.
            self.own_rules = Some(rules);
            self.game = Some(game.clone().replayed(self.begin(rules)?)?);
        }
    }

    /// The game before any move. Without a FEN, the side of the first move is to move.
    fn begin(&self, rules: Rules) -> Result<Game> {
        let first = self.written.moves.first().map_or(Side::South, |written| written.side);
        Ok(Game::new(match &self.fen {
            Some((line, text)) => fen::read(text, rules).map_err(|e| e.on_line(*line))?,
            None => Position::start(rules, first),
        }))
    }

    /// The whole game, or else the first of its gains or moves that is wrong.
    fn checked_game(&mut self) -> Result<Game> {
        let game = self.game.take().map_or_else(|| self.begin(self.rules()), Ok)?;
        self.written.check_gains(&game)?;
        self.move_error.take().map_or(Ok(game), Err)
    }

    /// Adds to an `error` any named games that all the moves and gains would fit.
    fn with_fitting_games(&self, error: Error) -> Error {
        let lacks_rules = self.given_rules.rules.is_none() && self.header.get("Variant").is_none();
        // Letters alone often fit another game by chance. A forgotten tag for Kalah is common.
        let is_likely = |name| !self.written.gains.is_empty() || (lacks_rules && name == "Kalah");
        let fits = |rules| self.begin(rules).is_ok_and(|game| self.written.played(game).is_some());
        let games = variant::named_games().into_iter();
        let names: Vec<_> = games
            .filter(|game| is_likely(game.name) && fits(game.rules))
            .map(|game| game.name)
            .collect();
        let Some(first) = names.first() else { return error };
        let mut message = format!("{error}; the moves fit {}", names.join(" or "));
        if lacks_rules {
            message += &format!(", so add the tag [Variant \"{first}\"] if that is the game");
        }
        Error::Value(message)
    }

    /// The record, or its first error. Unless the text `is_blank`, it must have a move, a tag or a comment.
    pub fn finish(mut self, is_blank: bool) -> Result<Record> {
        let game = self.checked_game().map_err(|error| self.with_fitting_games(error));
        let (is_record, line) = (self.is_record(), self.first_line.unwrap_or(1));
        let rules = self.rules();
        self.text_error.map_or(Ok(()), Err)?;
        self.written.numbers.finish(rules)?;
        if !is_record && !is_blank {
            refuse!(on line, "this is not a game: it has no move and no tag; {MOVES_ARE_LETTERS}");
        }
        let record = self.written.record(game?, 0, &mut self.totals);
        let mut record = record.map_err(|error| error.on_line(line))?;
        (record.tags, record.escaped_lines.below) = (self.header.finish(), self.totals.escaped);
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
    let by_tag = tag.as_deref().and_then(GameResult::read);
    if let Some(other) =
        marker.take_if(|marker| by_tag.is_some() && GameResult::read(marker) != by_tag)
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
