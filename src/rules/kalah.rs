//! Kalah. Seeds are sown through the mover's store, and a last seed there earns a replay. A last
//! seed in an empty pit of the mover's own captures as [`Capture`] says. The game ends when either
//! row is bare.

use std::hint::select_unpredictable;

use crate::board::effect::{Effect, Effects};
use crate::board::sowing::Route;
use crate::board::{Board, MAX_PITS, Pits, Ply, Row};
use crate::rules::Capture;

/// The route that Kalah sows.
pub const ROUTE: Route = Route::ThroughStore;

static EFFECTS: [Effects; MAX_PITS] = Effect::tables(ROUTE);

/// The moves of one size and capture rule.
#[derive(Clone, Copy)]
pub struct Kalah {
    effects: &'static Effects,
    capture: Capture,
}

impl Kalah {
    /// The moves on a board of `pits` pits a side.
    #[inline]
    pub fn new(pits: usize, capture: Capture) -> Self {
        Self { effects: &EFFECTS[pits - 1], capture }
    }

    /// Whether the game has ended, from either viewpoint.
    #[inline]
    pub fn is_over(board: Board) -> bool {
        board.own.is_bare() | board.other.is_bare()
    }

    /// The moves of an unfinished game.
    #[inline]
    pub fn legal(board: Board) -> Pits {
        board.own.occupied()
    }

    /// Sows a pit below [`MAX_PITS`]; an empty one does nothing. There is no branch, because
    /// searches and playouts would mispredict it.
    #[inline(always)]
    pub fn play(self, board: Board, pit: usize) -> Ply {
        let effect = &self.effects[usize::from(board.own.get(pit))][pit];
        let Board { own, other } = effect.on(board);
        let prey = other.0 & effect.facing;
        let takes = self.capture.takes(own.0 & effect.last_own == effect.last_seed.0, prey != 0);
        let seed = select_unpredictable(takes, effect.last_seed.0, 0);
        let prey = select_unpredictable(takes, prey, 0);
        let captured = Row(seed + prey).total();
        let own = Row(own.0 - seed).plus(Row::STORE, captured);
        Ply {
            board: Board { own, other: Row(other.0 - prey) },
            captured,
            replay: effect.ends_in_store,
        }
    }
}
