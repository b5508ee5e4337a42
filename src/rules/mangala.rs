//! Where Mangala differs from standard Kalah: in the first seed, in a second capture, and in the
//! final sweep. [`super::kalah`] plays both games.

use std::hint::select_unpredictable;

use super::kalah::Sown;
use crate::board::{Board, EffectTables, Route, Row, Whose};

pub(super) const ROUTE: Route = Route::FirstSeedBack;

pub(super) static EFFECTS: EffectTables = EffectTables::new(ROUTE, Whose::Own);

/// The seeds in the opponent's pit where the last seed fell, if they are even in number.
#[inline(always)]
pub(super) fn even_pit(Sown { board, effect }: Sown) -> Row {
    let seeds = effect.last_other(board);
    select_unpredictable(seeds.total().is_multiple_of(2), seeds, Row::EMPTY)
}

/// The final board. One row is bare, and its owner takes the seeds that are left in the other.
#[inline(always)]
pub(super) fn swept(Board { own, other }: Board) -> Board {
    let take = |row: Row, left: Row| Row::EMPTY.plus(Row::STORE, row.store() + left.in_play());
    Board { own: take(own, other), other: take(other, own) }
}
