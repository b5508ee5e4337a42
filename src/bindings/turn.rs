//! `play`, and what the command and `draw` need of the puzzle.

use pyo3::prelude::*;

use super::convert::{self, Object};
use super::lists::Ints;
use crate::board::{Place, Sowing};
use crate::puzzle::text as puzzle;
use crate::puzzle::{Bowls, MAX_GRAINS, RESERVE, Turn};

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
        turn = any_turn(op_bowls, my_bowls, num)?;
    }
    let replay = turn.play()?;
    Ok((ints.write(py, &turn.op)?, ints.write(py, &turn.my)?, replay))
}

#[cold]
fn any_turn(op_bowls: &Object, my_bowls: &Object, num: &Object) -> PyResult<Turn> {
    let (mut op, mut my) = (Bowls::default(), Bowls::default());
    convert::row("op_bowls", op_bowls, MAX_GRAINS, &mut op)?;
    convert::row("my_bowls", my_bowls, MAX_GRAINS, &mut my)?;
    Ok(Turn { op, my, num: convert::integer("num", num, 0..=RESERVE as u64 - 1)? })
}

/// A place as the pictures take it: row 0 is the mover's, and index `pits` is its store.
pub type Spot = (usize, usize);
/// Each spot sown with its seeds, in sowing order, and the spot of the last seed.
pub type Trace = (Vec<(Spot, u64)>, Option<Spot>);

/// A place in plain values.
pub fn spot(place: Place, pits: usize) -> Spot {
    match place {
        Place::Own(pit) => (0, pit),
        Place::Store => (0, pits),
        Place::Other(pit) => (1, pit),
    }
}

/// A sowing in plain values.
pub fn trace(sowing: Sowing, pits: usize) -> Trace {
    let sown = sowing.shares();
    let last = sown.iter().find(|(place, _)| sowing.ends_in(*place)).map(|last| spot(last.0, pits));
    (sown.into_iter().map(|(place, seeds)| (spot(place, pits), seeds)).collect(), last)
}

/// Where the grains of a turn fall.
#[pyfunction(name = "_turn_sowing")]
pub fn turn_sowing(op_bowls: &Object, my_bowls: &Object, num: &Object) -> PyResult<Trace> {
    Ok(trace(any_turn(op_bowls, my_bowls, num)?.sowing()?, RESERVE))
}

/// The puzzle's output for its input.
#[pyfunction(name = "_puzzle_answer")]
pub fn puzzle_answer(data: &[u8]) -> PyResult<String> {
    let mut turn = puzzle::read(data)?;
    let replay = turn.play()?;
    Ok(puzzle::write(&turn, replay))
}

/// Whether `data` is a sound start of the puzzle's input that still lacks a line.
#[pyfunction(name = "_puzzle_wants_more")]
pub fn puzzle_wants_more(data: &[u8]) -> bool {
    puzzle::wants_more(data)
}
