//! The trace of a move in plain values, for the pictures.

use pyo3::prelude::*;

use super::convert::Object;
use super::puzzle::any_turn;
use crate::board::Place;
use crate::puzzle::RESERVE;
use crate::rules::{self, Lift};

/// A row and an index in it. Row 0 is the mover's, and the index after the last pit is its store.
type Location = (usize, usize);

/// Where the seeds of a move went. See [`rules::Trace`].
#[pyclass(name = "_Trace", module = "awale._core", frozen)]
pub struct Trace {
    pub trace: rules::Trace,
    pub pits: usize,
}

#[pymethods]
impl Trace {
    /// The trace of a turn of the puzzle.
    #[staticmethod]
    fn of_turn(op_bowls: &Object, my_bowls: &Object, num: &Object) -> PyResult<Self> {
        let turn = any_turn(op_bowls, my_bowls, Some(num))?;
        let (sowing, bowl) = (turn.sowing()?, turn.num as usize);
        let lifts = vec![Lift { from: Place::Own(bowl), seeds: turn.my[bowl], sowing }];
        Ok(Self { trace: rules::Trace { lifts, ..Default::default() }, pits: RESERVE })
    }

    /// Each pit that was lifted, with its seeds and the locations of their first lap.
    #[getter]
    fn lifts(&self) -> Vec<(Location, u64, Vec<Location>)> {
        let plain = |lift: &Lift| {
            let lap = lift.sowing.distribution().into_iter().map(|(place, _)| self.location(place));
            (self.location(lift.from), lift.seeds, lap.collect())
        };
        self.trace.lifts.iter().map(plain).collect()
    }

    #[getter]
    fn sown(&self) -> Vec<(Location, i64)> {
        let sown = self.trace.sown(self.pits).into_iter();
        sown.map(|(place, seeds)| (self.location(place), seeds)).collect()
    }

    #[getter]
    fn last(&self) -> Option<Location> {
        self.trace.last(self.pits).map(|place| self.location(place))
    }

    #[getter]
    fn lapped(&self) -> bool {
        self.trace.lapped()
    }

    /// Each pit that lost seeds to the capture, with their number.
    #[getter]
    fn captured(&self) -> Vec<(Location, u8)> {
        let all = Place::all(self.pits).map(|at| (self.location(at), self.trace.captured.get(at)));
        all.filter(|&(_, seeds)| seeds > 0).collect()
    }

    #[getter]
    fn spared(&self) -> bool {
        self.trace.spared
    }

    /// Both rows of the final sweep. They hold zeros if the game goes on.
    #[getter]
    fn swept(&self) -> [Vec<u32>; 2] {
        let swept = self.trace.swept;
        [swept.own, swept.other].map(|row| row.counts(self.pits).map(u32::from).collect())
    }
}

impl Trace {
    fn location(&self, place: Place) -> Location {
        match place {
            Place::Own(pit) => (0, pit),
            Place::Store => (0, self.pits),
            Place::Other(pit) => (1, pit),
        }
    }
}
