//! A game to a record.

use super::{ROSTER, Tags, UNFINISHED, UNKNOWN, is_name_char, standard};
use crate::error::{Result, excerpt, refuse};
use crate::game::{Game, Position, Side};
use crate::notation::{fen, variant};

/// The most characters on a line.
const WIDTH: usize = 79;
const MAX_NAME: usize = 64;

/// The record of a game with these tags.
pub fn write(game: &Game, tags: &Tags) -> Result<String> {
    let all = tags.iter().map(|(name, value)| (standard(name), value.as_str()));
    let given = |name: &str| all.clone().find(|tag| tag.0 == name).map(|tag| tag.1);
    let (start, (south, north)) = (game.start(), game.position().scores());
    let (variant, fen) = (variant::write(start.rules()), fen::write(start));
    for (name, actual) in [("Variant", &variant), ("FEN", &fen)] {
        if let Some(value) = given(name).filter(|value| value != actual) {
            refuse!("tags[{name:?}] is {:?}, but the game's is {actual:?}", excerpt(value));
        }
    }
    let score = game.ending().map(|_| format!("{south}-{north}"));

    let mut head = vec![("Variant", variant.as_str())];
    head.extend(ROSTER.map(|name| (name, given(name).unwrap_or(UNKNOWN))));
    head.push(("Result", score.as_deref().or(given("Result")).unwrap_or(UNFINISHED)));
    if start != Position::start(start.rules(), Side::South) {
        head.push(("FEN", &fen));
    }
    let others = all.clone().filter(|(name, _)| head.iter().all(|tag| tag.0 != *name));
    let lines = head.iter().copied().chain(others).map(|(name, value)| tag(name, value));
    let text = lines.collect::<Result<String>>()?;
    Ok(text + &wrap(moves(game).into_iter().chain(score)))
}

/// A tag's line. A long value goes on after a backslash.
fn tag(name: &str, value: &str) -> Result<String> {
    if !(1..=MAX_NAME).contains(&name.chars().count()) || !name.chars().all(is_name_char) {
        refuse!(
            "a tag's name must be 1 to {MAX_NAME} letters, digits or _, not {:?}",
            excerpt(name)
        );
    }
    if value.contains(['\n', '\r', '\0']) {
        refuse!("tags[{name:?}] must be one line of text, not {:?}", excerpt(value));
    }
    let mut text = format!("[{name} \"");
    let mut column = text.chars().count();
    for c in value.chars() {
        let escape = matches!(c, '\\' | '"').then_some('\\');
        let width = 1 + usize::from(escape.is_some());
        if column + width + "\"]".len() > WIDTH {
            text.push_str("\\\n");
            column = 0;
        }
        text.extend(escape.into_iter().chain([c]));
        column += width;
    }
    Ok(text + "\"]\n")
}

/// The moves with their gains. A number opens each of South's turns, replays included.
fn moves(game: &Game) -> Vec<String> {
    let (mut words, mut before, mut number, mut last_side) = (Vec::new(), game.start(), 0, None);
    for &(played, after) in game.history() {
        let is_south = played.side == Side::South;
        let mut word = String::new();
        if last_side.is_none() || (is_south && last_side == Some(Side::North)) {
            number += 1;
            word = format!("{number}{} ", if is_south { "." } else { "..." });
        }
        word.push(char::from(if is_south { b'A' } else { b'a' } + played.pit as u8));
        match after.row(played.side).store() - before.row(played.side).store() {
            0 => words.push(word),
            gain => words.push(format!("{word}+{gain}")),
        }
        (before, last_side) = (after, Some(played.side));
    }
    words
}

/// A blank line and the words in lines; nothing if there are no words.
fn wrap(words: impl Iterator<Item = String>) -> String {
    let (mut text, mut column) = (String::new(), WIDTH);
    for word in words {
        let fits = column + 1 + word.len() <= WIDTH;
        column = word.len() + if fits { column + 1 } else { 0 };
        text.push(if fits { ' ' } else { '\n' });
        text.push_str(&word);
    }
    if text.is_empty() { text } else { text + "\n" }
}
