//! The moves that store seeds. They lead to finished levels, so any order of positions will do.
//!
//! A *tile* is a range of mover rows against a range of opponent rows, with one SIMD lane for each
//! opponent. Its children lie close together whichever row is the outer one after the move, which
//! keeps the loads in the processor's cache.
//!
//! Each group of moves makes a [`Rectangle`] with the opponents. A relay that crosses the board
//! splits it into smaller ones, by what the rows on that side do with the seeds.

use super::Builder;
use super::groups::{Group, Member, is_quiet};
use crate::accelerated;
use crate::board::{Board, Row, Whose};
use crate::rules::kalah::Sown;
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

/// Some movers against some opponents, whose moves have all gone alike so far.
#[derive(Clone, Copy)]
struct Rectangle<'a> {
    movers: &'a [Member],
    opponents: &'a [Member],
    /// The move of the first mover against the first opponent. The board of any other pair differs
    /// from this one as their rows do.
    first: Sown,
}

impl<'a> Rectangle<'a> {
    fn rows(self, side: Whose) -> &'a [Member] {
        if side == Whose::Own { self.movers } else { self.opponents }
    }

    /// Each row on one `side`, as the move has left it.
    #[inline(always)]
    fn sown_rows(self, side: Whose) -> impl Iterator<Item = Member> + 'a {
        let change = self.first.board.row(side).without(self.rows(side)[0].row);
        self.rows(side).iter().map(move |&member| Member { row: member.row.with(change), ..member })
    }

    /// The part in which the rows on one `side` are those of a group, as far as it has sown them.
    fn narrowed(self, side: Whose, group: &'a Group) -> Self {
        let (mut part, Sown { mut board, effect }) = (self, group.first);
        if side == Whose::Own {
            (part.movers, board.other) = (&group.members, board.other.with(self.first.board.other));
        } else {
            (part.opponents, board.own) = (&group.members, board.own.with(self.first.board.own));
        }
        Self { first: Sown { board, effect }, ..part }
    }
}

/// The share that a move gives against each opponent: `base` plus the child's share, in wrapping
/// arithmetic, with the child's bits inverted where `flip` has all ones.
struct Results {
    /// The first mover's row after the move.
    row: Row,
    /// The lanes in which the game goes on, and their children.
    children: Vec<(usize, Series)>,
    base: Vector,
    flip: Vector,
}

impl Builder<'_> {
    /// Gives each position the best share of its moves that store seeds, or 0. The `movers` and the
    /// `opponents` have consecutive ranks, and `groups` has the movers' moves.
    pub(super) fn fill_tile(self, movers: &[Row], groups: &[Group], opponents: &[Row]) {
        let mut best = vec![[0; LANES]; movers.len()];
        let lanes = Vec::from_iter((0..).zip(opponents).map(|(index, &row)| Member { index, row }));
        for Group { first, members } in groups {
            let board = first.board.with(Board { own: Row::EMPTY, other: opponents[0] });
            let first = Sown { board, ..*first };
            self.follow(
                Rectangle { movers: members, opponents: &lanes, first },
                Whose::Own,
                &mut best,
            );
        }
        let first = Board { own: movers[0], other: opponents[0] };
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

    /// Follows a rectangle's moves to their ends, once the rows on one `side` have been sown. If the
    /// last seed has crossed the board and may relay there, those rows split it into smaller ones.
    fn follow(self, rectangle: Rectangle, side: Whose, best: &mut [Vector]) {
        let effect = rectangle.first.effect;
        let crossing = effect.last_pit().filter(|&(row, _)| row != side);
        let Some((side, _)) = crossing.filter(|_| self.kalah.has_relays()) else {
            for mut results in self.results(rectangle) {
                accelerated!(&mut &mut *best, &mut results, |best, results| self.update_best(
                    best,
                    rectangle.movers,
                    results
                ));
            }
            return;
        };
        let moves = rectangle.sown_rows(side).map(|Member { index, row }| {
            let board = Board { own: row, other: Row::EMPTY }.flipped_unless(side == Whose::Own);
            (index, self.sow_within(side, Sown { board, effect }))
        });
        for group in self.groups(side, moves) {
            self.follow(rectangle.narrowed(side, &group), side, best);
        }
    }

    /// Finishes the first mover's move against each opponent. A capture takes the last seed from the
    /// mover's row, so there may be two sets of results.
    fn results(self, rectangle: Rectangle) -> Vec<Results> {
        let (Sown { board, effect }, mut all) = (rectangle.first, Vec::<Results>::new());
        for Member { index, row: other } in rectangle.sown_rows(Whose::Other) {
            let ply = self.kalah.finish(Sown { board: Board { other, ..board }, effect });
            if is_quiet(ply) {
                continue;
            }
            let (lane, row) = (index as usize, ply.board.own.pits());
            let at = all.iter().position(|results| results.row == row).unwrap_or_else(|| {
                let children = Vec::with_capacity(rectangle.opponents.len());
                all.push(Results { row, children, base: [0; LANES], flip: [0; LANES] });
                all.len() - 1
            });
            let Results { children, base, flip, .. } = &mut all[at];
            if self.kalah.is_over(ply.next()) {
                base[lane] = self.kalah.swept(ply.board).own.store();
                continue;
            }
            let varied = Whose::Own.flipped_unless(ply.replay);
            children.push((lane, self.index.series(ply.next(), varied)));
            (base[lane], flip[lane]) = if ply.replay {
                (ply.board.own.store(), 0)
            } else {
                (ply.board.total() + 1, u8::MAX)
            };
        }
        all
    }

    /// Updates the `best` shares of each of these `movers`.
    #[inline(always)]
    fn update_best(self, best: &mut [Vector], movers: &[Member], results: &Results) {
        let (Results { row, children, base, flip }, mut shares) = (results, [0; LANES]);
        // Each mover's rank after the move, relative to that of the first.
        let (change, first) = (row.without(movers[0].row), self.index.ranks.of(*row) as isize);
        let rank = |mover: &Member| self.index.ranks.of(mover.row.with(change)) as isize - first;
        let ranks = Vec::from_iter(movers.iter().map(rank));
        for (number, (mover, &rank)) in movers.iter().zip(&ranks).enumerate() {
            if let Some(&later) = ranks.get(number + PREFETCH_DISTANCE) {
                for lanes in children.as_chunks::<PREFETCH_STRIDE>().0 {
                    self.shares.prefetch(lanes[number % PREFETCH_STRIDE].1.at(later));
                }
            }
            for (lane, child) in children {
                shares[lane % LANES] = self.shares.get(child.at(rank));
            }
            for (lane, best) in best[mover.index as usize].iter_mut().enumerate() {
                *best = base[lane].wrapping_add(shares[lane] ^ flip[lane]).max(*best);
            }
        }
    }
}
