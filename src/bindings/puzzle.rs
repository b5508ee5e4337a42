//! `play`, `format_turn`, and what the command needs of the puzzle.

use pyo3::prelude::*;

use super::convert::{self, Object, OrNone};
use super::lists::Ints;
use super::trace::{PlainTrace, plain_trace};
use crate::board::Place;
use crate::puzzle::{Bowls, MAX_GRAINS, RESERVE, Turn, text};
use crate::rules::{Lift, Trace};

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
#[pyo3(signature = (op_bowls, my_bowls, replay = false))]
pub fn format_turn(
    op_bowls: &Object,
    my_bowls: &Object,
    #[pyo3(from_py_with = replay)] replay: bool,
) -> PyResult<String> {
    let (op, my) = check_board(op_bowls, my_bowls)?;
    Ok(text::write(&Turn { op, my, num: 0 }, replay).trim_end().to_owned())
}

fn replay(value: &Object) -> PyResult<bool> {
    convert::flag("replay", value)
}

/// Two rows that `play` would take, as lists.
#[pyfunction(name = "_check_board")]
pub fn check_board(op_bowls: &Object, my_bowls: &Object) -> PyResult<(Bowls, Bowls)> {
    let turn = any_turn(op_bowls, my_bowls, None)?;
    turn.sowing()?;
    Ok((turn.op, turn.my))
}

/// The trace of a turn.
#[pyfunction(name = "_puzzle_trace")]
pub fn puzzle_trace(op_bowls: &Object, my_bowls: &Object, num: &Object) -> PyResult<PlainTrace> {
    let turn = any_turn(op_bowls, my_bowls, Some(num))?;
    let (sowing, bowl) = (turn.sowing()?, turn.num as usize);
    let lifts = vec![Lift { from: Place::Own(bowl), seeds: turn.my[bowl], sowing }];
    Ok(plain_trace(&Trace { lifts, ..Trace::default() }, RESERVE))
}

/// The arguments of `play` in any form that it takes. With no `num`, bowl 0.
#[cold]
fn any_turn(op_bowls: &Object, my_bowls: &Object, num: OrNone) -> PyResult<Turn> {
    let (op, my) = (any_bowls("op_bowls", op_bowls)?, any_bowls("my_bowls", my_bowls)?);
    let num = num.map_or(Ok(0), |num| convert::integer("num", num, 0..=RESERVE as u64 - 1))?;
    Ok(Turn { op, my, num })
}

fn any_bowls(name: &str, value: &Object) -> PyResult<Bowls> {
    let mut bowls = Bowls::default();
    convert::row(name, value, MAX_GRAINS, &mut bowls).map(|()| bowls)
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
