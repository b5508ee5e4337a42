//! The moves that store nothing. Each keeps both rows' totals, and lowers the rank of the mover's.

use std::collections::BTreeMap;

use super::Known;
use super::groups::{Group, is_quiet};
use crate::board::{Board, Row, Whose};

/// Finishes one block, whose positions hold the best shares of their other moves.
pub struct Quiet<'a> {
    known: Known<'a>,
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
    pub(super) fn new(known: Known<'a>, inner: &'a [Row]) -> Self {
        let groups = known.groups(inner, |row, pit| known.after_quiet(row, pit));
        let (least, shares) = (vec![0; inner.len()], vec![0; inner.len()]);
        Self { known, inner, groups, captures: BTreeMap::new(), least, shares }
    }

    /// Finishes the positions of `outer`, once those of every lower rank are finished.
    pub fn fill(&mut self, outer: Row) {
        let Self { known, inner, groups, captures, least, shares } = self;
        let (known, least, shares) = (*known, &mut least[..], &mut shares[..]);
        let first = Board { own: outer, other: inner[0] };
        let seeds = first.total();

        least.fill(seeds);
        for pit in outer.occupied() {
            let Some(left) = known.after_quiet(outer, pit) else { continue };
            let children = known.index.series(Board { own: inner[0], other: left }, Whose::Own);
            let captures =
                captures.entry(known.probe(outer, pit).board.other).or_insert_with(|| {
                    let mask =
                        |&row| if is_quiet(known.play((outer, pit), row)) { 0 } else { u8::MAX };
                    inner.iter().map(mask).collect()
                });
            known.shares.gather(children, shares);
            for ((least, share), capture) in least.iter_mut().zip(&*shares).zip(&*captures) {
                *least = (share | capture).min(*least);
            }
        }
        known.record(first, Whose::Other, least, shares);

        // An inner row's quiet move leads to one of the shares just recorded.
        least.fill(seeds);
        for Group { first, links } in groups {
            let ply = known.play(*first, outer);
            if is_quiet(ply) {
                let ranks = &known.index.ranks;
                let start = (ranks.of(ply.board.own) - ranks.of(inner[0])) as i32;
                for link in links {
                    let least = &mut least[link.mover as usize];
                    *least = shares[(start + link.rank) as usize].min(*least);
                }
            }
        }
        known.record(first.flipped(), Whose::Own, least, shares);
    }
}

impl Known<'_> {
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
