//! Groups of similar moves, so that one sowing serves for many positions.
//!
//! Playing a move takes ten times as long as looking up its result. But while the last seed of each
//! handful falls in one row, the other row has no say in the move. So a row is sown by itself, and
//! the rows that pass the same seeds across the board form a group. Against any facing row, their
//! results differ only in the rank of their own row.

use rustc_hash::FxHashMap;

use super::Builder;
use crate::board::{Board, Row, Whose};
use crate::rules::Ply;
use crate::rules::kalah::Sown;

/// A row, as far as a move has been sown in it.
#[derive(Clone, Copy)]
pub struct Member {
    /// Which row of a tile or a block it was before the move.
    pub index: u32,
    pub row: Row,
}

/// Rows that have equally many seeds left, and whose moves have the same effect on any facing row.
pub struct Group {
    /// The first member's move. Its facing row began empty, so it holds just the seeds that crossed.
    pub first: Sown,
    pub members: Vec<Member>,
}

impl Builder<'_> {
    /// Groups all the moves of these rows.
    pub(super) fn first_groups(self, movers: &[Row]) -> Vec<Group> {
        let moves = (0..)
            .zip(movers)
            .flat_map(|(index, &row)| row.occupied().map(move |pit| (index, self.begin(row, pit))));
        self.groups(Whose::Own, moves)
    }

    /// Groups the rows on one `side`, given their moves as sown [within](Self::sow_within) it.
    #[inline(always)]
    pub(super) fn groups(
        self,
        side: Whose,
        moves: impl Iterator<Item = (u32, Sown)>,
    ) -> Vec<Group> {
        let mut groups = FxHashMap::default();
        for (index, sown) in moves {
            let Board { own: row, other: crossed } = sown.board.flipped_unless(side == Whose::Own);
            let key = (crossed, row.in_play(), self.landing(side, sown), sown.effect.ends_in_store);
            let member = Member { index, row };
            match groups.get_mut(&key) {
                Some(Group { members, .. }) => members.push(member),
                None => _ = groups.insert(key, Group { first: sown, members: vec![member] }),
            }
        }
        groups.into_values().collect()
    }

    /// A move, as far as it goes within the mover's row. The facing row is empty.
    #[inline(always)]
    pub(super) fn begin(self, own: Row, pit: usize) -> Sown {
        let sown = self.kalah.sow(Board { own, other: Row::EMPTY }, Whose::Own, pit);
        self.sow_within(Whose::Own, sown)
    }

    /// Goes on with a move for as long as it relays from the row on one `side`.
    #[inline(always)]
    pub(super) fn sow_within(self, side: Whose, mut sown: Sown) -> Sown {
        while let Some((_, pit)) = self.kalah.relay(sown).filter(|&(row, _)| row == side) {
            sown = self.kalah.sow(sown.board, side, pit);
        }
        sown
    }

    /// The pit of the last seed, if the row that faces this `side` has a say in what follows there.
    #[inline(always)]
    pub(super) fn landing(self, side: Whose, sown: Sown) -> Option<(Whose, usize)> {
        sown.effect.last_pit().filter(|&(row, _)| row != side || self.kalah.may_take_facing(sown))
    }
}

/// Whether a move stores no seed, so that the position stays in its block.
pub fn is_quiet(ply: Ply) -> bool {
    ply.board.own.store() == 0
}
