//! A record to a game.

use std::collections::HashSet;

use super::tokens::{Token, Tokens};
use super::{ROSTER, Tags, UNFINISHED, UNKNOWN, numbers, standard};
use crate::board::MAX_PITS;
use crate::error::{Result, excerpt, refuse};
use crate::game::{Game, Position, Side};
use crate::notation::{fen, text, variant};
use crate::rules::{Reason, Rules};

const MAX_BYTES: usize = 1 << 20;

/// The one game of a record, and its tags. `rules` stand in for a missing `Variant` tag.
pub fn read(bytes: &[u8], rules: Option<Rules>) -> Result<(Game, Tags)> {
    let text = text::decode(bytes, MAX_BYTES)?;
    // Which letters are moves depends on the Variant, so the tags before them are read first.
    let head = Tokens::new(&text, MAX_PITS).map_while(Result::ok);
    let mut head = head.take_while(|(_, token)| !matches!(token, Token::Move(_)));
    let rules = match (head.find_map(variant_tag), rules) {
        (Some((line, value)), _) => variant::read(&value, rules).map_err(|e| e.on_line(line))?,
        (None, Some(rules)) => rules,
        (None, None) => variant::read("Oware", None)?,
    };
    let tokens = Tokens::new(&text, rules.pits()).collect::<Result<Vec<_>>>()?;
    numbers::check(&tokens, rules)?;
    let record = Record::parse(tokens)?;
    let game = record.replay(rules)?;
    let is_news = |(name, value): &(String, String)| match name.as_str() {
        "Result" => game.ending().is_none() && value != UNFINISHED,
        name => value != UNKNOWN || !ROSTER.contains(&name),
    };
    let tags = record.tags.into_iter().filter(is_news).collect();
    Ok((game, tags))
}

fn variant_tag((line, token): (usize, Token)) -> Option<(usize, String)> {
    match token {
        Token::Tag(name, value) if standard(&name) == "Variant" => Some((line, value)),
        _ => None,
    }
}

/// A record's parts; those that can still be refused keep their line.
#[derive(Default)]
struct Record {
    fen: Option<(usize, String)>,
    tags: Tags,
    moves: Vec<(usize, char)>,
}

impl Record {
    fn parse(tokens: Vec<(usize, Token)>) -> Result<Self> {
        let (mut record, mut names, mut result) = (Self::default(), HashSet::new(), None::<String>);
        let mut was_one = false;
        for (line, token) in tokens {
            if let Some(score) = &result {
                refuse!(on line, "a second game follows the result {}", excerpt(score));
            }
            match token {
                // Any other wrong number is a slip.
                Token::Number(1)
                    if !was_one && record.moves.last().is_some_and(|last| last.0 < line) =>
                {
                    refuse!(on line, "move 1 follows other moves, as if a second game began")
                }
                Token::Number(number) => was_one = number == 1,
                Token::Digits(_) => {}
                Token::Tag(..) if !record.moves.is_empty() => {
                    refuse!(on line, "a tag after the moves starts a second game")
                }
                Token::Tag(name, _) if !names.insert(standard(&name).to_owned()) => {
                    refuse!(on line, "another {} tag starts a second game", excerpt(&name))
                }
                Token::Tag(name, value) => match standard(&name) {
                    "Variant" => {}
                    "FEN" => record.fen = Some((line, value)),
                    _ => record.tags.push((name, value)),
                },
                Token::Move(letter) => record.moves.push((line, letter)),
                Token::Result(score) => result = Some(score),
            }
        }
        if let Some(score) = result {
            match record.tags.iter_mut().find(|(name, _)| name == "Result") {
                Some((_, value)) if value == UNFINISHED => *value = score,
                Some(_) => {}
                None => record.tags.push(("Result".to_owned(), score)),
            }
        }
        Ok(record)
    }

    fn replay(&self, rules: Rules) -> Result<Game> {
        let mut game = Game::new(match &self.fen {
            Some((line, text)) => fen::read(text, rules).map_err(|error| error.on_line(*line))?,
            None => Position::start(rules, Side::South),
        });
        for &(line, letter) in &self.moves {
            if game.ending() == Some(Reason::Majority) {
                return self.replay(rules.past_majority());
            }
            let side = if letter.is_ascii_uppercase() { Side::South } else { Side::North };
            if game.ending().is_none() && side != game.position().turn() {
                refuse!(on line, "{letter} is {side:?}'s, but {:?} is to move", side.other());
            }
            if let Err(why) = game.push(u64::from(letter.to_ascii_lowercase()) - u64::from('a')) {
                let sowings = game.history().len();
                let hint = match game.ending() {
                    Some(Reason::EmptyRow) => "; a row is empty, but ends=mover may play on",
                    Some(Reason::Repetition) => "; a position came back, but more repeats play on",
                    _ => "",
                };
                refuse!(on line, "{letter} is illegal after {sowings} sowings: {why}{hint}");
            }
        }
        Ok(game)
    }
}
