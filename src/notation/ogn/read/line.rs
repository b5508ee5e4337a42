//! A *line* is the moves of a game or of a variation, with all that is written among them.
//!
//! A note that cannot be understood is kept as a comment. So is a *remark*: free text that is
//! neither a `{comment}` nor a valid variation, such as `(time trouble)`.

use super::GameCount;
use super::moves::{WrittenGain, WrittenMove, check_gains};
use super::numbers::NumberChecker;
use super::tokens::{RawNote, TextPos, Token, Tokens};
use crate::error::Result;
use crate::game::{Game, MARKS, MAX_NESTING, Notes, Record};
use crate::notation::ogn::{SizeCounter, comments};
use crate::rules::Rules;

#[derive(Default)]
pub struct WrittenLine<'a> {
    pub moves: Vec<WrittenMove<'a>>,
    pub gains: Vec<WrittenGain<'a>>,
    /// Each note, with the number of moves before it.
    pub notes: Vec<(usize, RawNote<'a>)>,
    pub numbers: NumberChecker<'a>,
}

/// What a game and all its variations add up to.
#[derive(Default)]
pub struct Totals {
    pub size: SizeCounter,
    /// The `%` lines within the variations.
    pub escaped: String,
}

impl<'a> WrittenLine<'a> {
    /// Takes the next token, which stands on this `line` of the text.
    pub fn add(
        &mut self,
        line: usize,
        token: &Token<'a>,
        rules: Rules,
        size: &mut SizeCounter,
    ) -> Result<()> {
        self.numbers.add_token(line, token, rules);
        let number = self.moves.len();
        match *token {
            Token::Move(written) => size.add_items(1).map(|()| self.moves.push(written))?,
            Token::Note(note) => size.add_items(1).map(|()| self.notes.push((number, note)))?,
            Token::Gain(text) => self.gains.push(WrittenGain { number, line, digits: &text[1..] }),
            _ => {}
        }
        Ok(())
    }

    /// Refuses a gain that does not fit `game`, which has some or all of these moves.
    pub fn check_gains(&self, game: &Game) -> Result<()> {
        check_gains(&self.gains, game, self.moves.len())
    }

    /// The empty `game` after these moves, if all are legal and their gains fit.
    pub fn played(&self, mut game: Game) -> Option<Game> {
        let is_legal = self.moves.iter().all(|written| written.play(&mut game).is_ok());
        (is_legal && self.check_gains(&game).is_ok()).then_some(game)
    }

    /// The record of the `game` that has these moves, with no tags. It lies within `depth` variations.
    pub fn record(&self, mut game: Game, depth: usize, totals: &mut Totals) -> Result<Record> {
        let mut notes = Notes::default();
        for &(number, note) in &self.notes {
            match note {
                RawNote::Comment(inner) => notes.add_comment(number, &comments::read(inner)),
                RawNote::Mark(text) => {
                    // A move has one mark, which may be given twice, as in "F! $1".
                    let mark = mark(text).filter(|_| number > 0);
                    if mark
                        .is_none_or(|mark| notes.marks.entry(number).or_insert(mark.into()) != mark)
                    {
                        notes.add_comment(number, text);
                    }
                }
                RawNote::Variation(text) => {
                    match variation(text, &mut game, number, depth + 1, totals)? {
                        Some(record) => notes.variations.entry(number).or_default().push(record),
                        None => notes.add_comment(number, text),
                    }
                }
                RawNote::LineComment(text) | RawNote::Remark(text) => {
                    notes.add_comment(number, text)
                }
            }
        }
        Ok(Record {
            game,
            tags: Vec::new(),
            notes,
            read_result: None,
            escaped_lines: Default::default(),
        })
    }
}

/// The mark that is written so, or by its number as in `$1`.
fn mark(text: &str) -> Option<&'static str> {
    match text.strip_prefix('$') {
        Some(digits) => MARKS.get(digits.parse::<usize>().ok()?.checked_sub(1)?).copied(),
        None => MARKS.into_iter().find(|&mark| mark == text),
    }
}

/// The parenthesised `text` as a variation on move `number` of `parent`, if it is a valid one.
fn variation(
    text: &str,
    parent: &mut Game,
    number: usize,
    depth: usize,
    totals: &mut Totals,
) -> Result<Option<Record>> {
    let Some(empty) = parent.variation(number).filter(|_| depth <= MAX_NESTING) else {
        return Ok(None);
    };
    let (inner, start) = (text[1..text.len() - 1].trim(), empty.start());
    let mut tokens = Tokens::new(inner, TextPos::START, GameCount::One, start.rules());
    let mut written = WrittenLine::default();
    for (pos, token) in &mut tokens {
        written.add(pos.line, &token, start.rules(), &mut totals.size)?;
        match token {
            Token::Result(text) => {
                let remark = Token::Note(RawNote::Remark(text));
                written.add(pos.line, &remark, start.rules(), &mut totals.size)?;
            }
            Token::Tag(..) | Token::BadTag(_) | Token::Stray(_) => return Ok(None),
            _ => {}
        }
    }
    let is_remark = written.moves.is_empty() && !inner.is_empty() && !inner.starts_with('{');
    if is_remark || written.numbers.finish(start.rules()).is_err() {
        return Ok(None);
    }
    // A variation that plays on past a repetition of its parent's positions is taken without them.
    let Some(game) = written.played(empty).or_else(|| written.played(Game::new(start))) else {
        return Ok(None);
    };
    totals.size.add_variation()?;
    totals.escaped += &tokens.escaped;
    written.record(game, depth, totals).map(Some)
}
