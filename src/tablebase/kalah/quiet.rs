//! Quiet moves, which store no seed. Each keeps both rows' totals, and lowers the rank of the
//! mover's row.

use rustc_hash::FxHashMap;

use super::Builder;
use super::groups::{Group, Member, is_quiet};
use crate::board::{Board, Row, Whose};
use crate::rules::Ply;
use crate::rules::kalah::Sown;

/// Finishes one block. Each position must already hold the best share of its seed-storing moves.
pub struct QuietMoves<'a> {
    builder: Builder<'a>,
    inner: &'a [Row],
    /// The moves of the inner rows that are quiet unless they capture, in groups. Each is a pair of
    /// indices into `inner`: the row before the move, and after it.
    groups: Vec<(Sown, Vec<[u32; 2]>)>,
    /// For a move of an outer row, a mask over the inner rows: all ones where the move captures.
    /// The key is the move's [`Builder::landing`].
    captures: FxHashMap<Option<(Whose, usize)>, Vec<u8>>,
    /// For each inner row, the smallest share that a quiet move leaves to the opponent.
    min_left: Vec<u8>,
    /// For each inner row, the share that was last read or written.
    shares: Vec<u8>,
}

impl<'a> QuietMoves<'a> {
    pub(super) fn new(builder: Builder<'a>, inner: &'a [Row]) -> Self {
        let ranks = &builder.index.ranks;
        let indices = |Member { index, row }| [index, (ranks.of(row) - ranks.of(inner[0])) as u32];
        let groups = (builder.first_groups(inner).into_iter())
            .filter(|group| is_quiet(builder.against(group.first, Row::EMPTY)))
            .map(|Group { first, members }| (first, members.into_iter().map(indices).collect()))
            .collect();
        let (min_left, shares) = (vec![0; inner.len()], vec![0; inner.len()]);
        Self { builder, inner, groups, captures: FxHashMap::default(), min_left, shares }
    }

    /// Finishes the positions of `outer`. The outer rows of lower rank must be finished.
    pub fn fill(&mut self, outer: Row) {
        let Self { builder, inner, groups, captures, min_left, shares } = self;
        let (builder, min_left, shares) = (*builder, &mut min_left[..], &mut shares[..]);
        let first = Board { own: outer, other: inner[0] };
        let seeds = first.total();

        min_left.fill(seeds);
        for pit in outer.occupied() {
            let sown = builder.begin(outer, pit);
            if !is_quiet(builder.against(sown, Row::EMPTY)) {
                continue;
            }
            let child = Board { own: inner[0], other: sown.board.own };
            if builder.kalah.must_pass(child) {
                // The inner row is bare, so the same side moves again.
                let share = builder.shares.get(builder.index.of(child.flipped()));
                min_left[0] = min_left[0].min(seeds - share);
                continue;
            }
            let children = builder.index.series(child, Whose::Own);
            let captures = captures.entry(builder.landing(Whose::Own, sown)).or_insert_with(|| {
                let mask = |&row| if is_quiet(builder.against(sown, row)) { 0 } else { u8::MAX };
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
        for (_, moves) in groups.iter().filter(|(sown, _)| is_quiet(builder.against(*sown, outer)))
        {
            for &[before, after] in moves {
                min_left[before as usize] = shares[after as usize].min(min_left[before as usize]);
            }
        }
        builder.merge_shares(first.flipped(), Whose::Own, min_left, shares);
    }
}

impl Builder<'_> {
    /// Finishes a move that has stayed in the mover's row, with `other` as the facing row.
    #[inline(always)]
    fn against(self, sown: Sown, other: Row) -> Ply {
        self.kalah.finish(Sown { board: Board { other, ..sown.board }, ..sown })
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
