//! Ranking: a dense numbering of rows, for the tablebase's index and the solver's keys.
//!
//! A row's running sums never decrease, so they form a multiset, which the combinatorial number
//! system ranks. Rows with fewer seeds come first, and a seed nearer the store lowers the rank.

use crate::board::{MAX_PITS, Row};

/// The numbering for one size of board.
pub struct Ranks {
    pits: usize,
    /// `terms[pit][sum]` is C(sum + pit, pit + 1), and zero for a pit that the board lacks.
    terms: Box<[[u64; 256]; MAX_PITS]>,
}

impl Ranks {
    pub fn new(pits: usize) -> Self {
        let mut terms = Box::new([[0; 256]; MAX_PITS]);
        for pit in 0..pits {
            for sum in 1..256 {
                terms[pit][sum] =
                    terms[pit][sum - 1] + if pit == 0 { 1 } else { terms[pit - 1][sum] };
            }
        }
        Self { pits, terms }
    }

    /// The rank of a row's pits.
    #[inline(always)]
    pub fn of(&self, row: Row) -> u64 {
        let sums = row.running_sums();
        let term = |pit: usize| self.terms[pit][usize::from(sums.get(pit))];
        // Few boards have a seventh pit, and a branch costs less than looking up its term.
        let last = if self.pits == MAX_PITS { term(MAX_PITS - 1) } else { 0 };
        (0..MAX_PITS - 1).map(term).sum::<u64>() + last
    }

    /// The lowest rank of a row with `seeds`, which is also the number of rows with fewer.
    pub fn first(&self, seeds: usize) -> u64 {
        self.terms[self.pits - 1][seeds]
    }

    /// The number of rows with exactly `seeds`.
    pub fn count(&self, seeds: usize) -> u64 {
        self.first(seeds + 1) - self.first(seeds)
    }

    /// The rows with exactly `seeds`, in order of rank.
    pub fn rows(&self, seeds: usize) -> Vec<Row> {
        fn fill(rows: &mut Vec<Row>, row: Row, pit: usize, seeds: u8) {
            match pit {
                0 => rows.push(row.plus(0, seeds)),
                _ => (0..=seeds)
                    .for_each(|left| fill(rows, row.plus(pit, seeds - left), pit - 1, left)),
            }
        }
        let mut rows = Vec::with_capacity(self.count(seeds) as usize);
        fill(&mut rows, Row::EMPTY, self.pits - 1, seeds as u8);
        rows
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_count_the_rows_without_gaps() {
        for pits in 1..=MAX_PITS {
            let ranks = Ranks::new(pits);
            let rows = (0..12).flat_map(|seeds| ranks.rows(seeds));
            assert!(rows.map(|row| ranks.of(row)).eq(0..ranks.first(12)));
        }
    }
}
