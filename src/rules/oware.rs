//! Oware, by the Abapa rules. Stores are not sown, and the emptied pit is skipped. A last seed that
//! makes 2 or 3 in the opponent's row captures that pit and the run of 2s and 3s before it, unless
//! that would take all the opponent's seeds. A bare opponent must be fed. The game ends at a
//! majority, with no legal move, or by repetition, which needs a history: see [`crate::game::Trail`].

use crate::board::effect::{Effect, Effects};
use crate::board::sowing::Route;
use crate::board::{Board, MAX_PITS, Pits, Ply, Row};
use crate::rules::Reason;

/// The route that Oware sows.
pub const ROUTE: Route = Route::PitsOnly;

static EFFECTS: [Effects; MAX_PITS] = Effect::tables(ROUTE);

/// The moves of one size.
#[derive(Clone, Copy)]
pub struct Oware {
    effects: &'static Effects,
}

impl Oware {
    /// The moves on a board of `pits` pits a side.
    #[inline]
    pub fn new(pits: usize) -> Self {
        Self { effects: &EFFECTS[pits - 1] }
    }

    /// Why the game has ended, as far as the board alone tells.
    #[inline]
    pub fn ending(self, board: Board, end_at_majority: bool) -> Option<Reason> {
        if end_at_majority && board.own.store().max(board.other.store()) > board.total() / 2 {
            Some(Reason::Majority)
        } else {
            self.legal(board).is_empty().then_some(Reason::NoMove)
        }
    }

    /// The moves of an unfinished game.
    #[inline]
    pub fn legal(self, board: Board) -> Pits {
        let occupied = board.own.occupied();
        if !board.other.is_bare() {
            return occupied;
        }
        let feeding = occupied.filter(|&pit| !self.effect(board, pit).other.is_bare());
        Pits(feeding.map(|pit| 1 << pit).sum())
    }

    /// Plays a legal move.
    #[inline]
    pub fn play(self, board: Board, pit: usize) -> Ply {
        let effect = self.effect(board, pit);
        let sown = effect.on(board);
        let (mut left, mut captured) = (sown.other, 0);
        for pit in (0..usize::from(effect.last_other) + 1).rev() {
            let seeds @ (2 | 3) = left.get(pit) else { break };
            (left, captured) = (left.minus(pit, seeds), captured + seeds);
        }
        if left.is_bare() {
            return Ply { board: sown, captured: 0, replay: false };
        }
        let board = Board { own: sown.own.plus(Row::STORE, captured), other: left };
        Ply { board, captured, replay: false }
    }

    #[inline]
    fn effect(self, board: Board, pit: usize) -> &'static Effect {
        &self.effects[usize::from(board.own.get(pit))][pit]
    }
}
