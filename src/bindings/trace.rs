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
#[derive(Default)]
pub struct Trace {
    /// Each spot with the seeds sown there. After relays, the seeds lifted from it are deducted.
    sown: Vec<(Spot, i64)>,
    /// Where the last seed fell.
    last: Option<Spot>,
    /// Whether the seeds went further than once round the board.
    lapped: bool,
    /// In a game, each pit that was lifted, with the spot where each of its seeds fell.
    handfuls: Vec<(Spot, Vec<Spot>)>,
    /// Each spot with the seeds captured from it.
    captured: Vec<(Spot, i64)>,
    /// Whether it is a grand slam that captured nothing.
    spared: bool,
    /// In a game, both rows after the capture and before any sweep.
    rows: [Vec<u32>; 2],
}

impl Trace {
    /// The trace of one handful.
    fn of(sowing: Sowing, pits: usize) -> Self {
        let sown = sowing.shares();
        let last = sown.iter().find(|(place, _)| sowing.ends_in(*place));
        Self {
            last: last.map(|&(place, _)| spot(place, pits)),
            lapped: sown.iter().any(|&(_, seeds)| seeds > 1),
            sown: sown.iter().map(|&(place, seeds)| (spot(place, pits), seeds as i64)).collect(),
            ..Self::default()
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
    let (rules, before, played) =
        (position.0.rules(), position.0.board(), legal_pit(position.0, pit)?);
    let (pits, after) = (rules.pits(), rules.play(before, played).board);
    let handfuls = rules.handfuls(before, played);
    let sowing = |&(from, seeds): &(Place, u8)| rules.sowing(from, seeds);
    let change = |place| -> i64 {
        let lifted = |&(from, seeds): &(Place, u8)| if from == place { seeds.into() } else { 0i64 };
        handfuls.iter().map(|handful| sowing(handful).share(place) as i64 - lifted(handful)).sum()
    };
    let spots = |seeds: &dyn Fn(Place) -> i64| {
        let all = Place::all(pits).map(|place| (spot(place, pits), seeds(place)));
        all.filter(|&(_, seeds)| seeds != 0).collect()
    };
    let captured = spots(&|place| {
        (i64::from(before.get(place)) + change(place) - i64::from(after.get(place))).max(0)
    });
    let falls = |handful: &(Place, u8)| {
        let lap = sowing(handful).shares().into_iter().map(|(place, _)| spot(place, pits));
        (spot(handful.0, pits), lap.cycle().take(handful.1.into()).collect())
    };
    let last = sowing(&handfuls[handfuls.len() - 1]);
    let mut trace = Trace {
        handfuls: handfuls.iter().map(falls).collect(),
        captured,
        spared: rules.spares(before, played),
        rows: [after.own, after.other].map(|row| row.counts(pits).map(u32::from).collect()),
        ..Trace::of(last, pits)
    };
    if handfuls.len() > 1 {
        let steps: usize = handfuls.iter().map(|&(_, seeds)| usize::from(seeds)).sum();
        (trace.sown, trace.lapped) = (spots(&change), steps > last.lap().into());
    }
    Ok(trace)
}
