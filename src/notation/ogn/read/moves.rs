//! Moves and gains as they are written, and their check against the rules.
//!
//! A move is a letter, or PlayStrategy's first and last pits. A gain is the `+2` of `a+2`. One that
//! does not fit shows a mistyped move, or a game that is being read under the wrong rules.

use crate::board::Place;
use crate::error::{Result, excerpt, refuse};
use crate::game::{Game, Position, Side};
use crate::notation::ogn::pit_of_letter;
use crate::notation::variant;
use crate::rules::{DEFAULT_PITS, Reason, Rules};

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

pub struct WrittenGain<'a> {
    /// The number of its move, from 1.
    pub number: usize,
    pub line: usize,
    pub digits: &'a str,
}

/// Refuses the first of the `gains` that no convention explains. They come in the order of their
/// moves. The record has this many `moves`, and those that `game` lacks are not checked.
pub fn check_gains(gains: &[WrittenGain], game: &Game, moves: usize) -> Result<()> {
    let (mut gains, mut before) = (gains.iter().peekable(), game.start());
    // The totals of the turn so far, by each way of counting.
    let mut turn = [0; 3];
    for (number, &(played, after)) in (1..).zip(game.history()) {
        let store = before.board().own.store();
        let with_sweep = after.row(played.side).store() - store;
        // Only the move that ends a game has a sweep, so no other is played again.
        let without_sweep = match after.is_over() {
            true => before.ply(played.pit).board.own.store() - store,
            false => with_sweep,
        };
        let counts = [with_sweep, without_sweep, played.captured];
        turn = std::array::from_fn(|way| turn[way] + counts[way]);
        while let Some(gain) = gains.next_if(|gain| gain.number == number) {
            let fits = |seeds| {
                counts.contains(&seeds)
                    || turn.contains(&seeds)
                    || (number == moves && gain_if_repeated(before, played.pit) == Some(seeds))
            };
            if !gain.digits.parse().is_ok_and(fits) {
                let (letter, written) = (played.side.letter(played.pit), excerpt(gain.digits));
                let (rules, plural) = (before.rules(), if number == 2 { "" } else { "s" });
                refuse!(
                    on gain.line,
                    "{letter}+{written} does not fit after {} sowing{plural}: {letter} gains \
                     {with_sweep} in {}, not {written}",
                    number - 1,
                    variant::title(rules)
                );
            }
        }
        (before, turn) = (after, if played.replay { turn } else { [0; 3] });
    }
    Ok(())
}

/// A move's gain if a repetition ends the game after it. A record can end so without showing the
/// repetition: its players agreed that the seeds go round, or it is a variation without its game.
fn gain_if_repeated(before: Position, pit: usize) -> Option<u8> {
    let end = before.rules().end_by_repetition(before.ply(pit).board, u8::MAX)?;
    Some(end.own.store() - before.board().own.store())
}
