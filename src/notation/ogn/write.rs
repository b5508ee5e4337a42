//! Writes a record as text.

use std::collections::HashSet;

use super::tags::{self, ROSTER, UNKNOWN, canonical, is_standard};
use super::{MAX_BYTES, SizeCounter, comments};
use crate::error::{Error, Result, excerpt, refuse};
use crate::game::{Game, Position, Record, Side};
use crate::notation::result::{UNFINISHED, recorded, score};
use crate::notation::{fen, variant};

/// The most characters on a line of moves. A comment is never broken.
const WIDTH: usize = 79;

/// The text of a record, if its tags and notes fit its game.
pub fn write(record: &Record) -> Result<String> {
    let game = &record.game;
    let all = record.tags.iter().map(|(name, value)| (canonical(name), value.as_str()));
    let given = |name: &str| all.clone().find(|tag| tag.0 == name).map(|tag| tag.1);
    let start = game.start();
    let (variant, fen) = (variant::write(start.rules()), fen::write(start));
    for (name, actual) in [("Variant", &variant), ("FEN", &fen)] {
        if let Some(value) = given(name).filter(|value| value != actual) {
            refuse!("tags[{name:?}] is {:?}, but the game's is {actual:?}", excerpt(value));
        }
    }
    let (tag, marker) = recorded(game, given("Result"), record.read_result.as_ref());
    let score = score(game).filter(|_| tag.is_none());

    let mut head = vec![("Variant", variant.as_str())];
    head.extend(ROSTER.map(|name| (name, given(name).unwrap_or(UNKNOWN))));
    head.push(("Result", score.as_deref().or(tag).unwrap_or(UNFINISHED)));
    if start != Position::start(start.rules(), Side::South) {
        head.push(("FEN", &fen));
    }
    let mut names = HashSet::new();
    let lines = head.into_iter().chain(all.clone()).filter(|&(name, _)| names.insert(name));
    let text = lines.map(|(name, value)| tags::write(name, value)).collect::<Result<String>>()?;
    let marker = marker.map(str::to_owned).or(score.clone());
    let text =
        text + &wrap(words(record, 1, &mut SizeCounter::default())?.into_iter().chain(marker));
    if text.len() > MAX_BYTES {
        refuse!("the record is over the limit of {} MiB", MAX_BYTES >> 20);
    }
    Ok(text)
}

/// Each move's number, and its text with any gain, as in `a+2`. The number goes up at each of
/// South's turns, and a replay keeps the number of its turn.
pub fn numbered(game: &Game, first: usize) -> impl Iterator<Item = (usize, String)> {
    let (mut number, mut last, mut before) = (first, Side::South, game.start());
    game.history().iter().map(move |&(played, after)| {
        number += usize::from((last, played.side) == (Side::North, Side::South));
        let mut word = played.side.letter(played.pit).to_string();
        if let gain @ 1.. = after.row(played.side).store() - before.row(played.side).store() {
            word += &format!("+{gain}");
        }
        (last, before) = (played.side, after);
        (number, word)
    })
}

/// The moves with their gains and notes, numbered from `first`. It refuses a game whose `size` would
/// be too large to read again.
fn words(record: &Record, first: usize, size: &mut SizeCounter) -> Result<Vec<String>> {
    check(record)?;
    let Record { game, tags, notes, .. } = record;
    let tags = tags.iter().filter(|(name, _)| !is_standard(name)).count();
    size.add_items(tags + game.history().len() + notes.comments.len() + notes.marks.len())?;
    let comment = |at| notes.comments.get(&at).map(|text| comments::write(text));
    let (mut words, mut last_number) = (Vec::from_iter(comment(0)), None);
    for ((at, (played, _)), (number, mut word)) in
        (1..).zip(game.history()).zip(numbered(game, first))
    {
        if last_number.replace(number) != Some(number) {
            word =
                format!("{number}{} {word}", if played.side == Side::South { "." } else { "..." });
        }
        words.push(word + notes.marks.get(&at).map_or("", String::as_str));
        words.extend(comment(at));
        for (index, variation) in notes.variations.get(&at).into_iter().flatten().enumerate() {
            size.add_items(1).and_then(|()| size.add_variation())?;
            let within = |why| Error::Value(format!("in variations[{at}][{index}], {why}"));
            words.extend(parenthesised(self::words(variation, number, size).map_err(within)?));
        }
    }
    Ok(words)
}

/// Refuses a note on a move that the game lacks, and a variation that starts from the wrong position.
fn check(Record { game, notes, .. }: &Record) -> Result<()> {
    let comments = notes.comments.keys().filter(|&&at| at > 0).map(|at| ("comments", at));
    let marks = notes.marks.keys().map(|at| ("marks", at));
    let variations = notes.variations.keys().map(|at| ("variations", at));
    let mut all = comments.chain(marks).chain(variations);
    if let Some((name, at)) = all.find(|&(_, &at)| game.before(at).is_none()) {
        let moves = game.history().len();
        refuse!("{name}[{at}] is not on a move: moves count from 1, and the game has {moves}");
    }
    for (&at, variations) in &notes.variations {
        if let Some(index) = variations.iter().position(|v| Some(v.game.start()) != game.before(at))
        {
            refuse!("variations[{at}][{index}] must start at the position before move {at}");
        }
    }
    Ok(())
}

fn parenthesised(mut words: Vec<String>) -> Vec<String> {
    let last = words.pop().unwrap_or_default();
    words.push(last + ")");
    words[0].insert(0, '(');
    words
}

/// A blank line and the words in lines; nothing if there are no words.
fn wrap(words: impl Iterator<Item = String>) -> String {
    let (mut text, mut column) = (String::new(), WIDTH);
    for word in words {
        let width = word.chars().count();
        let fits = column + 1 + width <= WIDTH;
        column = width + if fits { column + 1 } else { 0 };
        text.push(if fits { ' ' } else { '\n' });
        text.push_str(&word);
    }
    if text.is_empty() { text } else { text + "\n" }
}
