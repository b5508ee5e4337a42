//! Oware, by the Abapa rules. Stores are not sown, and the emptied pit is skipped. A last seed that
//! makes 2 or 3 in the opponent's row captures that pit and the run of 2s and 3s before it, unless
//! that would take all the opponent's seeds. A bare opponent must be fed. The game ends at a
//! majority, with no legal move, or by repetition, which needs a history: see [`crate::game::Trail`].

use super::{Ply, Reason, Setting, Value};
use crate::board::{Board, Effect, Effects, MAX_PITS, Pits, Route, Row};

const ROUTE: Route = Route::PitsOnly;

static EFFECTS: [Effects; MAX_PITS] = Effect::tabulate(ROUTE);

/// The ways in which games of Oware differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Options {
    /// Whether a store of more than half the seeds ends the game.
    pub end_at_majority: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { end_at_majority: true }
    }
}

impl Options {
    pub(super) fn settings(self) -> Vec<Setting> {
        vec![Setting { name: "end_at_majority", value: Value::Flag(self.end_at_majority) }]
    }
}

/// The moves of one size and set of options.
#[derive(Clone, Copy)]
pub(super) struct Oware {
    effects: &'static Effects,
    options: Options,
}

impl Oware {
    #[inline]
    pub fn new(pits: usize, options: Options) -> Self {
        Self { effects: &EFFECTS[pits - 1], options }
    }

    pub fn route(self) -> Route {
        ROUTE
    }

    pub fn can_repeat(self) -> bool {
        true
    }

    #[inline]
    pub fn ending(self, board: Board) -> Option<Reason> {
        let most = board.own.store().max(board.other.store());
        if self.options.end_at_majority && most > board.total() / 2 {
            Some(Reason::Majority)
        } else {
            self.legal(board).is_empty().then_some(Reason::NoMove)
        }
    }

    #[inline]
    pub fn legal(self, board: Board) -> Pits {
        let occupied = board.own.occupied();
        if !board.other.is_bare() {
            return occupied;
        }
        occupied.such_that(|pit| self.effect(board, pit).feeds())
    }

    #[inline]
    pub fn play(self, board: Board, pit: usize) -> Ply {
        let effect = self.effect(board, pit);
        let sown = effect.on(board);
        let (mut left, mut captured) = (sown.other, 0);
        for pit in (0..usize::from(effect.reach)).rev() {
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
