//! Fills the endgame table. A block is every pair of an *outer* row and an *inner* one, which has
//! no more seeds, with either to move.
//!
//! A move that stores a seed leads to a level that is already built. Any other keeps both totals
//! and lowers the rank of the mover's row. So the outer rows are taken in order of rank, each first
//! as the mover against every inner row, and then as their opponent.
//!
//! Playing each move would take ten times as long as looking up its result. But a move does the
//! same to the opposite row as many others do, so the moves fall into a few groups, whose results
//! differ only in the rank of the inner row. One move of a group is played, and the rest follow.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::board::{Board, Ply, Row};
use crate::endgames::Endgames;
use crate::error::Result;
use crate::rules::kalah::Kalah;
use crate::runtime::fan_out;

/// A table with fewer positions is not worth a second thread.
const PARALLEL_SIZE: u64 = 100_000;

/// Adds the next level, which brings the table to `size`. Each block is filled by one thread.
pub fn grow(
    table: &mut Endgames,
    size: u64,
    threads: usize,
    check: impl Fn() -> Result<()> + Sync,
) -> Result<()> {
    let level = table.seeds() as usize + 1;
    let (next, blocks) = (AtomicUsize::new(0), level / 2);
    fan_out(if size < PARALLEL_SIZE { 1 } else { threads.min(blocks) }, || {
        // The evenest split is the largest block. It goes first, so that the threads end together.
        while let few @ 1.. = blocks.saturating_sub(next.fetch_add(1, Relaxed)) {
            let (mut filler, finished) = (Filler::new(table, few), &table.finished[few]);
            for outer in table.ranks.rows(level - few).into_iter().skip(finished.load(Relaxed)) {
                if check().is_err() {
                    return;
                }
                filler.fill(outer);
                finished.fetch_add(1, Relaxed);
            }
        }
    });
    check().map(|()| table.extend())
}

/// An inner row's index, and its rank after a move less that of the first in its group.
type Link = (u32, i32);

/// Moves of inner rows that do the same to any outer row and keep the same number of seeds.
#[derive(Default)]
struct InnerMoves {
    /// Each is an inner row's index and a pit.
    moves: Vec<(usize, usize)>,
    /// Without and with a capture, which the outer row decides for all of them alike.
    links: [OnceCell<Vec<Link>>; 2],
}

struct Filler<'a> {
    table: &'a Endgames,
    inner: Vec<Row>,
    /// A seed in every pit. What a move does to this row tells what it does to any.
    probe: Row,
    /// By what an outer move does to the probe: the inner rows, grouped by the seeds they keep.
    outer_moves: BTreeMap<u64, Vec<Vec<Link>>>,
    inner_moves: Vec<InnerMoves>,
    /// The best share so far for each inner row.
    best: Vec<u8>,
}

impl<'a> Filler<'a> {
    fn new(table: &'a Endgames, inner_seeds: usize) -> Self {
        let inner = table.ranks.rows(inner_seeds);
        let probe = (0..table.ranks.pits()).fold(Row(0), |row, pit| row.plus(pit, 1));
        let mut groups = BTreeMap::<_, InnerMoves>::new();
        for (index, &own) in inner.iter().enumerate() {
            for pit in own.occupied() {
                let Ply { board, replay, .. } = table.kalah.play(Board { own, other: probe }, pit);
                let kind = (board.other.0, board.own.in_play(), replay);
                groups.entry(kind).or_default().moves.push((index, pit));
            }
        }
        let (inner_moves, best) = (groups.into_values().collect(), vec![0; inner.len()]);
        Self { table, inner, probe, outer_moves: BTreeMap::new(), inner_moves, best }
    }

    /// Fills the positions of `outer`, once those of every lower rank are filled.
    fn fill(&mut self, outer: Row) {
        let Self { table, inner, probe, best, .. } = self;
        let play = |own, other, pit| table.kalah.play(Board { own, other }, pit);

        for pit in outer.occupied() {
            let groups = self.outer_moves.entry(play(outer, *probe, pit).board.other.0);
            let groups = groups.or_insert_with(|| {
                let mut by_seeds = BTreeMap::<_, Vec<_>>::new();
                for (index, &row) in inner.iter().enumerate() {
                    let after = play(outer, row, pit).board.other;
                    by_seeds.entry(after.in_play()).or_default().push((index, after));
                }
                by_seeds.values().map(|group| links(table, group)).collect()
            });
            for links in groups {
                improve(table, best, play(outer, inner[links[0].0 as usize], pit), true, links);
            }
        }
        flush(table, best, Board { own: outer, other: inner[0] }, false);

        for InnerMoves { moves, links: known } in &self.inner_moves {
            let play = |&(index, pit): &(usize, usize)| play(inner[index], outer, pit);
            let first = play(&moves[0]);
            let links = known[usize::from(first.captured > 0)].get_or_init(|| {
                links(table, &moves.iter().map(|m| (m.0, play(m).board.own)).collect::<Vec<_>>())
            });
            improve(table, best, first, false, links);
        }
        flush(table, best, Board { own: inner[0], other: outer }, true);
    }
}

/// The links of a group, from each inner row's index and what the move leaves of that row.
fn links(table: &Endgames, group: &[(usize, Row)]) -> Vec<Link> {
    let rank = |row| table.ranks.of(row) as i32;
    group.iter().map(|&(index, row)| (index as u32, rank(row) - rank(group[0].1))).collect()
}

/// Raises `best` by a group of moves, whose `first` has been played.
#[inline(always)]
fn improve(table: &Endgames, best: &mut [u8], first: Ply, outer_moved: bool, links: &[Link]) {
    let mut raise = |index: u32, share: u8| {
        let best = &mut best[index as usize];
        *best = share.max(*best);
    };
    if Kalah::is_over(first.board) {
        return links.iter().for_each(|link| raise(link.0, first.board.own.total()));
    }
    let child = first.board.flipped_unless(first.replay);
    let (at, stride) = table.locate(child, outer_moved != first.replay);
    let cells = table.cells();
    let share = |rank: i32| cells[at.wrapping_add_signed(rank as isize * stride)].load(Relaxed);
    let (gain, seeds) = (first.board.own.store(), first.board.total());
    if first.replay {
        links.iter().for_each(|&(index, rank)| raise(index, gain + share(rank)));
    } else {
        links.iter().for_each(|&(index, rank)| raise(index, seeds - share(rank)));
    }
}

/// Moves `best` into the table, starting at the position of the first inner row.
fn flush(table: &Endgames, best: &mut [u8], first: Board, inner_moves: bool) {
    let (at, stride) = table.locate(first, inner_moves);
    for (cell, share) in table.cells()[at..].iter().step_by(stride as usize).zip(best) {
        cell.store(std::mem::take(share), Relaxed);
    }
}
