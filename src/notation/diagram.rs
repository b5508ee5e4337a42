//! A board as plain text, with South at the bottom.

use crate::game::{Position, Side};

/// Both rows with their pit numbers, and the side to move or the result.
pub fn write(position: Position) -> String {
    let pits = position.rules().pits();
    let line = |label: &str, left: &str, cells: Vec<usize>, right: &str| {
        let cells = cells.iter().map(|cell| format!("{cell:>4}")).collect::<String>();
        format!("{label:<5} {left:>5}{cells}  {right}").trim_end().to_owned()
    };
    let store = |side| format!("[{}]", position.row(side).store());
    let seeds = |side| (0..pits).map(move |pit| usize::from(position.row(side).get(pit)));
    [
        line("pit", "", (0..pits).rev().collect(), ""),
        line("North", &store(Side::North), seeds(Side::North).rev().collect(), ""),
        line("South", "", seeds(Side::South).collect(), &store(Side::South)),
        line("pit", "", (0..pits).collect(), ""),
        status(position),
    ]
    .join("\n")
}

/// The side to move, or the result with the winner's score first.
pub fn status(position: Position) -> String {
    let (south, north) = position.scores();
    match position.leader() {
        _ if !position.is_over() => format!("{:?} to move", position.turn()),
        Some(winner) => format!("{winner:?} wins {}-{}", south.max(north), south.min(north)),
        None => format!("Draw {south}-{north}"),
    }
}
