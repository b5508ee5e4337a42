//! The order in which a search takes the moves of a node.

use crate::board::{MAX_PITS, Pits};

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    /// The moves that often settle a node alone, from the pit nearest the store.
    Urgent,
    /// The others, best first. They are ranked only if this stage is reached.
    Ranked,
    /// The moves that were put off because another thread was in them, in the same order.
    PutOff,
}

/// The moves of one node that are still to be searched.
pub struct Queue {
    stage: Stage,
    urgent: Pits,
    rest: Pits,
    put_off: Pits,
    ranks: [i32; MAX_PITS],
    taken: u8,
}

impl Queue {
    /// A queue of `moves`. Those of them that are `urgent` come first.
    #[inline(always)]
    pub fn new(moves: Pits, urgent: Pits) -> Self {
        let (rest, put_off, ranks) = (moves.without(urgent), Pits::default(), [i32::MAX; MAX_PITS]);
        Self { stage: Stage::Urgent, urgent: moves.without(rest), rest, put_off, ranks, taken: 0 }
    }

    /// The next move. A higher `rank` comes sooner, and among equals the pit nearest the store.
    #[inline(always)]
    pub fn take(&mut self, mut rank: impl FnMut(usize) -> i32) -> Option<usize> {
        self.taken += 1;
        if self.stage == Stage::Urgent {
            if let Some(pit) = self.urgent.next_back() {
                return Some(pit);
            }
            if self.rest.has_several() {
                self.rest.for_each(|pit| self.ranks[pit] = rank(pit));
            }
            self.stage = Stage::Ranked;
        }
        if self.stage == Stage::Ranked && self.rest.is_empty() {
            (self.stage, self.rest) = (Stage::PutOff, self.put_off);
        }
        let best = self.rest.max_by_key(|&pit| self.ranks[pit])?;
        self.rest = self.rest.without(Pits::only(best));
        Some(best)
    }

    /// The number of the move just taken, counted from 1.
    #[inline(always)]
    pub fn taken(&self) -> u8 {
        self.taken
    }

    /// Leaves the move just taken for last, and tells whether it may wait. The first may not, since
    /// it often settles the node, and no move waits twice.
    #[inline(always)]
    pub fn put_off(&mut self, pit: usize) -> bool {
        let may_wait = self.taken > 1 && self.stage != Stage::PutOff;
        if may_wait {
            (self.put_off, self.taken) = (self.put_off.with(pit), self.taken - 1);
        }
        may_wait
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn takes_its_stages_in_order() {
        let mut queue = Queue::new(Pits::from_bits(0b11_1111), Pits::from_bits(0b00_1010));
        let mut searched = Vec::new();
        while let Some(pit) = queue.take(|pit| [5, 0, 9, 0, 5, -1][pit]) {
            if !([1, 2, 3].contains(&pit) && queue.put_off(pit)) {
                searched.push(pit);
            }
        }
        assert_eq!(searched, [3, 4, 0, 5, 1, 2]);
    }
}
