//! Written notes to a game's notes. Whatever cannot be understood is kept as a comment.

use super::moves::Written;
use super::numbers::Numbers;
use super::size::Size;
use super::tokens::{Note, Spot, Token, Tokens};
use super::{Holds, comments};
use crate::error::Result;
use crate::game::{Game, MAX_NESTING, Mark, Notes, Record};
use crate::rules::Rules;

/// The notes of `game`, each written after so many moves. It lies within `depth` variations.
pub fn understand(
    written: &[(usize, Note)],
    game: &mut Game,
    depth: usize,
    size: &mut Size,
) -> Result<Notes> {
    let mut notes = Notes::default();
    for &(number, note) in written {
        match note {
            Note::Comment(inner) => notes.add_comment(number, &comments::read(inner)),
            Note::Mark(text) => {
                // A move has one mark, which may be given twice, as in "F! $1".
                let first = mark(text).filter(|_| number > 0);
                if first.is_none_or(|mark| *notes.marks.entry(number).or_insert(mark) != mark) {
                    notes.add_comment(number, text);
                }
            }
            Note::Variation(text) => match variation(text, game, number, depth + 1, size)? {
                Some(record) => notes.variations.entry(number).or_default().push(record),
                None => notes.add_comment(number, text),
            },
            Note::LineComment(text) | Note::Remark(text) => notes.add_comment(number, text),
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

/// The variation on a move of `parent`, if that is what the parentheses of `text` hold.
fn variation(
    text: &str,
    parent: &mut Game,
    number: usize,
    depth: usize,
    size: &mut Size,
) -> Result<Option<Record>> {
    let Some(start) = parent.variation(number).filter(|_| depth <= MAX_NESTING) else {
        return Ok(None);
    };
    let inner = text[1..text.len() - 1].trim();
    let Some(Contents { moves, notes }) = contents(inner, start.start().rules(), size)? else {
        return Ok(None);
    };
    let play =
        |mut game| moves.iter().all(|written| written.play(&mut game).is_ok()).then_some(game);
    // One that plays on past a repetition of the game before it counts only its own positions.
    let alone = start.start();
    let Some(mut game) = play(start).or_else(|| play(Game::new(alone))) else { return Ok(None) };
    size.add_variation()?;
    let notes = understand(&notes, &mut game, depth, size)?;
    Ok(Some(Record { game, tags: Vec::new(), notes, read_result: None }))
}

/// A variation as it is written.
struct Contents<'a> {
    moves: Vec<Written<'a>>,
    /// Each note, with the moves before it.
    notes: Vec<(usize, Note<'a>)>,
}

/// `None` if `text` is a remark.
fn contents<'a>(text: &'a str, rules: Rules, size: &mut Size) -> Result<Option<Contents<'a>>> {
    let (mut moves, mut notes, mut numbers) = (Vec::new(), Vec::new(), Numbers::default());
    for (spot, token) in Tokens::new(text, Spot::START, Holds::One, rules) {
        numbers.see(spot.line, &token, rules);
        match token {
            Token::Move(written) => moves.push(written),
            Token::Number(_) | Token::Digits(_) => continue,
            Token::Note(note) => notes.push((moves.len(), note)),
            Token::Result(text) => notes.push((moves.len(), Note::Remark(text))),
            Token::Tag(..) | Token::BadTag(_) | Token::Stray(_) => return Ok(None),
        }
        size.add_items(1)?;
    }
    let is_remark = moves.is_empty() && !text.is_empty() && !text.starts_with('{');
    Ok((!is_remark && numbers.finish(rules).is_ok()).then_some(Contents { moves, notes }))
}
