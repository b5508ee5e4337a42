//! The trace of a move in plain values, for the pictures.

use crate::board::Place;
use crate::rules::{Lift, Trace};

/// A row and an index in it. Row 0 is the mover's, and the index after the last pit is its store.
type Location = (usize, usize);
type PlainLift = (Location, u64, Vec<Location>);

/// The fields of `awale._games.trace.Trace`, in its order.
pub type PlainTrace = (
    Vec<PlainLift>,
    Vec<(Location, i64)>,
    Option<Location>,
    bool,
    Vec<(Location, u8)>,
    bool,
    [Vec<u32>; 2],
);

/// The plain values of a `trace` on a board with so many `pits` a side.
pub fn plain_trace(trace: &Trace, pits: usize) -> PlainTrace {
    let location = |place| match place {
        Place::Own(pit) => (0, pit),
        Place::Store => (0, pits),
        Place::Other(pit) => (1, pit),
    };
    let lift = |lift: &Lift| {
        let lap = lift.sowing.distribution().into_iter().map(|(place, _)| location(place));
        (location(lift.from), lift.seeds, lap.collect())
    };
    let captured = Place::all(pits).map(|place| (location(place), trace.captured.get(place)));
    (
        trace.lifts.iter().map(lift).collect(),
        trace.sown(pits).into_iter().map(|(place, seeds)| (location(place), seeds)).collect(),
        trace.last(pits).map(location),
        trace.lapped(),
        captured.filter(|&(_, seeds)| seeds > 0).collect(),
        trace.spared,
        [trace.swept.own, trace.swept.other].map(|row| row.counts(pits).map(u32::from).collect()),
    )
}
