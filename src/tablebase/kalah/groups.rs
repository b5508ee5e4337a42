//! Groups of similar moves, so that one sowing serves for many positions.
//!
//! Playing a move takes ten times as long as looking up its result. But without relays, many moves
//! have the same effect on the opponent's row. Their results differ only in the rank of the mover's
//! row, so the builder plays one move of each group, and finds the others by their ranks.

use std::collections::BTreeMap;

use super::Builder;
use crate::board::{Board, Row};
use crate::rules::Ply;

/// One move of a group.
#[derive(Clone, Copy)]
pub struct Member {
    /// The index, among the movers, of the row that plays it.
    pub mover: u32,
    /// The row's rank after the move, relative to the rank after the group's first move.
    pub rank: i32,
}

/// Moves that leave the same number of seeds in the mover's row, and have the same effect on any
/// opposing row.
pub struct Group {
    /// The row and the pit of the first move.
    pub first: (Row, usize),
    pub members: Vec<Member>,
}

impl Builder<'_> {
    /// Plays a move against a sample row with one seed in every pit. The effect on that row
    /// determines the effect on any other.
    pub(super) fn play_sample(self, own: Row, pit: usize) -> Ply {
        self.play((own, pit), Row::even(self.kalah.pits(), 1))
    }

    pub(super) fn play(self, (own, pit): (Row, usize), other: Row) -> Ply {
        self.kalah.play(Board { own, other }, pit)
    }

    /// Groups the moves of the rows in `movers`. `after` gives the mover's row after a move, or
    /// `None` to leave the move out.
    pub(super) fn groups(
        self,
        movers: &[Row],
        after: impl Fn(Row, usize) -> Option<Row>,
    ) -> Vec<Group> {
        let mut groups = BTreeMap::new();
        for (mover, &row) in (0..).zip(movers) {
            for (pit, after) in row.occupied().filter_map(|pit| Some((pit, after(row, pit)?))) {
                let (ply, rank) = (self.play_sample(row, pit), self.index.ranks.of(after) as i32);
                let (first_rank, group) = groups
                    .entry((ply.board.other, after.in_play(), ply.replay))
                    .or_insert_with(|| (rank, Group { first: (row, pit), members: Vec::new() }));
                group.members.push(Member { mover, rank: rank - *first_rank });
            }
        }
        groups.into_values().map(|(_, group)| group).collect()
    }
}

/// Whether a move stores no seed, so that the position stays in its block.
pub fn is_quiet(ply: Ply) -> bool {
    ply.board.own.store() == 0
}
