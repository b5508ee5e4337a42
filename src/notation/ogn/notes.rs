//! Written notes to a game's notes. Whatever cannot be understood is kept as a comment.

use super::numbers::Numbers;
use super::tokens::{Note, Spot, Token, Tokens};
use super::{Holds, comments};
use crate::game::{Game, MAX_NESTING, Mark, Notes, Position, Record};

/// The notes of `game`, each written after so many moves. It lies within `depth` variations.
pub fn understand(written: &[(usize, Note)], game: &Game, depth: usize) -> Notes {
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
            Note::Variation(text) => {
                match game.before(number).and_then(|start| variation(text, start, depth + 1)) {
                    Some(record) => notes.variations.entry(number).or_default().push(record),
                    None => notes.add_comment(number, text),
                }
            }
            Note::Remark(text) => notes.add_comment(number, text),
        }
    }
    notes
}

fn mark(text: &str) -> Option<Mark> {
    match text.strip_prefix('$') {
        Some(digits) => Mark::of(Mark::ALL.get(digits.parse::<usize>().ok()?.checked_sub(1)?)?),
        None => Mark::of(text),
    }
}

/// The variation in the parentheses of `text`, if that is what they hold.
fn variation(text: &str, start: Position, depth: usize) -> Option<Record> {
    if depth > MAX_NESTING {
        return None;
    }
    let (inner, rules) = (text[1..text.len() - 1].trim(), start.rules());
    let (mut game, mut numbers, mut written) = (Game::new(start), Numbers::default(), Vec::new());
    for (spot, token) in Tokens::new(inner, Spot::START, Holds::One, rules) {
        numbers.see(spot.line, &token, rules);
        match token {
            Token::Move(played) => played.play(&mut game).ok()?,
            Token::Number(_) | Token::Digits(_) => {}
            Token::Note(note) => written.push((game.history().len(), note)),
            Token::Result(text) => written.push((game.history().len(), Note::Remark(text))),
            Token::Tag(..) | Token::BadTag(_) | Token::Stray(_) => return None,
        }
    }
    numbers.finish(rules).ok()?;
    let is_remark = game.history().is_empty() && !inner.is_empty() && !inner.starts_with('{');
    (!is_remark).then(|| Record {
        notes: understand(&written, &game, depth),
        game,
        tags: Vec::new(),
    })
}
