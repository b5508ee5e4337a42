//! Every sowing as a table entry, so that playing one is an addition to each row.

use crate::board::sowing::{Place, Route, Sowing};
use crate::board::{Board, MAX_PITS, Row};

/// What sowing some seeds from some pit does to any board.
#[derive(Clone, Copy, Debug)]
pub struct Effect {
    /// Added to the mover's row with wrapping, which also empties the pit.
    pub own: Row,
    /// Added to the opponent's row.
    pub other: Row,
    /// One seed, in the mover's pit where the last one falls, or else in [`Row::NOWHERE`].
    pub last_seed: Row,
    /// All the bits of that byte.
    pub last_own: u64,
    /// All the bits of the opponent's pit that faces it, if there is one.
    pub facing: u64,
    /// The opponent's pit of the last seed, or [`Row::NOWHERE`].
    pub last_other: u8,
    /// Whether the last seed falls in the store.
    pub ends_in_store: bool,
}

/// The effects on one size of board, by seeds and then by pit.
pub type Effects = [[Effect; MAX_PITS]; 256];

impl Effect {
    const NONE: Self = Self {
        own: Row(0),
        other: Row(0),
        last_seed: Row(0).plus(Row::NOWHERE, 1),
        last_own: Row(0).plus(Row::NOWHERE, 255).0,
        facing: 0,
        last_other: Row::NOWHERE as u8,
        ends_in_store: false,
    };

    /// The board after this sowing.
    #[inline]
    pub const fn on(&self, board: Board) -> Board {
        let own = Row(board.own.0.wrapping_add(self.own.0));
        Board { own, other: Row(board.other.0.wrapping_add(self.other.0)) }
    }

    /// Tabulates [`Sowing`] for each size of board; index by pits less one.
    pub const fn tables(route: Route) -> [Effects; MAX_PITS] {
        let mut tables = [[[Self::NONE; MAX_PITS]; 256]; MAX_PITS];
        let mut entry = 0;
        while entry < MAX_PITS * 256 * MAX_PITS {
            let (size, seeds) = (entry / MAX_PITS / 256, entry / MAX_PITS % 256);
            let pit = entry % MAX_PITS;
            if pit <= size {
                tables[size][seeds][pit] = Self::new(route, size + 1, pit, seeds as u8);
            }
            entry += 1;
        }
        tables
    }

    const fn new(route: Route, pits: usize, pit: usize, seeds: u8) -> Self {
        let sowing = Sowing::new(route, pits, pit, seeds as u64);
        let mut effect = Self { own: Row(0).minus(pit, seeds), ..Self::NONE };
        effect.own = effect.own.plus(Row::STORE, sowing.share(Place::Store) as u8);
        effect.ends_in_store = sowing.ends_in(Place::Store);
        let mut at = 0;
        while at < pits {
            effect.own = effect.own.plus(at, sowing.share(Place::Own(at)) as u8);
            effect.other = effect.other.plus(at, sowing.share(Place::Other(at)) as u8);
            if sowing.ends_in(Place::Own(at)) {
                (effect.last_seed, effect.last_own) = (Row(0).plus(at, 1), Row(0).plus(at, 255).0);
                effect.facing = Row(0).plus(pits - 1 - at, 255).0;
            } else if sowing.ends_in(Place::Other(at)) {
                effect.last_other = at as u8;
            }
            at += 1;
        }
        effect
    }
}
