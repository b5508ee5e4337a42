//! The fast way to fill a block, for rules without relays.
//!
//! Playing each move would take ten times as long as looking up its result. But a move does the
//! same to the opposite row as many others do, so the moves fall into a few groups, whose results
//! differ only in the rank of the inner row. One move of a group is played, and the rest follow.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use super::Known;
use crate::board::{Board, Row, Whose};
use crate::endgames::Ranks;
use crate::rules::{Ply, swept};

/// One move of a group.
#[derive(Clone, Copy)]
struct Link {
    /// Which inner row it is played by or against.
    inner: u32,
    /// That row's rank after the move, less the rank after the group's first move.
    rank: i32,
}

/// The links of a group, from each inner row's number and what the move leaves of that row.
fn links(ranks: &Ranks, group: &[(usize, Row)]) -> Vec<Link> {
    let (rank, first) = (|row| ranks.of(row) as i32, group[0].1);
    let link = |&(inner, row)| Link { inner: inner as u32, rank: rank(row) - rank(first) };
    group.iter().map(link).collect()
}

/// Moves of inner rows that do the same to any outer row and keep the same number of seeds.
#[derive(Default)]
struct InnerMoves {
    /// Each is an inner row's number and a pit.
    moves: Vec<(usize, usize)>,
    /// Their links where the outer row lets them capture, which it decides for all of them alike.
    capturing: OnceCell<Vec<Link>>,
    /// Their links where it does not.
    quiet: OnceCell<Vec<Link>>,
}

impl Known<'_> {
    /// Raises each inner row's `best` share by a group of moves, whose `first` has been played.
    /// `inner` tells whether the inner row is the mover's own.
    #[inline(always)]
    fn raise(self, best: &mut [u8], first: Ply, inner: Whose, links: &[Link]) {
        let mut raise = |link: &Link, share: u8| {
            let best = &mut best[link.inner as usize];
            *best = share.max(*best);
        };
        if self.kalah.is_over(first.next()) {
            return links.iter().for_each(|link| raise(link, swept(first.board).own.store()));
        }
        let children = self.index.series(first.next(), inner.flipped_unless(first.replay));
        let share = |link: &Link| self.shares.get(children.at(link.rank as isize));
        let (gain, seeds) = (first.board.own.store(), first.board.total());
        if first.replay {
            links.iter().for_each(|link| raise(link, gain + share(link)));
        } else {
            links.iter().for_each(|link| raise(link, seeds - share(link)));
        }
    }

    /// Moves `best` into the endgames. `first` is the position of the first inner row.
    fn record(self, best: &mut [u8], first: Board, inner: Whose) {
        let positions = self.index.series(first, inner);
        for (rank, share) in (0..).zip(best) {
            self.shares.set(positions.at(rank), std::mem::take(share));
        }
    }
}

/// Fills one block.
pub struct Filler<'a> {
    known: Known<'a>,
    inner: Vec<Row>,
    /// A seed in every pit. What a move does to this row tells what it does to any.
    probe: Row,
    /// By what an outer move does to the probe: the inner rows, grouped by the seeds they keep.
    outer_moves: BTreeMap<Row, Vec<Vec<Link>>>,
    inner_moves: Vec<InnerMoves>,
    /// The best share so far for each inner row.
    best: Vec<u8>,
}

impl<'a> Filler<'a> {
    pub(super) fn new(known: Known<'a>, inner: Vec<Row>) -> Self {
        let (kalah, probe) = (known.kalah, Row::even(known.kalah.pits(), 1));
        let mut groups = BTreeMap::<_, InnerMoves>::new();
        for (number, &own) in inner.iter().enumerate() {
            for pit in own.occupied() {
                let Ply { board, replay, .. } = kalah.play(Board { own, other: probe }, pit);
                let kind = (board.other, board.own.in_play(), replay);
                groups.entry(kind).or_default().moves.push((number, pit));
            }
        }
        let (inner_moves, best) = (groups.into_values().collect(), vec![0; inner.len()]);
        Self { known, inner, probe, outer_moves: BTreeMap::new(), inner_moves, best }
    }

    /// Fills the positions of `outer`, once those of every lower rank are filled.
    pub fn fill(&mut self, outer: Row) {
        let Self { known, inner, probe, best, .. } = self;
        let (known, ranks) = (*known, &known.index.ranks);
        let play = |own, other, pit| known.kalah.play(Board { own, other }, pit);

        for pit in outer.occupied() {
            let groups = self.outer_moves.entry(play(outer, *probe, pit).board.other);
            let groups = groups.or_insert_with(|| {
                let mut by_seeds = BTreeMap::<_, Vec<_>>::new();
                for (number, &row) in inner.iter().enumerate() {
                    let after = play(outer, row, pit).board.other;
                    by_seeds.entry(after.in_play()).or_default().push((number, after));
                }
                by_seeds.values().map(|group| links(ranks, group)).collect()
            });
            for links in groups {
                let first = play(outer, inner[links[0].inner as usize], pit);
                known.raise(best, first, Whose::Other, links);
            }
        }
        known.record(best, Board { own: outer, other: inner[0] }, Whose::Other);

        for InnerMoves { moves, capturing, quiet } in &self.inner_moves {
            let play = |&(number, pit): &(usize, usize)| play(inner[number], outer, pit);
            let first = play(&moves[0]);
            let links = if first.captured > 0 { capturing } else { quiet }.get_or_init(|| {
                links(ranks, &moves.iter().map(|m| (m.0, play(m).board.own)).collect::<Vec<_>>())
            });
            known.raise(best, first, Whose::Own, links);
        }
        known.record(best, Board { own: inner[0], other: outer }, Whose::Own);
    }
}
