//! A board as plain text, with South at the bottom.

use super::result::Standing;
use crate::game::{Position, Side};

/// Both rows with their pit numbers, and the [`status`].
pub fn write(position: Position, standing: Standing) -> String {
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
        status(position, standing),
    ]
    .join("\n")
}

/// The side to move, or the result with the winner's score first. `standing` decides a game that
/// is not over.
pub fn status(position: Position, standing: Standing) -> String {
    let (south, north) = position.scores();
    match (position.is_over(), position.leader(), standing) {
        (true, Some(winner), _) => {
            format!("{winner:?} wins {}-{}", south.max(north), south.min(north))
        }
        (true, None, _) => format!("Draw {south}-{north}"),
        (false, _, Standing::Won(winner)) => format!("{winner:?} wins"),
        (false, _, Standing::Drawn) => "Draw".to_owned(),
        (false, _, Standing::Open) => format!("{:?} to move", position.turn()),
    }
}
