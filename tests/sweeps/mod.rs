//! The plain way to build Oware's tablebase. It shares only the moves with the crate's builder.
//!
//! For each number of seeds, a lower and an upper bound are swept until neither moves. A cycle is
//! worth 0, so the value is the one nearest 0 between them.

use awale::board::{Board, Row};
use awale::rules::Rules;

pub struct Sweeps {
    rules: Rules,
    /// `ways[pits][seeds]` counts the ways to lay so many seeds in so many pits.
    ways: Vec<Vec<usize>>,
    /// What the mover gains, by the seeds in play and then by [`Self::number`].
    gains: Vec<Vec<i8>>,
}

impl Sweeps {
    pub fn build(rules: Rules, seeds: usize) -> Self {
        let mut ways = vec![vec![1; seeds + 1]; 2 * rules.pits() + 1];
        for pits in 2..ways.len() {
            for seeds in 1..=seeds {
                ways[pits][seeds] = ways[pits][seeds - 1] + ways[pits - 1][seeds];
            }
        }
        let mut sweeps = Self { rules, ways, gains: Vec::new() };
        (0..=seeds).for_each(|seeds| sweeps.add_level(seeds));
        sweeps
    }

    pub fn gain(&self, board: Board) -> i32 {
        self.gains[usize::from(board.in_play())][self.number(board)].into()
    }

    /// Every board with so many seeds in its pits.
    pub fn boards(&self, seeds: usize) -> Vec<Board> {
        let (pits, mut boards) = (self.rules.pits(), Vec::new());
        lay(&mut vec![0; 2 * pits], 0, seeds as u8, &mut |counts| {
            let (own, other) = counts.split_at(pits);
            boards.push(Board { own: Row::new(own, 0), other: Row::new(other, 0) });
        });
        boards
    }

    /// A board's place among its [`Self::boards`]: the number of those that come before it.
    fn number(&self, board: Board) -> usize {
        let (pits, mut left, mut number) = (self.rules.pits(), usize::from(board.in_play()), 0);
        for (row, pits_left) in [(board.own, 2 * pits), (board.other, pits)] {
            for pit in 0..pits {
                let (ways, count) = (&self.ways[pits_left - pit], usize::from(row.get(pit)));
                number += ways[left] - ways[left - count];
                left -= count;
            }
        }
        number
    }

    fn add_level(&mut self, seeds: usize) {
        let (boards, most) = (self.boards(seeds), seeds as i8);
        let (mut bounds, mut has_moved) = (vec![(-most, most); boards.len()], true);
        while std::mem::take(&mut has_moved) {
            for (number, &board) in boards.iter().enumerate() {
                if bounds[number].0 < bounds[number].1 {
                    let new = self.bounds(board, &bounds);
                    has_moved |= std::mem::replace(&mut bounds[number], new) != new;
                }
            }
        }
        self.gains.push(bounds.into_iter().map(|(lower, upper)| 0.clamp(lower, upper)).collect());
    }

    /// A board's bounds by its moves, given the `bounds` of its level.
    fn bounds(&self, board: Board, bounds: &[(i8, i8)]) -> (i8, i8) {
        let after = |pit| {
            let next = self.rules.play(board, pit).next();
            if next.lead() == 0 {
                let (lower, upper) = bounds[self.number(next)];
                return (-upper, -lower);
            }
            let gain = -(next.lead() + self.gain(next)) as i8;
            (gain, gain)
        };
        let best = self.rules.legal(board).map(after).reduce(|a, b| (a.0.max(b.0), a.1.max(b.1)));
        let left = || self.rules.swept(board).lead() as i8;
        best.unwrap_or_else(|| (left(), left()))
    }
}

/// Tells `found` of each way to lay `seeds` in the counts from `at` on.
fn lay(counts: &mut [u8], at: usize, seeds: u8, found: &mut impl FnMut(&[u8])) {
    if at + 1 == counts.len() {
        counts[at] = seeds;
        return found(counts);
    }
    for count in 0..=seeds {
        counts[at] = count;
        lay(counts, at + 1, seeds - count, found);
    }
}
