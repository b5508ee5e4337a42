//! Kalah. Seeds are sown through the mover's store, and a last seed there earns a replay. A last
//! seed in an empty pit of the mover's own captures as [`Capture`] says. The game ends when either
//! row is bare.

use std::hint::select_unpredictable;

use super::{Choice, Ply, Reason, Setting};
use crate::board::{Board, Effect, Effects, MAX_PITS, Pits, Route, Row};

/// The route that Kalah sows.
pub const ROUTE: Route = Route::ThroughStore;

static EFFECTS: [Effects; MAX_PITS] = Effect::tabulate(ROUTE);

/// What happens when the last seed lands in an empty pit of the mover's own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Capture {
    /// It and the facing seeds are captured, if there are any facing seeds.
    #[default]
    Standard,
    /// It and the facing seeds are captured, even if there are none.
    Empty,
    /// Nothing.
    None,
}

impl Choice for Capture {
    const NAME: &str = "capture";
    const WORDS: &[(Self, &str)] =
        &[(Self::Standard, "standard"), (Self::Empty, "empty"), (Self::None, "none")];
}

impl Capture {
    /// Whether a last seed that is alone in one of the mover's pits captures. It costs no branch.
    #[inline(always)]
    pub fn takes(self, faces_seeds: bool) -> bool {
        (self == Self::Empty) | (faces_seeds & (self == Self::Standard))
    }
}

/// The ways in which games of Kalah differ.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Options {
    /// What a last seed in an empty pit takes.
    pub capture: Capture,
}

impl Options {
    pub(super) fn settings(self) -> Vec<Setting> {
        vec![self.capture.setting()]
    }
}

/// The moves of one size and set of options.
#[derive(Clone, Copy)]
pub struct Kalah {
    effects: &'static Effects,
    pits: u8,
    options: Options,
}

impl PartialEq for Kalah {
    fn eq(&self, other: &Self) -> bool {
        (self.pits, self.options) == (other.pits, other.options)
    }
}

impl Kalah {
    #[inline]
    pub(super) fn new(pits: usize, options: Options) -> Self {
        Self { effects: &EFFECTS[pits - 1], pits: pits as u8, options }
    }

    /// The pits a side.
    #[inline]
    pub fn pits(self) -> usize {
        self.pits.into()
    }

    /// The options.
    #[inline]
    pub fn options(self) -> Options {
        self.options
    }

    pub(super) fn route(self) -> Route {
        ROUTE
    }

    /// Every move stores a seed or brings seeds nearer to the mover's store.
    pub(super) fn can_repeat(self) -> bool {
        false
    }

    /// Whether the game has ended, given which rows are bare.
    #[inline(always)]
    pub fn ends(mover_is_bare: bool, other_is_bare: bool) -> bool {
        mover_is_bare | other_is_bare
    }

    /// Whether the game has ended.
    #[inline]
    pub fn is_over(self, board: Board) -> bool {
        Self::ends(board.own.is_bare(), board.other.is_bare())
    }

    #[inline]
    pub(super) fn ending(self, board: Board) -> Option<Reason> {
        self.is_over(board).then_some(Reason::EmptyRow)
    }

    /// The moves of an unfinished game.
    #[inline]
    pub fn legal(self, board: Board) -> Pits {
        board.own.occupied()
    }

    /// Sows a pit below [`MAX_PITS`]; an empty one does nothing. There is no branch, because
    /// searches and playouts would mispredict it.
    #[inline(always)]
    pub fn play(self, board: Board, pit: usize) -> Ply {
        let effect = &self.effects[usize::from(board.own.get(pit))][pit];
        let sown = effect.on(board);
        let prey = effect.facing(sown);
        let takes = effect.ends_alone(sown) & self.options.capture.takes(prey != Row::EMPTY);
        let seed = select_unpredictable(takes, effect.last_seed, Row::EMPTY);
        let prey = select_unpredictable(takes, prey, Row::EMPTY);
        let captured = seed.with(prey).total();
        let own = sown.own.without(seed).plus(Row::STORE, captured);
        let board = Board { own, other: sown.other.without(prey) };
        Ply { board, captured, replay: effect.ends_in_store }
    }
}
