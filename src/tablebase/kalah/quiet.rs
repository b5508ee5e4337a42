//! The moves that store nothing. Each keeps both rows' totals, and lowers the rank of the mover's.

use std::collections::BTreeMap;

use super::Builder;
use super::groups::{Group, is_quiet};
use crate::board::{Board, Row, Whose};

/// Finishes one block, whose positions hold the best shares of their other moves.
pub struct Quiet<'a> {
    builder: Builder<'a>,
    inner: &'a [Row],
    /// The moves of the inner rows that are quiet against some outer rows.
    groups: Vec<Group>,
    /// By what an outer move does to the probe: all ones for each inner row from which it captures.
    captures: BTreeMap<Row, Vec<u8>>,
    /// For each inner row, the least share that the mover can leave to its opponent.
    least: Vec<u8>,
    /// For each inner row, the shares that were last gathered or recorded.
    shares: Vec<u8>,
}

impl<'a> Quiet<'a> {
    pub(super) fn new(builder: Builder<'a>, inner: &'a [Row]) -> Self {
        let groups = builder.groups(inner, |row, pit| builder.after_quiet(row, pit));
        let (least, shares) = (vec![0; inner.len()], vec![0; inner.len()]);
        Self { builder, inner, groups, captures: BTreeMap::new(), least, shares }
    }

    /// Finishes the positions of `outer`, once those of every lower rank are finished.
    pub fn fill(&mut self, outer: Row) {
        let Self { builder, inner, groups, captures, least, shares } = self;
        let (builder, least, shares) = (*builder, &mut least[..], &mut shares[..]);
        let first = Board { own: outer, other: inner[0] };
        let seeds = first.total();

        least.fill(seeds);
        for pit in outer.occupied() {
            let Some(left) = builder.after_quiet(outer, pit) else { continue };
            let children = builder.index.series(Board { own: inner[0], other: left }, Whose::Own);
            let captures =
                captures.entry(builder.probe(outer, pit).board.other).or_insert_with(|| {
                    let mask =
                        |&row| if is_quiet(builder.play((outer, pit), row)) { 0 } else { u8::MAX };
                    inner.iter().map(mask).collect()
                });
            builder.shares.gather(children, shares);
            for ((least, share), capture) in least.iter_mut().zip(&*shares).zip(&*captures) {
                *least = (share | capture).min(*least);
            }
        }
        builder.record(first, Whose::Other, least, shares);

        // An inner row's quiet move leads to one of the shares just recorded.
        least.fill(seeds);
        for Group { first, members } in groups {
            let ply = builder.play(*first, outer);
            if is_quiet(ply) {
                let ranks = &builder.index.ranks;
                let start = (ranks.of(ply.board.own) - ranks.of(inner[0])) as i32;
                for member in members {
                    let least = &mut least[member.mover as usize];
                    *least = shares[(start + member.rank) as usize].min(*least);
                }
            }
        }
        builder.record(first.flipped(), Whose::Own, least, shares);
    }
}

impl Builder<'_> {
    /// The mover's row after a move, if that is quiet where there is nothing to capture.
    fn after_quiet(self, row: Row, pit: usize) -> Option<Row> {
        let ply = self.play((row, pit), Row::EMPTY);
        is_quiet(ply).then_some(ply.board.own)
    }

    /// Raises the positions from `first` on to all but the `least` seeds, and copies their `shares`.
    #[inline(always)]
    fn record(self, first: Board, inner: Whose, least: &[u8], shares: &mut [u8]) {
        let (places, seeds) = (self.index.series(first, inner), first.total());
        self.shares.gather(places, shares);
        shares
            .iter_mut()
            .zip(least)
            .for_each(|(share, least)| *share = (seeds - least).max(*share));
        self.shares.scatter(places, shares.iter().copied());
    }
}
