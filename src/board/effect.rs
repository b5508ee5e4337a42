//! A lookup table of every sowing, so that playing one takes one addition to each row.

use once_cell::race::OnceBox;

use super::{Board, MAX_PITS, Place, Route, Row, Sowing, Whose};

/// What sowing some seeds from some pit does to any board.
#[derive(Clone, Copy, Debug)]
pub struct Effect {
    /// Added to the board. The pit that was emptied has a negative count here.
    change: Board,
    /// A mask of the mover's pit where the last seed falls, if it falls in one.
    last_own: Row,
    /// A row with one seed, in the pit of `last_own`. If there is no such pit, the seed is in the
    /// store instead, so that [`Self::ends_alone`] is false.
    pub last_seed: Row,
    /// A mask of the opponent's pit that faces `last_own`.
    facing: Row,
    /// 1 plus the index of the opponent's pit where the last seed falls, or 0 if it falls in none.
    other_reach: u8,
    /// 1 plus the index of the mover's pit where the last seed falls, or 0 if it falls in none.
    own_reach: u8,
    /// Whether the last seed falls in the store.
    pub ends_in_store: bool,
}

/// The effects on one size of board, by seeds and then by pit.
pub type Effects = [[Effect; MAX_PITS]; 256];

/// Every [`Sowing`] from one row. The table for a size of board is made when it is first needed,
/// which keeps the tables out of the wheel.
pub struct EffectTables {
    route: Route,
    row: Whose,
    by_pits: [OnceBox<Effects>; MAX_PITS],
}

impl EffectTables {
    /// The sowings along a route, from the pits of one `row`.
    pub const fn new(route: Route, row: Whose) -> Self {
        Self { route, row, by_pits: [const { OnceBox::new() }; MAX_PITS] }
    }

    /// The table for a board of `pits` pits a side.
    #[inline(always)]
    pub fn get(&self, pits: usize) -> &Effects {
        self.by_pits[pits - 1].get_or_init(|| self.tabulate(pits))
    }

    #[cold]
    fn tabulate(&self, pits: usize) -> Box<Effects> {
        let mut table = vec![[Effect::NONE; MAX_PITS]; 256];
        for (seeds, effects) in (0..=u8::MAX).zip(&mut table) {
            for (pit, effect) in effects[..pits].iter_mut().enumerate() {
                *effect = Effect::new(self.route, pits, self.row.pit(pit), seeds);
            }
        }
        table.try_into().expect("it has a row for each count")
    }
}

impl Effect {
    const NONE: Self = Self {
        change: Board { own: Row::EMPTY, other: Row::EMPTY },
        last_own: Row::EMPTY,
        last_seed: Row::EMPTY.plus(Row::STORE, 1),
        facing: Row::EMPTY,
        other_reach: 0,
        own_reach: 0,
        ends_in_store: false,
    };

    /// The board after this sowing.
    pub const fn on(&self, board: Board) -> Board {
        board.with(self.change)
    }

    /// The board before this sowing, or `None` if `sown` lacks a seed that the sowing drops. Only
    /// for boards of fewer than 128 seeds.
    #[inline(always)]
    pub fn undo(&self, sown: Board) -> Option<Board> {
        let (own, other) =
            (sown.own.without(self.change.own), sown.other.without(self.change.other));
        (!(own.has_negative_pit() | other.has_negative_pit())).then_some(Board { own, other })
    }

    /// The pit where the last seed falls, if it falls in one.
    pub const fn last_pit(&self) -> Option<(Whose, usize)> {
        match (self.own_reach as usize, self.other_reach as usize) {
            (0, 0) => None,
            (0, reach) => Some((Whose::Other, reach - 1)),
            (reach, _) => Some((Whose::Own, reach - 1)),
        }
    }

    /// Whether a seed falls in the opponent's row.
    pub const fn feeds(&self) -> bool {
        !self.change.other.is_bare()
    }

    /// Whether the last seed lies alone in one of the mover's pits, on the board that was `sown`.
    pub fn ends_alone(&self, sown: Board) -> bool {
        sown.own.within(self.last_own) == self.last_seed
    }

    /// The opponent's seeds in the run of pits that each hold `EVEN` or `EVEN + 1` seeds, going
    /// back from the pit of the last seed. With `EVEN` = 2, this is Oware's capture.
    pub const fn run_to_last_seed<const EVEN: u8>(&self, sown: Board) -> Row {
        sown.other.last_run::<EVEN>(self.other_reach)
    }

    /// The opponent's seeds in the pit of the last seed, if it falls in one of the opponent's.
    pub const fn last_other(&self, sown: Board) -> Row {
        sown.other.only_last(self.other_reach)
    }

    /// The opponent's seeds that face a last seed in the mover's row.
    pub const fn facing(&self, sown: Board) -> Row {
        sown.other.within(self.facing)
    }

    fn new(route: Route, pits: usize, from: Place, seeds: u8) -> Self {
        let sowing = Sowing::from_place(route, pits, from, seeds as u64);
        let mut effect = Self { ends_in_store: sowing.ends_in(Place::Store), ..Self::NONE };
        let Board { own, other } = &mut effect.change;
        match from {
            Place::Own(pit) => *own = own.minus(pit, seeds),
            Place::Other(pit) => *other = other.minus(pit, seeds),
            Place::Store => {}
        }
        *own = own.plus(Row::STORE, sowing.seeds_in(Place::Store) as u8);
        let mask = |pit| Row::EMPTY.plus(pit, u8::MAX);
        for at in 0..pits {
            *own = own.plus(at, sowing.seeds_in(Place::Own(at)) as u8);
            *other = other.plus(at, sowing.seeds_in(Place::Other(at)) as u8);
            if sowing.ends_in(Place::Own(at)) {
                (effect.last_own, effect.last_seed) = (mask(at), Row::EMPTY.plus(at, 1));
                (effect.facing, effect.own_reach) = (mask(pits - 1 - at), at as u8 + 1);
            } else if sowing.ends_in(Place::Other(at)) {
                effect.other_reach = at as u8 + 1;
            }
        }
        effect
    }
}
