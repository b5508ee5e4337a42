//! Walks down the proof trees that a network expects, and what they teach.
//!
//! Nothing is solved: a claim's target comes from the network's own forecasts one move on, and from
//! the endgames. The order of moves is stated here again, so that tuning the solver does not change
//! the weights that the trainer makes.

use awale::game::{Position, Side};
use awale::network::cost::{CostNetwork, Features, INPUTS};
use awale::network::{Inputs, PITS, UNIT};
use awale::rules::Rules;
use awale::tablebase::Tablebase;
use libm::{exp2f, log2f};

use crate::course::Course;
use crate::learner::Sample;
use crate::random::Random;

pub const COURSE: Course = Course { games_per_round: 1024, remembered: 1_000_000, reuse: 2 };

/// Each walk pretends that the endgames hold fewer seeds than they do, down to this.
const MIN_KNOWN: usize = 12;
const RANDOM_MOVE_PERCENT: usize = 15;
/// How much of a forecast gives way to the target that the walk later found for it.
const LOOK_AHEAD: f32 = 0.6;
/// The doublings of cost that it is worth to double the chance that a move succeeds.
const CAUTION: f32 = 4.0;
/// An error of more doublings than this pulls no harder.
const CLIP: f32 = 2.0;
/// The pull of an error in the chance, beside that of one in the cost.
const CHANCE_WEIGHT: f32 = 6.0;

#[derive(Clone, Copy)]
struct Outlook {
    /// Log2 of the nodes that it takes to decide a claim.
    cost: f32,
    /// That it holds.
    chance: f32,
}

impl Outlook {
    /// The same for the parent of a position, whose claim is the opposite unless it `replays`.
    fn for_parent(self, replays: bool) -> Self {
        if replays { self } else { Self { chance: 1.0 - self.chance, ..self } }
    }
}

#[derive(Clone, Copy)]
pub struct Judged {
    claim: Features,
    target: Outlook,
}

impl Sample<INPUTS, 2> for Judged {
    #[inline(always)]
    fn inputs(&self) -> Inputs<INPUTS> {
        self.claim.inputs()
    }

    fn errors(&self, [cost, odds]: [f32; 2]) -> [f32; 2] {
        [cost - self.target.cost, chance(odds) - self.target.chance]
    }

    fn pulls([cost, chance]: [f32; 2]) -> [f32; 2] {
        [cost.clamp(-CLIP, CLIP), CHANCE_WEIGHT * chance]
    }
}

/// A move that neither the rules nor the endgames decide.
#[derive(Clone, Copy)]
struct Branch {
    position: Position,
    claim: Features,
    replays: bool,
    /// From the parent's side.
    outlook: Outlook,
}

impl Branch {
    /// The lowest is tried first.
    fn price(&self) -> f32 {
        self.outlook.cost - CAUTION * log2f(self.outlook.chance.max(1e-9))
    }
}

/// A claim of a walk.
struct Visit {
    claim: Features,
    /// `None` if a move meets the claim at once. The one that the walk took is the first.
    branches: Option<Vec<Branch>>,
}

pub struct Walker<'a> {
    pub network: &'a CostNetwork,
    pub tablebase: &'a Tablebase,
}

impl Walker<'_> {
    pub fn walk(&self, random: &mut Random) -> Vec<Judged> {
        let mut fewer = || random.below(self.tablebase.seeds() + 1 - MIN_KNOWN);
        let tablebase_seeds = (self.tablebase.seeds() - fewer().min(fewer())) as i32;
        let mut position = start(self.tablebase.rules(), random);
        if i32::from(position.board().in_play()) <= tablebase_seeds {
            return Vec::new();
        }
        let (mut claim, mut visits) =
            (self.close_claim(position, tablebase_seeds, random), Vec::new());
        loop {
            let mut branches = self.branches(position, claim);
            let next = branches.as_mut().filter(|open| !open.is_empty()).map(|open| {
                let chosen = choose(open, random);
                open.swap(0, chosen);
                open[0]
            });
            visits.push(Visit { claim, branches });
            let Some(next) = next else { return samples(visits) };
            (position, claim) = (next.position, next.claim);
        }
    }

    /// A claim near the largest that the network believes, as a solver's are.
    fn close_claim(
        &self,
        position: Position,
        tablebase_seeds: i32,
        random: &mut Random,
    ) -> Features {
        let (board, seeds) = (position.board(), i32::from(position.board().in_play()));
        let needs: Vec<_> = (1..=seeds).collect();
        let believed = needs.partition_point(|&threshold| {
            self.outlook(Features { board, threshold, tablebase_seeds }).chance > 0.5
        });
        let spread = if random.chance(25) { 4 } else { 1 };
        let threshold = believed as i32 + 1 - spread + random.below(2 * spread as usize) as i32;
        Features { board, threshold: threshold.clamp(1, seeds), tablebase_seeds }
    }

    fn branches(&self, position: Position, claim: Features) -> Option<Vec<Branch>> {
        let (mut branches, tablebase_seeds) = (Vec::with_capacity(PITS), claim.tablebase_seeds);
        // The margin at which the claim is just met.
        let margin = claim.board.lead() + 2 * claim.threshold - i32::from(claim.board.in_play());
        for pit in position.legal() {
            let position_after = position.advance_unchecked(pit).position;
            let (board, replays) =
                (position_after.board(), position_after.turn() == position.turn());
            let (seeds, margin) =
                (board.in_play().into(), if replays { margin } else { 2 - margin });
            let threshold = (margin - board.lead() + seeds) / 2;
            if threshold < 1 || threshold > seeds || seeds <= tablebase_seeds {
                let holds = if seeds <= tablebase_seeds {
                    self.tablebase.margin(board) >= margin
                } else {
                    threshold < 1
                };
                if holds == replays {
                    return None;
                }
            } else {
                let claim = Features { board, threshold, tablebase_seeds };
                let outlook = self.outlook(claim).for_parent(replays);
                branches.push(Branch { position: position_after, claim, replays, outlook });
            }
        }
        Some(branches)
    }

    fn outlook(&self, claim: Features) -> Outlook {
        let prediction = self.network.predict(claim);
        let [cost, odds] =
            [prediction.cost, prediction.odds].map(|guess| guess as f32 / UNIT as f32);
        Outlook { cost: cost.max(0.0), chance: chance(odds) }
    }
}

fn chance(odds: f32) -> f32 {
    1.0 / (1.0 + exp2f(-odds))
}

fn cheapest(branches: &[Branch]) -> Option<usize> {
    let prices = branches.iter().map(Branch::price).enumerate();
    prices.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(at, _)| at)
}

/// Where a solver would spend its time: in the first move if that succeeds, or else in the dearest.
fn choose(branches: &[Branch], random: &mut Random) -> usize {
    let first = cheapest(branches).unwrap_or(0);
    if random.chance(RANDOM_MOVE_PERCENT) {
        return random.below(branches.len());
    } else if random.fraction() < branches[first].outlook.chance {
        return first;
    }
    let nodes = |branch: &Branch| exp2f(branch.outlook.cost);
    let mut left = random.fraction() * branches.iter().map(nodes).sum::<f32>();
    let is_reached = |branch| {
        left -= nodes(branch);
        left < 0.0
    };
    branches.iter().position(is_reached).unwrap_or(first)
}

/// A claim costs its first move if that succeeds, and otherwise all its moves.
fn backed_up(branches: &[Branch]) -> Outlook {
    let Some(first) = cheapest(branches) else { return Outlook { cost: 0.0, chance: 0.0 } };
    let (first, outlooks) = (branches[first].outlook, branches.iter().map(|branch| branch.outlook));
    let all: f32 = outlooks.clone().map(|outlook| exp2f(outlook.cost)).sum();
    Outlook {
        cost: first.chance * log2f(1.0 + exp2f(first.cost))
            + (1.0 - first.chance) * log2f(1.0 + all),
        chance: outlooks.map(|outlook| outlook.chance).fold(0.0, f32::max),
    }
}

fn samples(visits: Vec<Visit>) -> Vec<Judged> {
    let mut later: Option<Outlook> = None;
    let sample = |Visit { claim, mut branches }| {
        if let Some((later, [taken, ..])) = later.zip(branches.as_deref_mut()) {
            let (later, outlook) = (later.for_parent(taken.replays), &mut taken.outlook);
            outlook.cost += LOOK_AHEAD * (later.cost - outlook.cost);
            outlook.chance += LOOK_AHEAD * (later.chance - outlook.chance);
        }
        let target = branches.map_or(Outlook { cost: 0.0, chance: 1.0 }, |open| backed_up(&open));
        later = Some(target);
        Judged { claim, target }
    };
    visits.into_iter().rev().map(sample).collect()
}

/// A start of 3 to 6 seeds a pit, after a few random moves.
fn start(rules: Rules, random: &mut Random) -> Position {
    let mut row = [[3, 4, 4, 4, 5, 5, 5, 6, 6, 6][random.below(10)]; PITS + 1];
    row[PITS] = 0;
    let mut position = Position::new(rules, &row, &row, Side::South).expect("72 seeds fit a board");
    for _ in 0..random.below(8) {
        if let Some(pit) = position.legal().nth(random.below(PITS)) {
            position = position.advance_unchecked(pit).position;
        }
    }
    position
}
