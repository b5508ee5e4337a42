//! Proves who wins an ending of Oware after each root move, where the tablebase alone does not say.

use std::cmp::Reverse;

use super::Request;
use crate::alphabeta::Bounds;
use crate::error::Result;
use crate::runtime::Limits;
use crate::search::{RootBounds, RootMove};
use crate::tablebase::{Proofs, Prover, Tablebase};

/// A series of tests, each of whether a side wins, or draws at least, after one root move.
#[derive(Default)]
pub struct EndingTests {
    finished: usize,
    pub proofs: Proofs,
}

impl EndingTests {
    /// Runs the tests that are left, for a root in the tablebase. Those that can prove the root's
    /// own result come first.
    pub fn run(
        &mut self,
        tablebase: &Tablebase,
        &Request { position: root, ref history, .. }: &Request,
        root_moves: &[RootMove],
        bounds: &mut RootBounds,
        limits: Limits,
    ) -> Result<()> {
        let (mover, value) = (root.turn(), tablebase.value(root.board()));
        let is_wanted = |&pit: &usize| root_moves == [None] || root_moves.contains(&Some(pit));
        let mut pits = Vec::from_iter(root.legal().filter(is_wanted));
        pits.sort_by_key(|&pit| Reverse(tablebase.value_after(root, pit)));
        let targets = if value == 0 { [0, 1] } else { [1, 0] };
        let goals = targets.map(|target| [(mover, target), (mover.other(), target)]).concat();
        let tests = goals.iter().flat_map(|&goal| pits.iter().map(move |&pit| (goal, pit)));

        for (goal @ (side, target), pit) in tests.skip(self.finished) {
            let claim = Bounds::of_result(root, side, target);
            let is_open = |root_move| claim.within(bounds.get(root_move)) != bounds.get(root_move);
            // A search for the best move needs only what is likely to hold for the root itself.
            let is_likely = (if side == mover { value } else { -value }) >= target;
            let is_needed = root_moves != [None] || (is_likely && is_open(None));
            if is_needed
                && is_open(Some(pit))
                && Prover::new(tablebase, root, history, goal, &mut self.proofs, limits)
                    .succeeds_after(pit)?
            {
                bounds.narrow(Some(pit), claim);
            }
            self.finished += 1;
        }
        Ok(())
    }
}
