//! The moves that store seeds. They lead to finished levels, so any order of positions will do.
//!
//! A *tile* is a range of mover rows against a range of opponent rows, with one SIMD lane for each
//! opponent. Its children lie close together whichever row is the outer one after the move, which
//! keeps the loads in the processor's cache.

use super::Builder;
use super::groups::{Group, is_quiet};
use crate::accelerated;
use crate::board::{Board, Row, Whose};
use crate::rules::swept;
use crate::tablebase::index::Series;

/// The most movers in a tile.
pub const MOVERS: usize = 1024;
/// The most opponents in a tile.
pub const LANES: usize = 128;
/// Children are prefetched this many moves ahead.
const PREFETCH_DISTANCE: usize = 32;
/// Each move prefetches for one lane in this many.
const PREFETCH_STRIDE: usize = 8;

type Vector = [u8; LANES];

/// Some rows of consecutive ranks, and their moves that store seeds.
pub struct Movers<'a> {
    rows: &'a [Row],
    groups: Vec<Group>,
}

impl<'a> Movers<'a> {
    pub(super) fn new(builder: Builder, rows: &'a [Row]) -> Self {
        let storing = |row, pit| Some(builder.play_sample(row, pit)).filter(|&ply| !is_quiet(ply));
        let mut groups = builder.groups(rows, |row, pit| Some(storing(row, pit)?.board.own));
        groups.iter_mut().for_each(|group| group.members.sort_by_key(|member| member.rank));
        Self { rows, groups }
    }
}

/// The share that a group's moves give against each opponent: `base` plus the child's share after a
/// replay, and otherwise `base` minus the child's share.
struct Results {
    children: Vec<Series>,
    base: Vector,
    /// All ones, or zero where the child is ignored because the move ends the game or is quiet.
    mask: Vector,
    is_replay: bool,
}

impl Builder<'_> {
    /// Gives each position the best share of its moves that store seeds, or 0. The `opponents` have
    /// consecutive ranks.
    pub(super) fn fill_tile(self, movers: &Movers, opponents: &[Row]) {
        let mut best = vec![[0; LANES]; movers.rows.len()];
        for group in &movers.groups {
            accelerated!(&mut best, &mut self.results(group, opponents), |best, results| self
                .update_best(best, group, results));
        }
        let first = Board { own: movers.rows[0], other: opponents[0] };
        let (by_mover, by_opponent) =
            (self.index.series(first, Whose::Own), self.index.series(first, Whose::Other));
        // The inner loop takes the smaller stride, so that the writes follow the order in memory.
        if by_opponent.stride < by_mover.stride {
            for (mover, best) in (0..).zip(&best) {
                let shares = best[..opponents.len()].iter().copied();
                self.shares.scatter(by_opponent.moved_to(by_mover.at(mover)), shares);
            }
        } else {
            for lane in 0..opponents.len() {
                let shares = best.iter().map(|best| best[lane]);
                self.shares.scatter(by_mover.moved_to(by_opponent.at(lane as isize)), shares);
            }
        }
    }

    fn results(self, group: &Group, opponents: &[Row]) -> Results {
        let mut children = vec![Series::default(); opponents.len()];
        let (mut base, mut mask, mut is_replay) = ([0; LANES], [0; LANES], false);
        for (lane, &other) in opponents.iter().enumerate() {
            let ply = self.play(group.first, other);
            is_replay = ply.replay;
            if self.kalah.is_over(ply.next()) {
                base[lane] = swept(ply.board).own.store();
            } else if !is_quiet(ply) {
                children[lane] =
                    self.index.series(ply.next(), Whose::Own.flipped_unless(is_replay));
                base[lane] = if is_replay { ply.board.own.store() } else { ply.board.total() };
                mask[lane] = u8::MAX;
            }
        }
        Results { children, base, mask, is_replay }
    }

    /// Updates each mover's `best` shares with the moves of one group.
    #[inline(always)]
    fn update_best(self, best: &mut [Vector], group: &Group, results: &Results) {
        let (Results { children, base, mask, is_replay }, mut shares) = (results, [0; LANES]);
        for (number, member) in group.members.iter().enumerate() {
            if let Some(later) = group.members.get(number + PREFETCH_DISTANCE) {
                for lanes in children.as_chunks::<PREFETCH_STRIDE>().0 {
                    self.shares.prefetch(lanes[number % PREFETCH_STRIDE].at(later.rank as isize));
                }
            }
            for (share, child) in shares.iter_mut().zip(children) {
                *share = self.shares.get(child.at(member.rank as isize));
            }
            for (lane, best) in best[member.mover as usize].iter_mut().enumerate() {
                let (base, share) = (base[lane], shares[lane] & mask[lane]);
                *best = (*best).max(if *is_replay { base + share } else { base - share });
            }
        }
    }
}
