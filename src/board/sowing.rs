//! Where the seeds of one move fall. Every game and every fast path takes its sowing from here.

/// A place that can be sown, from the mover's viewpoint. The opponent's store never is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// One of the mover's pits.
    Own(usize),
    Store,
    /// One of the opponent's pits.
    Other(usize),
}

impl Place {
    /// Every place on a board of `pits` pits a side, in the order of a lap from the mover's pit 0.
    pub fn all(pits: usize) -> impl Iterator<Item = Self> {
        (0..pits).map(Self::Own).chain([Self::Store]).chain((0..pits).map(Self::Other))
    }

    /// This place's index along a route that visits it, from the mover's pit 0.
    #[inline(always)]
    const fn along(self, route: Route, pits: u8) -> u8 {
        match self {
            Self::Own(pit) => pit as u8,
            Self::Store => pits,
            Self::Other(pit) => pits + route.has_store() as u8 + pit as u8,
        }
    }
}

/// The places that a game sows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    /// Own pits, own store, the opponent's pits; the emptied pit is sown like any other.
    ThroughStore,
    /// The same places, but the first seed goes back into the emptied pit, unless it is the only one.
    FirstSeedBack,
    /// Pits only, and the emptied pit is skipped on every lap.
    PitsOnly,
}

impl Route {
    #[inline(always)]
    const fn has_store(self) -> bool {
        !matches!(self, Self::PitsOnly)
    }
}

/// One handful of seeds, sown in closed form: whole laps, then one more seed for the first `rest`
/// places. Steps are bytes and there is no branch, so that a loop over sowings vectorises.
#[derive(Clone, Copy, Debug)]
pub struct Sowing {
    route: Route,
    pits: u8,
    /// The index of the place before that of the first seed, along the route from the mover's pit 0.
    from: u8,
    laps: u64,
    rest: u8,
}

impl Sowing {
    /// Sows `seeds` taken from the mover's pit `from`, on a board with `pits` pits a side.
    #[inline(always)]
    pub const fn new(route: Route, pits: usize, from: usize, seeds: u64) -> Self {
        let mut empty = Self { route, pits: pits as u8, from: from as u8, laps: 0, rest: 0 };
        let lap = empty.lap() as u64;
        if matches!(route, Route::FirstSeedBack) && seeds > 1 {
            empty.from = (empty.from + empty.lap() - 1) % empty.lap();
        }
        Self { laps: seeds / lap, rest: (seeds % lap) as u8, ..empty }
    }

    /// Sows `seeds` taken from any `place` on the route, as a relay does.
    pub const fn from_place(route: Route, pits: usize, place: Place, seeds: u64) -> Self {
        Self::new(route, pits, place.along(route, pits as u8) as usize, seeds)
    }

    /// The seeds that one lap takes.
    #[inline(always)]
    pub const fn lap(&self) -> u8 {
        if self.route.has_store() { 2 * self.pits + 1 } else { 2 * self.pits - 1 }
    }

    /// Which seed of a lap falls on `place`, counting from 1. It exceeds [`Self::lap`] if the route
    /// skips the place.
    #[inline(always)]
    const fn step(&self, place: Place) -> u8 {
        let store = self.route.has_store() as u8;
        if store == 0 && matches!(place, Place::Store) {
            return u8::MAX;
        }
        let (at, ring) = (place.along(self.route, self.pits), 2 * self.pits + store);
        at + ring * (at <= self.from) as u8 - self.from
    }

    /// The seeds that fall on `place`.
    #[inline(always)]
    pub const fn seeds_in(&self, place: Place) -> u64 {
        let step = self.step(place);
        let skipped = !self.route.has_store() && step > self.lap();
        if skipped { 0 } else { self.laps + (step <= self.rest) as u64 }
    }

    /// Whether the last seed falls on `place`. An empty pit has no last seed.
    pub const fn ends_in(&self, place: Place) -> bool {
        let whole_laps = (self.rest == 0) & (self.laps != 0);
        self.step(place) == self.rest + self.lap() * whole_laps as u8
    }

    /// Each place that gets seeds and how many, in sowing order.
    pub fn distribution(self) -> Vec<(Place, u64)> {
        let all = Place::all(self.pits.into()).map(|place| (place, self.seeds_in(place)));
        let mut sown: Vec<_> = all.filter(|&(_, seeds)| seeds > 0).collect();
        sown.sort_by_key(|&(place, _)| self.step(place));
        sown
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_closed_form_matches_one_seed_at_a_time() {
        for route in [Route::ThroughStore, Route::FirstSeedBack, Route::PitsOnly] {
            for (pits, from) in (1..=crate::board::MAX_PITS)
                .flat_map(|pits| (0..pits).map(move |from| (pits, from)))
            {
                let mut lap: Vec<_> = (from + 1..pits).map(Place::Own).collect();
                lap.extend((route != Route::PitsOnly).then_some(Place::Store));
                lap.extend((0..pits).map(Place::Other));
                lap.extend((0..from).map(Place::Own));
                lap.extend((route != Route::PitsOnly).then_some(Place::Own(from)));
                for seeds in 0..60 {
                    if route == Route::FirstSeedBack && seeds == 2 {
                        lap.rotate_right(1);
                    }
                    let falls: Vec<_> = lap.iter().copied().cycle().take(seeds).collect();
                    let count = |place| falls.iter().filter(|&&p| p == place).count() as u64;
                    let expected = lap.iter().take(seeds).map(|&place| (place, count(place)));
                    let sowing = Sowing::new(route, pits, from, seeds as u64);
                    assert!(sowing.distribution().into_iter().eq(expected), "{sowing:?}");
                    for &place in lap.iter().chain(&[Place::Store, Place::Own(from)]) {
                        assert_eq!(
                            sowing.ends_in(place),
                            falls.last() == Some(&place),
                            "{sowing:?}"
                        );
                    }
                }
            }
        }
    }
}
