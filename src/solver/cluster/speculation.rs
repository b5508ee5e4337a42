//! Guesses the tests that MTD(f) and the line will ask for, so that they can run at the same time.

use super::tree::Tree;
use crate::alphabeta::Progress;
use crate::game::Position;
use crate::solver::NullWindowTest;
use crate::solver::mtdf::{self, Mtdf};

/// The assumed chance that a test of MTD(f) ends as the guess at the value predicts.
const GUESS_CHANCE: f64 = 0.8;
/// The cap on the chance that a test of the line ends as forecast.
const MAX_LINE_CHANCE: f64 = 0.9;
/// A test is left out if the chance that it is needed is below this.
const MIN_NEEDED: f64 = 0.05;

/// The undecided tests that will be asked if each ends as expected, with the chance that each is
/// needed. They are MTD(f)'s tests, or the line's once the value is proven.
pub fn likely_tests(root: Position, mut mtdf: Mtdf, tree: &mut Tree) -> Vec<(NullWindowTest, f64)> {
    let (mut speculation, unwatched) =
        (Speculation { tree, tests: Vec::new(), needed: 1.0 }, Progress::default());
    if mtdf.next_test(&unwatched).is_some() {
        while let Some(test) = mtdf.next_test(&unwatched) {
            let chance = if mtdf.expects_success(test) { GUESS_CHANCE } else { 1.0 - GUESS_CHANCE };
            let Some(bound) = speculation.bound(test, |_| chance) else { break };
            mtdf.narrow(test, bound);
        }
    } else {
        let _ = mtdf::line(root, mtdf.value(), &unwatched, |test| {
            speculation.bound(test, |tree| tree.chance(test)).ok_or(())
        });
    }
    speculation.tests
}

struct Speculation<'a> {
    tree: &'a mut Tree,
    tests: Vec<(NullWindowTest, f64)>,
    /// The chance that all of `tests` end as expected, and so that the next one is needed.
    needed: f64,
}

impl Speculation<'_> {
    /// A test's proven bound, or else the likelier one, given its `chance` of success. `None` if
    /// the test is too unlikely to be needed.
    fn bound(&mut self, test: NullWindowTest, chance: impl Fn(&Tree) -> f64) -> Option<i32> {
        if let Some(bound) = self.tree.bound(test) {
            return Some(bound);
        } else if self.needed < MIN_NEEDED {
            return None;
        }
        self.tests.push((test, self.needed));
        let chance = chance(self.tree);
        self.needed *= chance.max(1.0 - chance).min(MAX_LINE_CHANCE);
        Some(if chance < 0.5 { test.threshold - 1 } else { test.threshold })
    }
}
