//! A position as a person gives it: a FEN, a [diagram](super::diagram), or a typed board.
//!
//! A typed board is North's row and then South's. A store is in brackets, and its place gives the
//! row's direction: at the end of a row in sowing order, or at the start of one in the reverse.
//! A diagram is the same with labels, so one reader takes both. A board of three lines has its
//! stores between the rows, and needs no brackets.

use super::diagram::GAME_OVER;
use super::fen;
use super::text::CTRL_Z;
use crate::board::MAX_SEEDS;
use crate::error::{Result, excerpt, refuse};
use crate::game::{Position, Setup, Side};
use crate::rules::Rules;

const BOTH_FORMS: &str = "Type the opponent's row and then yours, each with its store in \
    brackets: \"[7] 4 4 6 2 5 0 / 3 5 2 0 4 1 [5]\" as you see the board, or \
    \"0 5 2 6 4 4 [7] / 3 5 2 0 4 1 [5]\" with both rows in sowing order. Or put both \
    stores on a line between the rows";

/// The board of a text in any of these forms.
pub fn read(text: &str, rules: Rules) -> Result<Setup> {
    if is_fen(text) {
        return fen::read_setup(text, rules);
    }
    let board = TypedBoard::parse(text)?;
    let rows = board.rows()?;
    let [first, second] = &rows[..] else {
        refuse!("a board needs two rows, and this has {}. {BOTH_FORMS}", rows.len());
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
    if north.has_store_first && south.has_store_first {
        let [as_typed, reversed] = both_readings(&north.counts, &south.counts);
        refuse!(
            "both stores come first, so your row could run either way. Put your store last: \
             {as_typed:?} if you typed pit A first, or {reversed:?} if you typed it last"
        );
    } else if board.needs_turn(&rows) {
        refuse!(
            "the diagram does not say whose move it is; add \"South to move\" or \"North to move\""
        );
    }
    let (south, north) = (south.counts.clone(), north.counts.clone());
    let is_over = |turn| Position::new(rules, &south, &north, turn).map(Position::is_over);
    // If no side is named, South moves, unless the game is then over while North could play on.
    let only_north_can_move = is_over(Side::South)? && !is_over(Side::North)?;
    let turn = board.turn.unwrap_or(if only_north_can_move { Side::North } else { Side::South });
    Ok(Setup { south, north, turn })
}

/// The two boards that a text with both stores first could mean, each with South's store last.
fn both_readings(north: &[u64], south: &[u64]) -> [String; 2] {
    let pits = north.len() - 1;
    let as_typed = |row: &[u64]| Vec::from_iter(row[..pits].iter().rev().map(u64::to_string));
    let (top, typed) = (as_typed(north).join(" "), as_typed(south));
    let reversed = typed.iter().rev().cloned().collect();
    [typed, reversed]
        .map(|row| format!("[{}] {top} / {} [{}]", north[pits], row.join(" "), south[pits]))
}

/// The pits a side that a text seems to have. `None` if it does not tell, or if its rows differ.
pub fn pits_in(text: &str) -> Option<usize> {
    if is_fen(text) {
        return (!text.contains('/')).then(|| text.matches('-').count().saturating_sub(1) / 2);
    }
    let [first, second] = &TypedBoard::parse(text).ok()?.rows().ok()?[..] else { return None };
    (first.counts.len() == second.counts.len()).then_some(first.counts.len() - 1)
}

/// Whether a text is a valid start of a board, but needs another line.
pub fn wants_more(text: &str, rules: Rules) -> bool {
    let is_top_row = |line: &str| is_bare_row(line) && words(line).len() == rules.pits();
    let is_unfinished = |board: TypedBoard| match board.lines[..] {
        [top] if is_top_row(top) => true,
        [top, stores] if is_top_row(top) => two_stores(stores).is_some(),
        _ => board.rows().is_ok_and(|rows| rows.len() < 2 || board.needs_turn(&rows)),
    };
    !is_fen(text) && TypedBoard::parse(text).is_ok_and(is_unfinished)
}

/// Whether a text is a FEN: Aualé's has hyphens, and PlayStrategy's a slash and a side's letter.
fn is_fen(text: &str) -> bool {
    let has_side =
        || text.split([' ', '_']).any(|word| ["S", "s", "N", "n"].contains(&word.trim()));
    !text.contains('[') && if text.contains('/') { has_side() } else { text.contains('-') }
}

#[derive(Default)]
struct TypedBoard<'a> {
    /// The lines that hold counts.
    lines: Vec<&'a str>,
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
                _ => board.lines.push(line),
            }
        }
        Ok(board)
    }

    fn rows(&self) -> Result<Vec<TypedRow<'a>>> {
        if let [top, stores, bottom] = self.lines[..]
            && is_bare_row(top)
            && let Some([left, right]) = two_stores(stores)
        {
            let north = words(top).into_iter().rev().chain([left]);
            let south = words(bottom).into_iter().chain([right]);
            return Ok(vec![TypedRow::of(top, north)?, TypedRow::of(bottom, south)?]);
        }
        self.lines.iter().map(|line| TypedRow::parse(line)).collect()
    }

    /// Whether the text is a diagram that fails to name the mover. A finished game needs none.
    fn needs_turn(&self, rows: &[TypedRow]) -> bool {
        let has_seeds = |row: &TypedRow| row.counts.iter().rev().skip(1).any(|&count| count > 0);
        let is_diagram = rows.iter().any(|row| row.side.is_some());
        self.turn.is_none() && is_diagram && rows.iter().any(has_seeds)
    }
}

struct TypedRow<'a> {
    text: &'a str,
    /// The side whose name starts the line, as in a diagram.
    side: Option<Side>,
    /// The pits in sowing order, then the store.
    counts: Vec<u64>,
    has_store_first: bool,
}

impl<'a> TypedRow<'a> {
    /// The row whose `words` are its pits in sowing order, and then its store.
    fn of(text: &'a str, words: impl Iterator<Item = &'a str>) -> Result<Self> {
        let count = |word: &str| match word.parse() {
            Ok(count @ ..=MAX_SEEDS) => Ok(count),
            _ => refuse!("a count must be from 0 to {MAX_SEEDS}, not {:?}", excerpt(word)),
        };
        let counts = words.map(count).collect::<Result<_>>()?;
        Ok(Self { text, side: None, counts, has_store_first: false })
    }

    fn parse(text: &'a str) -> Result<Self> {
        let after_name = text.trim_start_matches(char::is_alphabetic);
        let side = side_named(&text[..text.len() - after_name.len()].to_lowercase());
        let row = if side.is_some() { after_name.trim_start_matches(':') } else { text };
        let parts = row.split_once('[').and_then(|(before, rest)| {
            let (store, after) = rest.split_once(']').filter(|(_, after)| !after.contains('['))?;
            Some((words(before), words(store), words(after)))
        });
        match parts {
            Some((pits, store, after)) if store.len() == 1 && after.is_empty() => {
                Ok(Self { side, ..Self::of(text, pits.into_iter().chain(store))? })
            }
            Some((before, store, pits)) if store.len() == 1 && before.is_empty() => {
                let row = Self::of(text, pits.into_iter().rev().chain(store))?;
                Ok(Self { side, has_store_first: true, ..row })
            }
            _ => refuse!(
                "{:?} is not a row with one store in brackets, at its start or its end. {BOTH_FORMS}",
                excerpt(text)
            ),
        }
    }
}

/// Whether a line could be a row of pits with no store.
fn is_bare_row(line: &str) -> bool {
    line.starts_with(|c: char| c.is_ascii_digit()) && !line.contains('[')
}

/// North's store and South's, if a line holds only those. They may be in brackets.
fn two_stores(line: &str) -> Option<[&str; 2]> {
    line.split(['[', ']']).flat_map(words).collect::<Vec<_>>().try_into().ok()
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
