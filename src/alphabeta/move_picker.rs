//! Staged move ordering.

use crate::board::{MAX_PITS, Pits};

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    /// The moves that often cause a cutoff, and so are tried before anything is scored: the hash
    /// move in the search, and the replays in the solver when no network orders its moves.
    Unscored,
    /// The other moves, by their ordering score.
    Scored,
    /// The moves that ABDADA deferred, also by their score.
    Deferred,
}

/// Hands out the moves of one node, the most promising first. Among equals, the pit nearest the
/// store comes first.
pub struct MovePicker {
    stage: Stage,
    unscored: Pits,
    scored: Pits,
    deferred: Pits,
    scores: [i32; MAX_PITS],
    move_count: u8,
}

impl MovePicker {
    /// A picker of `moves`. Those that are also in `first` come before the others.
    #[inline(always)]
    pub fn new(moves: Pits, first: Pits) -> Self {
        let scored = moves.without(first);
        Self {
            stage: Stage::Unscored,
            unscored: moves.without(scored),
            scored,
            deferred: Pits::default(),
            scores: [i32::MAX; MAX_PITS],
            move_count: 0,
        }
    }

    /// The next move. It calls `score` at most once for each move; a higher score comes sooner.
    #[inline(always)]
    pub fn next(&mut self, mut score: impl FnMut(usize) -> i32) -> Option<usize> {
        self.move_count += 1;
        if self.stage == Stage::Unscored {
            if let Some(pit) = self.unscored.next_back() {
                return Some(pit);
            }
            if self.scored.has_several() {
                self.scored.for_each(|pit| self.scores[pit] = score(pit));
            }
            self.stage = Stage::Scored;
        }
        if self.stage == Stage::Scored && self.scored.is_empty() {
            (self.stage, self.scored) = (Stage::Deferred, self.deferred);
        }
        let best = self.scored.max_by_key(|&pit| self.scores[pit])?;
        self.scored = self.scored.without(Pits::only(best));
        Some(best)
    }

    /// The number of the latest move, from 1. Deferred moves are counted when they come back.
    pub fn move_count(&self) -> u8 {
        self.move_count
    }

    /// Puts the latest move back, to come last, and returns whether it did. The first move is never
    /// deferred, since it often causes a cutoff, and no move is deferred twice.
    #[inline(always)]
    pub fn defer(&mut self, pit: usize) -> bool {
        let may_defer = self.move_count > 1 && self.stage != Stage::Deferred;
        if may_defer {
            self.deferred = self.deferred.with(pit);
            self.move_count -= 1;
        }
        may_defer
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn takes_its_stages_in_order() {
        let mut picker = MovePicker::new(Pits::from_bits(0b11_1111), Pits::from_bits(0b00_1010));
        let mut searched = Vec::new();
        while let Some(pit) = picker.next(|pit| [5, 0, 9, 0, 5, -1][pit]) {
            if !([1, 2, 3].contains(&pit) && picker.defer(pit)) {
                searched.push(pit);
            }
        }
        assert_eq!(searched, [3, 4, 0, 5, 1, 2]);
    }
}
