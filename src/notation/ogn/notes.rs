//! Turns the notes in a text into a record's [`Notes`]. Whatever cannot be parsed is kept as a comment.

use super::moves::WrittenLine;
use super::numbers::NumberChecker;
use super::size::SizeCounter;
use super::tokens::{RawNote, TextPos, Token, Tokens};
use super::{GameCount, comments};
use crate::error::Result;
use crate::game::{EscapedLines, Game, MAX_NESTING, Mark, Notes, Record};
use crate::rules::Rules;

/// The notes of `game`. Each `written` note comes with the number of moves before it. `depth` is
/// how many variations enclose `game`.
pub fn parse_notes(
    written: &[(usize, RawNote)],
    game: &mut Game,
    depth: usize,
    size: &mut SizeCounter,
) -> Result<Notes> {
    let mut notes = Notes::default();
    for &(number, note) in written {
        match note {
            RawNote::Comment(inner) => notes.add_comment(number, &comments::read(inner)),
            RawNote::Mark(text) => {
                // A move has one mark, which may be given twice, as in "F! $1".
                let first = mark(text).filter(|_| number > 0);
                if first.is_none_or(|mark| *notes.marks.entry(number).or_insert(mark) != mark) {
                    notes.add_comment(number, text);
                }
            }
            RawNote::Variation(text) => match variation(text, game, number, depth + 1, size)? {
                Some(record) => notes.variations.entry(number).or_default().push(record),
                None => notes.add_comment(number, text),
            },
            RawNote::LineComment(text) | RawNote::Remark(text) => notes.add_comment(number, text),
        }
    }
    Ok(notes)
}

fn mark(text: &str) -> Option<Mark> {
    match text.strip_prefix('$') {
        Some(digits) => Mark::of(Mark::ALL.get(digits.parse::<usize>().ok()?.checked_sub(1)?)?),
        None => Mark::of(text),
    }
}

/// Parses the parenthesised `text` as a variation on move `number` of `parent`. `None` if it is not
/// a valid one.
fn variation(
    text: &str,
    parent: &mut Game,
    number: usize,
    depth: usize,
    size: &mut SizeCounter,
) -> Result<Option<Record>> {
    let Some(start) = parent.variation(number).filter(|_| depth <= MAX_NESTING) else {
        return Ok(None);
    };
    let inner = text[1..text.len() - 1].trim();
    let Some(Contents { line, notes, mut escaped }) = contents(inner, start.start().rules(), size)?
    else {
        return Ok(None);
    };
    // A variation may play on past a repetition of the parent's positions. It is then played again
    // without the parent's repetition history.
    let alone = start.start();
    let Some(mut game) = line.played(start).or_else(|| line.played(Game::new(alone))) else {
        return Ok(None);
    };
    size.add_variation()?;
    let notes = parse_notes(&notes, &mut game, depth, size)?;
    escaped.extend(escaped_in_variations(&notes));
    let escaped_lines = EscapedLines { above: String::new(), below: escaped };
    Ok(Some(Record { game, tags: Vec::new(), notes, read_result: None, escaped_lines }))
}

/// The `%` lines within the variations of `notes`, at any depth.
pub fn escaped_in_variations(notes: &Notes) -> impl Iterator<Item = &str> {
    notes.variations.values().flatten().map(|record| record.escaped_lines.below.as_str())
}

/// A variation as it is written.
struct Contents<'a> {
    line: WrittenLine<'a>,
    /// Each note, with the number of moves before it.
    notes: Vec<(usize, RawNote<'a>)>,
    /// The `%` lines.
    escaped: String,
}

/// Parses the inside of a pair of parentheses. `None` if `text` is a remark.
fn contents<'a>(
    text: &'a str,
    rules: Rules,
    size: &mut SizeCounter,
) -> Result<Option<Contents<'a>>> {
    let (mut line, mut notes, mut numbers) =
        (WrittenLine::default(), Vec::new(), NumberChecker::default());
    let mut tokens = Tokens::new(text, TextPos::START, GameCount::One, rules);
    for (pos, token) in &mut tokens {
        numbers.add_token(pos.line, &token, rules);
        match token {
            Token::Move(written) => line.moves.push(written),
            Token::Gain(text) => {
                line.add_gain(pos.line, text);
                continue;
            }
            Token::Number(_) | Token::Digits(_) => continue,
            Token::Note(note) => notes.push((line.moves.len(), note)),
            Token::Result(text) => notes.push((line.moves.len(), RawNote::Remark(text))),
            Token::Tag(..) | Token::BadTag(_) | Token::Stray(_) => return Ok(None),
        }
        size.add_items(1)?;
    }
    let is_remark = line.moves.is_empty() && !text.is_empty() && !text.starts_with('{');
    let contents = Contents { line, notes, escaped: tokens.escaped };
    Ok((!is_remark && numbers.finish(rules).is_ok()).then_some(contents))
}
