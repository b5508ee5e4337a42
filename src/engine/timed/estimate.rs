//! A guess at the final margin, for the timed search's horizon.

use crate::board::{Route, Row};
use crate::game::Position;

/// The timed search counts in this many parts of a seed.
pub const UNIT: i32 = 8;

/// The likely final margin of the side to move, in [`UNIT`]s. It is one that the game can reach.
#[inline]
pub fn estimate(position: Position) -> i32 {
    let (board, pits) = (position.board(), position.rules().pits());
    let to_come = match position.rules().route() {
        Route::ThroughStore => worth(board.own, pits) - worth(board.other, pits),
        Route::PitsOnly => 0,
    };
    let most = UNIT * i32::from(board.in_play());
    UNIT * board.lead() + to_come.clamp(-most, most)
}

/// What a row is worth to an owner who sows its store. Seeds that can move without leaving the row
/// are spare moves, and mostly end there; a pit that reaches further must one day feed the opponent.
/// The weights are a rounded least-squares fit to exact values from the middle of Kalah(6,4).
#[inline]
fn worth(row: Row, pits: usize) -> i32 {
    let pit_worth = |pit: usize| {
        let (seeds, distance) = (i32::from(row.get(pit)), (pits - pit) as i32);
        let (home, away) = (15 + seeds * (5 + distance), 4 * seeds + 2 * distance - 33);
        i32::from(seeds > 0) * std::hint::select_unpredictable(seeds <= distance, home, away)
    };
    (0..pits).map(pit_worth).sum()
}
