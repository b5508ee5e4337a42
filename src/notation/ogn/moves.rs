//! Moves as they are written. Each is a letter, or PlayStrategy's first and last pits.

use super::gains::{self, WrittenGain};
use crate::board::Place;
use crate::error::{Result, refuse};
use crate::game::{Game, Position, Side};
use crate::rules::{DEFAULT_PITS, Reason, Rules};

/// The pit that a letter names, in either case.
pub fn pit_of_letter(letter: char) -> Option<usize> {
    letter.is_ascii_alphabetic().then(|| letter.to_ascii_lowercase() as usize - 'a' as usize)
}

/// The moves of a game or a variation, with their gains.
#[derive(Default)]
pub struct WrittenLine<'a> {
    pub moves: Vec<WrittenMove<'a>>,
    gains: Vec<WrittenGain<'a>>,
}

impl<'a> WrittenLine<'a> {
    /// Takes a gain such as `+2`, which belongs to the last move.
    pub fn add_gain(&mut self, line: usize, text: &'a str) {
        self.gains.push(WrittenGain { number: self.moves.len(), line, digits: &text[1..] });
    }

    pub fn has_gains(&self) -> bool {
        !self.gains.is_empty()
    }

    /// Refuses a gain that does not fit `game`, which has some or all of these moves.
    pub fn check_gains(&self, game: &Game) -> Result<()> {
        gains::check(&self.gains, game, self.moves.len())
    }

    /// The empty `game` after these moves, if all are legal and their gains fit.
    pub fn played(&self, mut game: Game) -> Option<Game> {
        let is_legal = self.moves.iter().all(|written| written.play(&mut game).is_ok());
        (is_legal && self.check_gains(&game).is_ok()).then_some(game)
    }
}

/// A move that has been parsed, but not yet checked for legality.
#[derive(Clone, Copy)]
pub struct WrittenMove<'a> {
    pub text: &'a str,
    pub side: Side,
    pit: usize,
    /// The row and the pit where its last seed is said to fall.
    last: Option<(Side, usize)>,
}

impl<'a> WrittenMove<'a> {
    /// The move at the start of `text`. On a small board, the letters of the default board still
    /// parse as moves, and are refused later as illegal.
    pub fn parse_prefix(text: &'a str, rules: Rules) -> Option<Self> {
        let pits = rules.pits();
        let square = |at: usize| match *text.as_bytes().get(at..at + 2)? {
            [file @ b'a'..=b'z', b'1'] => Some((Side::South, usize::from(file - b'a'))),
            [file @ b'a'..=b'z', b'2'] => {
                Some((Side::North, (pits - 1).checked_sub((file - b'a').into())?))
            }
            _ => None,
        };
        if let (Some((side, pit)), last @ Some(_)) = (square(0), square(2)) {
            return Some(Self { text: &text[..4], side, pit, last });
        }
        let letter = text.chars().next()?;
        let pit = pit_of_letter(letter).filter(|&pit| pit < pits.max(DEFAULT_PITS as usize))?;
        let side = if letter.is_ascii_uppercase() { Side::South } else { Side::North };
        Some(Self { text: &text[..1], side, pit, last: None })
    }

    /// Plays the move, if it is legal and its side and last pit are as written.
    pub fn play(self, game: &mut Game) -> Result<()> {
        let (text, side, position) = (self.text, self.side, game.position());
        if game.ending().is_none() && side != position.turn() {
            let is_replay = game.history().last().is_some_and(|(played, _)| played.replay);
            let hint = if is_replay { ", having earned a replay" } else { "" };
            refuse!("{text} is {side:?}'s, but {:?} is to move{hint}", side.other());
        }
        if position.check(self.pit as u64).is_err() {
            let why = position.illegal_letter(self.pit);
            let hint = match game.ending() {
                Some(Reason::EmptyRow) => {
                    "; a row is empty. If play went on, add ends=mover to the Variant tag"
                }
                Some(Reason::Repetition) => "; a position came back too often",
                _ => "",
            };
            let sowings = game.history().len();
            let plural = if sowings == 1 { "" } else { "s" };
            refuse!("{text} is illegal after {sowings} sowing{plural}: {why}{hint}");
        }
        if self.last.is_some_and(|last| !self.ends_in(last, position)) {
            refuse!("{text} does not fit: the last seed of {} falls elsewhere", &text[..2]);
        }
        game.push(self.pit as u64).map(drop)
    }

    fn ends_in(self, (row, pit): (Side, usize), position: Position) -> bool {
        let rules = position.rules();
        let place = if row == self.side { Place::Own(pit) } else { Place::Other(pit) };
        rules.trace(position.board(), self.pit, None).last(rules.pits()) == Some(place)
    }
}
