//! Tells move numbers, which the reader drops, from numbers that could stand for moves.

use super::tokens::{Token, not_a_move};
use crate::error::Result;
use crate::rules::Rules;

/// A number among the moves.
#[derive(Clone, Copy)]
struct Number {
    value: u64,
    /// The moves before it.
    moves: u64,
    has_dot: bool,
    /// Its place among the tokens.
    at: usize,
}

impl Number {
    /// What a record counts on from.
    const START: Self = Self { value: 1, moves: 0, has_dot: true, at: 0 };

    /// Whether `later` could be this count again, after the moves between them and `spare` more.
    fn leads_to(self, later: Self, spare: u64) -> bool {
        later
            .value
            .checked_sub(self.value)
            .is_some_and(|step| step <= later.moves - self.moves + spare)
    }
}

/// Refuses the first number that is not plainly a move number. A wrong one is a slip, and passes if
/// it cannot be a move.
pub fn check(tokens: &[(usize, Token)], rules: Rules) -> Result<()> {
    let numbers = numbers(tokens);
    let token = |at: usize| tokens.get(at).map(|(_, token)| token);
    let is_souths = |at| matches!(token(at), Some(Token::Move('A'..='Z')));
    for (index, &number) in numbers.iter().enumerate().skip(1) {
        let (before, after, at) = (numbers[index - 1], numbers.get(index + 1), number.at);
        let follows_number = index > 1 && before.at + 1 == at;
        let precedes_move = matches!(token(at + 1), Some(Token::Move(_)));
        let is_plain = if number.has_dot {
            let precedes_result = matches!(token(at + 1), Some(Token::Result(_)));
            ((precedes_move || precedes_result) && !follows_number) || before.leads_to(number, 1)
        } else {
            // Among dotted numbers, a bare one must also stand where a round begins.
            let opens_round = number.moves == 0 || (is_souths(at + 1) && !is_souths(at - 1));
            let fits = |other: Number| opens_round || !other.has_dot;
            let counts = (fits(before) && before.leads_to(number, 0))
                || after.is_some_and(|&after| fits(after) && number.leads_to(after, 0));
            // Where turns alternate, one more move would put the next letter out of turn.
            let cannot_be_move = matches!(token(at), Some(Token::Digits(digits)) if digits.len() == 1)
                && !rules.can_replay();
            precedes_move && !follows_number && (counts || cannot_be_move)
        };
        if !is_plain {
            let word = match &tokens[at].1 {
                Token::Digits(digits) => digits.clone(),
                _ => format!("{}.", number.value),
            };
            return Err(not_a_move(&word).on_line(tokens[at].0));
        }
        if let Some((line, Token::Result(score))) = tokens.get(at + 1)
            && could_be_pits(score, rules)
        {
            return Err(not_a_move(score).on_line(*line));
        }
    }
    Ok(())
}

/// Whether a score just after a move number could be two sowings, as "3-6" could.
fn could_be_pits(score: &str, rules: Rules) -> bool {
    let is_pit = |part: &str| part.parse().is_ok_and(|pit: usize| pit <= rules.pits());
    score.split('-').all(is_pit) && !matches!(score, "1-0" | "0-1")
}

/// [`Number::START`], then the record's numbers.
fn numbers(tokens: &[(usize, Token)]) -> Vec<Number> {
    let (mut numbers, mut moves) = (vec![Number::START], 0);
    for (at, (_, token)) in tokens.iter().enumerate() {
        match token {
            Token::Move(_) => moves += 1,
            &Token::Number(value) => numbers.push(Number { value, moves, has_dot: true, at }),
            Token::Digits(digits) => {
                let value = digits.parse().unwrap_or(u64::MAX);
                numbers.push(Number { value, moves, has_dot: false, at });
            }
            Token::Tag(..) | Token::Result(_) => {}
        }
    }
    numbers
}
