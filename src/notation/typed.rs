//! A position as a person gives it: a FEN, a [diagram](super::diagram), or a typed board.
//!
//! A typed board is North's row and then South's. A store is in brackets, and its place gives the
//! row's direction: at the end of a row in sowing order, or at the start of one in the reverse.
//! A diagram is the same with labels, so one reader takes both.

use super::diagram::GAME_OVER;
use super::fen;
use super::text::CTRL_Z;
use crate::board::MAX_SEEDS;
use crate::error::{Result, excerpt, refuse};
use crate::game::{Position, Side};
use crate::rules::Rules;

const BOTH_FORMS: &str = "Type the opponent's row and then yours, each with its store in \
    brackets: \"[7] 4 4 6 2 5 0 / 3 5 2 0 4 1 [5]\" as you see the board, or \
    \"0 5 2 6 4 4 [7] / 3 5 2 0 4 1 [5]\" with both rows in sowing order";

/// The position of a text in any of the three forms.
pub fn read(text: &str, rules: Rules) -> Result<Position> {
    if is_fen(text) {
        return fen::read(text, rules);
    }
    let board = TypedBoard::parse(text)?;
    let [first, second] = &board.rows[..] else {
        refuse!("a board needs two rows, and this has {}. {BOTH_FORMS}", board.rows.len());
    };
    let (south, north) = match (first.side, second.side) {
        (None | Some(Side::North), None | Some(Side::South)) => (second, first),
        (None | Some(Side::South), None | Some(Side::North)) => (first, second),
        _ => refuse!("both rows have the same name; one must be North and the other South"),
    };
    for TypedRow { text, counts, .. } in [north, south] {
        let (found, pits) = (counts.len() - 1, rules.pits());
        if found != pits {
            refuse!("a row needs {pits} pits and a store, and {:?} has {found}", excerpt(text));
        }
    }
    if board.needs_turn() {
        refuse!(
            "the diagram does not say whose move it is; add \"South to move\" or \"North to move\""
        );
    }
    Position::new(rules, &south.counts, &north.counts, board.turn.unwrap_or(Side::South))
}

/// The pits a side that a text seems to have. `None` if it does not tell, or if its rows differ.
pub fn pits_in(text: &str) -> Option<usize> {
    if is_fen(text) {
        return (!text.contains('/')).then(|| text.matches('-').count().saturating_sub(1) / 2);
    }
    let [first, second] = &TypedBoard::parse(text).ok()?.rows[..] else { return None };
    (first.counts.len() == second.counts.len()).then_some(first.counts.len() - 1)
}

/// Whether a text is right so far, but needs another line.
pub fn wants_more(text: &str) -> bool {
    !is_fen(text)
        && TypedBoard::parse(text).is_ok_and(|board| board.rows.len() < 2 || board.needs_turn())
}

/// Aualé's FEN has hyphens. PlayStrategy's has a slash and a letter for the side to move.
fn is_fen(text: &str) -> bool {
    let has_side =
        || text.split([' ', '_']).any(|word| ["S", "s", "N", "n"].contains(&word.trim()));
    !text.contains('[') && if text.contains('/') { has_side() } else { text.contains('-') }
}

#[derive(Default)]
struct TypedBoard<'a> {
    rows: Vec<TypedRow<'a>>,
    turn: Option<Side>,
}

impl<'a> TypedBoard<'a> {
    fn parse(text: &'a str) -> Result<Self> {
        let mut board = Self::default();
        let text = text.trim_start_matches('\u{feff}');
        for line in text.split(['\n', '\r', '/', '|', CTRL_Z]).map(str::trim) {
            let lower = line.to_lowercase();
            let words: Vec<_> = lower.trim_end_matches('.').split_whitespace().collect();
            let turn = match words[..] {
                [side, "to", "move"] | [.., side, "may", "play", "on"] => side_named(side),
                _ => None,
            };
            match words[..] {
                _ if turn.is_some() && board.turn.is_some_and(|said| Some(said) != turn) => {
                    refuse!("both South and North are said to move");
                }
                _ if turn.is_some() => board.turn = turn,
                // A diagram's other lines: the pits' labels, and the result.
                [] => {}
                ["pit", ref labels @ ..] if labels.iter().all(|label| label.len() == 1) => {}
                ["draw", ref how @ ..] | [_, "wins", ref how @ ..]
                    if matches!(how, [] | [_] | ["as", "recorded"]) => {}
                _ if line.starts_with(GAME_OVER) => {}
                _ => board.rows.push(TypedRow::parse(line)?),
            }
        }
        Ok(board)
    }

    /// A typed board is South's move by default. A diagram must say, unless its game is over.
    fn needs_turn(&self) -> bool {
        let has_seeds = |row: &TypedRow| row.counts.iter().rev().skip(1).any(|&count| count > 0);
        let is_diagram = self.rows.iter().any(|row| row.side.is_some());
        self.turn.is_none() && is_diagram && self.rows.iter().any(has_seeds)
    }
}

struct TypedRow<'a> {
    text: &'a str,
    /// The side whose name starts the line, as in a diagram.
    side: Option<Side>,
    /// The pits in sowing order, then the store.
    counts: Vec<u64>,
}

impl<'a> TypedRow<'a> {
    fn parse(text: &'a str) -> Result<Self> {
        let after_name = text.trim_start_matches(char::is_alphabetic);
        let side = side_named(&text[..text.len() - after_name.len()].to_lowercase());
        let row = if side.is_some() { after_name.trim_start_matches(':') } else { text };
        let parts = row.split_once('[').and_then(|(before, rest)| {
            let (store, after) = rest.split_once(']').filter(|(_, after)| !after.contains('['))?;
            Some((words(before), words(store), words(after)))
        });
        let words: Vec<_> = match &parts {
            Some((pits, store, after)) if store.len() == 1 && after.is_empty() => {
                pits.iter().chain(store).collect()
            }
            Some((before, store, pits)) if store.len() == 1 && before.is_empty() => {
                pits.iter().rev().chain(store).collect()
            }
            _ => refuse!(
                "{:?} is not a row with one store in brackets, at its start or its end. {BOTH_FORMS}",
                excerpt(text)
            ),
        };
        let count = |word: &&str| match word.parse() {
            Ok(count @ ..=MAX_SEEDS) => Ok(count),
            _ => refuse!("a count must be from 0 to {MAX_SEEDS}, not {:?}", excerpt(word)),
        };
        Ok(Self { text, side, counts: words.into_iter().map(count).collect::<Result<_>>()? })
    }
}

fn words(text: &str) -> Vec<&str> {
    let is_separator = |c: char| c.is_whitespace() || c == ',' || c == ';';
    text.split(is_separator).filter(|word| !word.is_empty()).collect()
}

fn side_named(lower_case: &str) -> Option<Side> {
    match lower_case {
        "south" => Some(Side::South),
        "north" => Some(Side::North),
        _ => None,
    }
}
