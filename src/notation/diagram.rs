//! A board as plain text, with South at the bottom.

use super::result::GameResult;
use crate::game::{Position, Side};
use crate::rules::Reason;

/// The start of the line that says why a game ended.
pub const GAME_OVER: &str = "The game is over:";

/// Both rows, and the reason for any `ending`. Each pit is labelled with its letter if
/// `lettered`, and otherwise with its number.
pub fn board(position: Position, ending: Option<Reason>, lettered: bool) -> String {
    let pits = position.rules().pits();
    let line = |label: &str, left: &str, cells: Vec<String>, right: &str| {
        let cells = cells.iter().map(|cell| format!("{cell:>4}")).collect::<String>();
        format!("{label:<5} {left:>5}{cells}  {right}").trim_end().to_owned()
    };
    let store = |side| format!("[{}]", position.row(side).store());
    let seeds = |side| (0..pits).map(move |pit| position.row(side).get(pit).to_string());
    let labels = |side: Side| {
        let label =
            move |pit| if lettered { side.letter(pit).to_string() } else { pit.to_string() };
        (0..pits).map(label)
    };
    let mut lines = vec![
        line("pit", "", labels(Side::North).rev().collect(), ""),
        line("North", &store(Side::North), seeds(Side::North).rev().collect(), ""),
        line("South", "", seeds(Side::South).collect(), &store(Side::South)),
        line("pit", "", labels(Side::South).collect(), ""),
    ];
    lines.extend(ending.map(|reason| format!("{GAME_OVER} {}", why(reason))));
    lines.join("\n")
}

/// Why a game ended, in words.
pub fn why(reason: Reason) -> &'static str {
    match reason {
        Reason::EmptyRow => "a row is empty",
        Reason::EmptyBoard => "every pit is empty",
        Reason::Majority => "a store has over half",
        Reason::NoMove => "no move is left",
        Reason::Repetition => "the position repeated",
    }
}

/// The side to move, or the result. The winner's score comes first, if the stores gave that result.
pub fn status(position: Position, result: GameResult) -> String {
    let ((south, north), by_stores) = (position.scores(), GameResult::by_stores(position));
    let words = |result| match result {
        GameResult::Won(winner) => format!("{winner:?} wins"),
        GameResult::Drawn => "Draw".to_owned(),
        GameResult::Open => format!("{:?} to move", position.turn()),
    };
    if !position.is_over() {
        words(result)
    } else if result == by_stores || result == GameResult::Open {
        format!("{} {}-{}", words(by_stores), south.max(north), south.min(north))
    } else {
        format!("{} as recorded", words(result))
    }
}
