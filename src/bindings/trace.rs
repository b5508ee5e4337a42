//! The course of a move in plain values, for the pictures.

use pyo3::prelude::*;

use super::convert::Object;
use super::position::{Position, legal_pit};
use super::puzzle::any_turn;
use crate::board::{Place, Sowing};
use crate::puzzle::RESERVE;

/// A row and an index in it. Row 0 is the mover's, and the index after the last pit is its store.
type Spot = (usize, usize);

fn spot(place: Place, pits: usize) -> Spot {
    match place {
        Place::Own(pit) => (0, pit),
        Place::Store => (0, pits),
        Place::Other(pit) => (1, pit),
    }
}

/// Where the seeds of a move went.
#[pyclass(name = "_Trace", module = "awale._core", frozen, get_all)]
pub struct Trace {
    /// Each spot sown with its seeds, in sowing order.
    sown: Vec<(Spot, u64)>,
    /// Where the last seed fell.
    last: Option<Spot>,
    /// Each spot with the seeds captured from it.
    captured: Vec<(Spot, u64)>,
}

impl Trace {
    fn of(sowing: Sowing, pits: usize) -> Self {
        let sown = sowing.shares();
        let last = sown.iter().find(|(place, _)| sowing.ends_in(*place));
        Self {
            last: last.map(|&(place, _)| spot(place, pits)),
            sown: sown.iter().map(|&(place, seeds)| (spot(place, pits), seeds)).collect(),
            captured: Vec::new(),
        }
    }
}

/// The trace of a turn of the puzzle.
#[pyfunction(name = "_trace_turn")]
pub fn trace_turn(op_bowls: &Object, my_bowls: &Object, num: &Object) -> PyResult<Trace> {
    Ok(Trace::of(any_turn(op_bowls, my_bowls, Some(num))?.sowing()?, RESERVE))
}

/// The trace of a move in a game.
#[pyfunction(name = "_trace_move")]
pub fn trace_move(position: &Position, pit: &Object) -> PyResult<Trace> {
    let (position, pits) = (position.0, position.0.rules().pits());
    let played = legal_pit(position, pit)?;
    let (sowing, before, after) =
        (position.sowing(played), position.board(), position.ply(played).board);
    let lost = |place| {
        let kept = if place == Place::Own(played) { 0 } else { before.get(place) };
        let seeds = u64::from(kept) + sowing.share(place) - u64::from(after.get(place));
        (seeds > 0).then_some((spot(place, pits), seeds))
    };
    let places = (0..pits).flat_map(|pit| [Place::Own(pit), Place::Other(pit)]);
    Ok(Trace { captured: places.filter_map(lost).collect(), ..Trace::of(sowing, pits) })
}
