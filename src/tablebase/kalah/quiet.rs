//! Quiet moves, which store no seed. Each keeps both rows' totals, and lowers the rank of the
//! mover's row.

use std::collections::BTreeMap;

use super::Builder;
use super::groups::{Group, is_quiet};
use crate::board::{Board, Row, Whose};

/// Finishes one block. Each position must already hold the best share of its seed-storing moves.
pub struct QuietMoves<'a> {
    builder: Builder<'a>,
    inner: &'a [Row],
    /// The moves of the inner rows that are quiet against some outer rows.
    groups: Vec<Group>,
    /// For a move of an outer row, a mask over the inner rows: all ones where the move captures.
    /// The key is the sample row after the move: see [`Builder::play_sample`].
    captures: BTreeMap<Row, Vec<u8>>,
    /// For each inner row, the smallest share that a quiet move leaves to the opponent.
    min_left: Vec<u8>,
    /// For each inner row, the share that was last read or written.
    shares: Vec<u8>,
}

impl<'a> QuietMoves<'a> {
    pub(super) fn new(builder: Builder<'a>, inner: &'a [Row]) -> Self {
        let groups = builder.groups(inner, |row, pit| builder.after_quiet(row, pit));
        let (min_left, shares) = (vec![0; inner.len()], vec![0; inner.len()]);
        Self { builder, inner, groups, captures: BTreeMap::new(), min_left, shares }
    }

    /// Finishes the positions of `outer`. The outer rows of lower rank must be finished.
    pub fn fill(&mut self, outer: Row) {
        let Self { builder, inner, groups, captures, min_left, shares } = self;
        let (builder, min_left, shares) = (*builder, &mut min_left[..], &mut shares[..]);
        let first = Board { own: outer, other: inner[0] };
        let seeds = first.total();

        min_left.fill(seeds);
        for pit in outer.occupied() {
            let Some(after) = builder.after_quiet(outer, pit) else { continue };
            let children = builder.index.series(Board { own: inner[0], other: after }, Whose::Own);
            let captures =
                captures.entry(builder.play_sample(outer, pit).board.other).or_insert_with(|| {
                    let mask =
                        |&row| if is_quiet(builder.play((outer, pit), row)) { 0 } else { u8::MAX };
                    inner.iter().map(mask).collect()
                });
            builder.shares.gather(children, shares);
            for ((min_left, share), capture) in min_left.iter_mut().zip(&*shares).zip(&*captures) {
                *min_left = (share | capture).min(*min_left);
            }
        }
        builder.merge_shares(first, Whose::Other, min_left, shares);

        // An inner row's quiet move leads to one of the positions that were just finished.
        min_left.fill(seeds);
        for Group { first, members } in groups {
            let ply = builder.play(*first, outer);
            if is_quiet(ply) {
                let ranks = &builder.index.ranks;
                let start = (ranks.of(ply.board.own) - ranks.of(inner[0])) as i32;
                for member in members {
                    let min_left = &mut min_left[member.mover as usize];
                    *min_left = shares[(start + member.rank) as usize].min(*min_left);
                }
            }
        }
        builder.merge_shares(first.flipped(), Whose::Own, min_left, shares);
    }
}

impl Builder<'_> {
    /// The mover's row after a move, if the move is quiet when there is nothing to capture.
    fn after_quiet(self, row: Row, pit: usize) -> Option<Row> {
        let ply = self.play((row, pit), Row::EMPTY);
        is_quiet(ply).then_some(ply.board.own)
    }

    /// Raises the share of each position in the series from `first` to what its best quiet move
    /// gives: the seeds in play less `min_left`. The new shares are also left in `shares`.
    #[inline(always)]
    fn merge_shares(self, first: Board, inner: Whose, min_left: &[u8], shares: &mut [u8]) {
        let (series, seeds) = (self.index.series(first, inner), first.total());
        self.shares.gather(series, shares);
        shares
            .iter_mut()
            .zip(min_left)
            .for_each(|(share, min_left)| *share = (seeds - min_left).max(*share));
        self.shares.scatter(series, shares.iter().copied());
    }
}
