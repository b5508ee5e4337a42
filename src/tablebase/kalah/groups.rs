//! A pit's moves on many boards, in groups that each take one sowing.
//!
//! Playing each move would take ten times as long as looking up its result. But without relays a
//! move does the same to the opposite row as many others do. So the moves fall into a few groups,
//! whose results differ only in the rank of the mover's row: one is played, and the rest follow.

use std::collections::BTreeMap;

use super::Builder;
use crate::board::{Board, Row};
use crate::rules::Ply;

/// One move of a group.
#[derive(Clone, Copy)]
pub struct Member {
    /// The number of the row that plays it.
    pub mover: u32,
    /// That row's rank after the move, less the rank after the group's first move.
    pub rank: i32,
}

/// Moves that keep the same number of seeds, and do the same to any opposite row.
pub struct Group {
    /// The row and the pit of the first move.
    pub first: (Row, usize),
    pub members: Vec<Member>,
}

impl Builder<'_> {
    /// Plays against a seed in every pit. What a move does to that row tells what it does to any.
    pub(super) fn probe(self, own: Row, pit: usize) -> Ply {
        self.play((own, pit), Row::even(self.kalah.pits(), 1))
    }

    #[inline(always)]
    pub(super) fn play(self, (own, pit): (Row, usize), other: Row) -> Ply {
        self.kalah.play(Board { own, other }, pit)
    }

    /// Groups the moves of `movers` for which `left` gives the mover's row afterwards.
    pub(super) fn groups(
        self,
        movers: &[Row],
        left: impl Fn(Row, usize) -> Option<Row>,
    ) -> Vec<Group> {
        let mut groups = BTreeMap::new();
        for (mover, &row) in (0..).zip(movers) {
            for (pit, left) in row.occupied().filter_map(|pit| Some((pit, left(row, pit)?))) {
                let (ply, rank) = (self.probe(row, pit), self.index.ranks.of(left) as i32);
                let (first_rank, group) = groups
                    .entry((ply.board.other, left.in_play(), ply.replay))
                    .or_insert_with(|| (rank, Group { first: (row, pit), members: Vec::new() }));
                group.members.push(Member { mover, rank: rank - *first_rank });
            }
        }
        groups.into_values().map(|(_, group)| group).collect()
    }
}

/// Whether a move stores no seed, and so stays in its block.
#[inline(always)]
pub fn is_quiet(ply: Ply) -> bool {
    ply.board.own.store() == 0
}
