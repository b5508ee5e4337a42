//! Tells move numbers, which the reader drops, from numbers that could be meant as moves. Those are
//! refused, because dropping one could silently change the game.

use super::tokens::{Token, not_a_move};
use crate::error::{Error, Result};
use crate::game::Side;
use crate::rules::Rules;

/// The kind of token next to a number.
#[derive(Clone, Copy, Default, PartialEq)]
enum Neighbour {
    #[default]
    Nothing,
    Number,
    Move(Side),
    Result,
}

/// A number among the moves.
#[derive(Clone, Copy, Default)]
struct Number<'a> {
    value: u64,
    /// Its text, if no full stop follows it.
    bare: Option<&'a str>,
    /// The number of moves before it.
    moves: u64,
    line: usize,
    follows: Neighbour,
    precedes: Neighbour,
}

impl Number<'_> {
    /// Whether `later` could continue this numbering: it is no lower, and has risen by at most the
    /// moves between them plus `slack`.
    fn can_precede(self, later: Self, slack: u64) -> bool {
        later
            .value
            .checked_sub(self.value)
            .is_some_and(|step| step <= later.moves - self.moves + slack)
    }

    /// Whether it is clearly a move number. A wrong number is accepted as a typo if it cannot be a move.
    fn is_move_number(self, before: Self, after: Option<Self>, rules: Rules) -> bool {
        let stands_alone = self.follows != Neighbour::Number;
        let precedes_move = matches!(self.precedes, Neighbour::Move(_));
        let Some(digits) = self.bare else {
            let precedes_move_or_result = precedes_move || self.precedes == Neighbour::Result;
            return (precedes_move_or_result && stands_alone) || before.can_precede(self, 1);
        };
        // Among numbers with full stops, one without must also stand at the start of a round.
        let souths = Neighbour::Move(Side::South);
        let opens_round = self.moves == 0 || (self.precedes == souths && self.follows != souths);
        let fits = |other: Self| opens_round || other.bare.is_some();
        let is_in_sequence = (fits(before) && before.can_precede(self, 0))
            || after.is_some_and(|after| fits(after) && self.can_precede(after, 0));
        // Where turns alternate, one more move would put the next letter out of turn.
        let cannot_be_move = digits.len() == 1 && !rules.can_replay();
        precedes_move && stands_alone && (is_in_sequence || cannot_be_move)
    }
}

/// Checks the numbers among a game's tokens. Each is checked once the next number is known.
#[derive(Default)]
pub struct NumberChecker<'a> {
    checked: Option<Number<'a>>,
    latest: Option<Number<'a>>,
    moves: u64,
    last: Neighbour,
    error: Option<Error>,
}

impl<'a> NumberChecker<'a> {
    pub fn add_token(&mut self, line: usize, token: &Token<'a>, rules: Rules) {
        let (kind, number) = match *token {
            Token::Move(written) => (Neighbour::Move(written.side), None),
            Token::Number(value) => (Neighbour::Number, Some((value, None))),
            Token::Digits(text) => {
                (Neighbour::Number, Some((text.parse().unwrap_or(u64::MAX), Some(text))))
            }
            Token::Result(_) => (Neighbour::Result, None),
            _ => return,
        };
        let follows = std::mem::replace(&mut self.last, kind);
        if let (Neighbour::Number, Some(latest)) = (follows, &mut self.latest) {
            latest.precedes = kind;
            if let Token::Result(score) = *token
                && could_be_pits(score, rules)
            {
                self.check_latest(None, rules);
                self.error.get_or_insert_with(|| not_a_move(score).on_line(line));
            }
        }
        self.moves += u64::from(matches!(kind, Neighbour::Move(_)));
        if let Some((value, bare)) = number {
            let (moves, precedes) = (self.moves, Neighbour::Nothing);
            self.check_latest(Some(Number { value, bare, moves, line, follows, precedes }), rules);
        }
    }

    /// Whether there has been a number.
    pub fn any(&self) -> bool {
        self.latest.is_some()
    }

    pub fn has_failed(&self) -> bool {
        self.error.is_some()
    }

    /// Refuses the first number that was not clearly a move number.
    pub fn finish(&mut self, rules: Rules) -> Result<()> {
        self.check_latest(None, rules);
        self.error.take().map_or(Ok(()), Err)
    }

    fn check_latest(&mut self, after: Option<Number<'a>>, rules: Rules) {
        let Some(number) = std::mem::replace(&mut self.latest, after) else { return };
        // Numbering starts at 1.
        let before =
            self.checked.replace(number).unwrap_or(Number { value: 1, ..Number::default() });
        if self.error.is_none() && !number.is_move_number(before, after, rules) {
            let word = number.bare.map_or_else(|| format!("{}.", number.value), str::to_owned);
            self.error = Some(not_a_move(&word).on_line(number.line));
        }
    }
}

/// Whether a score could also be two pit numbers, as "3-6" could.
pub fn could_be_pits(score: &str, rules: Rules) -> bool {
    let pits: Vec<_> =
        score.split(['-', '–']).map(|part| part.parse().unwrap_or(usize::MAX)).collect();
    pits.iter().all(|&pit| pit <= rules.pits()) && !matches!(pits[..], [1, 0] | [0, 1])
}
