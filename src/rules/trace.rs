//! A move step by step, for pictures and words. Play itself never needs this.

use crate::board::{Board, Place, Route, Sowing};

/// One handful of seeds that is lifted from a pit and sown.
#[derive(Clone, Copy)]
pub struct Lift {
    /// The pit.
    pub from: Place,
    /// The seeds that it held.
    pub seeds: u64,
    /// Where they fall.
    pub sowing: Sowing,
}

impl Lift {
    pub(super) fn new(route: Route, pits: usize, from: Place, seeds: u8) -> Self {
        let seeds = seeds.into();
        Self { from, seeds, sowing: Sowing::from_place(route, pits, from, seeds) }
    }
}

/// Where the seeds of one move went, from the mover's side.
#[derive(Clone, Default)]
pub struct Trace {
    /// The pit that was played, and then each relay.
    pub lifts: Vec<Lift>,
    /// The seeds that the capture took from each pit.
    pub captured: Board,
    /// Whether the move is a grand slam that captured nothing.
    pub spared: bool,
    /// If the move ended the game: the seeds that each pit lost to the final sweep, and those that
    /// each store gained by it.
    pub swept: Board,
}

impl Trace {
    /// The places whose seeds the sowing changed, on a board with `pits` a side.
    ///
    /// Without relays, these are the seeds that fell on each place, in sowing order. With relays,
    /// the seeds that were lifted are deducted, so a number may be negative.
    pub fn sown(&self, pits: usize) -> Vec<(Place, i64)> {
        if let [only] = self.lifts[..] {
            let distribution = only.sowing.distribution().into_iter();
            return distribution.map(|(place, seeds)| (place, seeds as i64)).collect();
        }
        let change = |place, lift: &Lift| {
            lift.sowing.seeds_in(place) as i64
                - if lift.from == place { lift.seeds as i64 } else { 0 }
        };
        let net = |place| (place, self.lifts.iter().map(|lift| change(place, lift)).sum());
        Place::all(pits).map(net).filter(|&(_, seeds)| seeds != 0).collect()
    }

    /// Where the last seed fell, if any was sown.
    pub fn last(&self, pits: usize) -> Option<Place> {
        let sowing = self.lifts.last()?.sowing;
        Place::all(pits).find(|&place| sowing.ends_in(place))
    }

    /// Whether the move, with all its relays, went more than once round the board.
    pub fn lapped(&self) -> bool {
        let seeds: u64 = self.lifts.iter().map(|lift| lift.seeds).sum();
        self.lifts.first().is_some_and(|first| seeds > first.sowing.lap().into())
    }
}
