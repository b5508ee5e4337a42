//! `play`, `format_turn`, and what the command needs of the puzzle.

use std::ops::RangeInclusive;

use pyo3::prelude::*;

use super::convert::{self, Object, Optional};
use super::lists::Ints;
use crate::puzzle::{Bowls, MAX_GRAINS, RESERVE, Turn, text};

/// The bowls that can be played.
pub const BOWLS: RangeInclusive<u64> = 0..=RESERVE as u64 - 1;

/// Play one turn of "Simple Awalé" and return `(op_bowls, my_bowls, replay)`.
///
/// Each row holds 7 counts: bowls 0 to 5, then the reserve. The grains of my
/// bowl `num` fall one by one into my following bowls, my reserve, the
/// opponent's bowls, and round again. `replay` is true when the last one falls
/// in my reserve. The rows returned are new lists.
///
/// >>> play([5, 1, 0, 6, 2, 2, 3], [3, 4, 0, 3, 3, 2, 2], 3)
/// ([5, 1, 0, 6, 2, 2, 3], [3, 4, 0, 0, 4, 3, 3], True)
///
/// Raises `TypeError` for anything but sequences of integers, and `ValueError`
/// for a row of another length, a negative count, more than 2**63 - 1 grains
/// in all, or a `num` outside 0 to 5.
#[pyfunction]
pub fn play<'py>(
    op_bowls: &Object<'py>,
    my_bowls: &Object<'py>,
    num: &Object<'py>,
) -> PyResult<(Object<'py>, Object<'py>, bool)> {
    let py = num.py();
    let (ints, mut turn) = (Ints::get(py), Turn::default());
    if ints.read(op_bowls, my_bowls, num, &mut turn).is_none() {
        turn = any_turn(op_bowls, my_bowls, Some(num))?;
    }
    let replay = turn.play()?;
    Ok((ints.write(py, &turn.op)?, ints.write(py, &turn.my)?, replay))
}

/// The puzzle's output for what `play` returned, ready for `print`.
///
/// >>> print(format_turn(*play([5, 1, 0, 6, 2, 2, 3], [3, 4, 0, 3, 3, 2, 2], 3)))
/// 5 1 0 6 2 2 [3]
/// 3 4 0 0 4 3 [3]
/// REPLAY
#[pyfunction]
#[pyo3(
    signature = (op_bowls, my_bowls, replay = Optional::ABSENT),
    text_signature = "(op_bowls, my_bowls, replay=False)"
)]
pub fn format_turn(op_bowls: &Object, my_bowls: &Object, replay: Optional) -> PyResult<String> {
    let turn = any_board(op_bowls, my_bowls)?;
    let replay = replay.or(false, |value| convert::flag("replay", value))?;
    Ok(text::write(&turn, replay).trim_end().to_owned())
}

/// Two rows that `play` would take.
pub fn any_board(op_bowls: &Object, my_bowls: &Object) -> PyResult<Turn> {
    let turn = any_turn(op_bowls, my_bowls, None)?;
    turn.sowing()?;
    Ok(turn)
}

/// The arguments of `play` in any form that it takes. With no `num`, bowl 0.
#[cold]
pub fn any_turn(op_bowls: &Object, my_bowls: &Object, num: Option<&Object>) -> PyResult<Turn> {
    let (op, my) = (any_bowls("op_bowls", op_bowls)?, any_bowls("my_bowls", my_bowls)?);
    Ok(Turn { op, my, num: num.map_or(Ok(0), any_bowl)? })
}

fn any_bowls(name: &str, value: &Object) -> PyResult<Bowls> {
    let mut bowls = Bowls::default();
    convert::row(name, value, MAX_GRAINS, &mut bowls).map(|()| bowls)
}

/// The argument `num`.
pub fn any_bowl(num: &Object) -> PyResult<u64> {
    convert::integer("num", num, BOWLS)
}

/// The puzzle's output for its input.
#[pyfunction(name = "_puzzle_answer")]
pub fn puzzle_answer(data: &[u8]) -> PyResult<String> {
    answer(text::read(data)?)
}

/// The same for the command's arguments, joined by spaces.
#[pyfunction(name = "_puzzle_answer_to_arguments")]
pub fn puzzle_answer_to_arguments(arguments: &Object) -> PyResult<String> {
    answer(text::read_arguments(convert::text("the turn", arguments)?)?)
}

fn answer(mut turn: Turn) -> PyResult<String> {
    let replay = turn.play()?;
    Ok(text::write(&turn, replay))
}

/// Whether `data` is a sound start of the puzzle's input that still lacks a line.
#[pyfunction(name = "_puzzle_wants_more")]
pub fn puzzle_wants_more(data: &[u8]) -> bool {
    text::wants_more(data)
}
