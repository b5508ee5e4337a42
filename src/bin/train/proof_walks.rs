//! Samples for a cost network, from random walks down the proof trees that it predicts.
//!
//! Nothing is solved. The target for a null-window test is bootstrapped from the network's own
//! predictions for the children, and from the tablebase. The move ordering here is separate from
//! the solver's, so that tuning the solver does not change the weights that the trainer makes.

use awale::game::{Position, Side};
use awale::network::cost::{CostNetwork, Features, INPUTS};
use awale::network::{Inputs, PITS, UNIT};
use awale::rules::Rules;
use awale::tablebase::Tablebase;
use libm::{exp2f, log2f};

use crate::learner::Sample;
use crate::random::Random;
use crate::training_loop::TrainingLoop;
use crate::weights::Target;

pub const TRAINING_LOOP: TrainingLoop = TrainingLoop {
    games_per_round: 1024,
    replay_capacity: 1_000_000,
    reuse: 2,
    batch_size: 1024,
    initial_learning_rate: 0.002,
};

/// Each walk pretends that the tablebase holds a random number of seeds, from this to the real one.
const MIN_TABLEBASE_SEEDS: usize = 12;
const RANDOM_MOVE_PERCENT: usize = 15;
/// For the child that the walk took, the weight of its target against the network's prediction.
const TD_LAMBDA: f32 = 0.6;
/// In move ordering, twice the probability of success is worth this many doublings of cost.
const LOG_PROBABILITY_WEIGHT: f32 = 4.0;
/// The loss for the cost is Huber's: its gradient stops growing at this error in log2 nodes.
const HUBER_DELTA: f32 = 2.0;
/// The weight of the probability's loss, relative to that of the cost.
const PROBABILITY_LOSS_WEIGHT: f32 = 6.0;

/// A prediction or a target for a test, in floating point.
#[derive(Clone, Copy)]
struct Estimate {
    /// Log2 of the nodes that the test takes.
    cost: f32,
    /// The probability that the mover reaches the threshold.
    probability: f32,
}

impl Estimate {
    /// A child's estimate from its parent's side. Unless the move is a replay, the parent succeeds
    /// when the child fails.
    fn for_parent(self, is_replay: bool) -> Self {
        if is_replay { self } else { Self { probability: 1.0 - self.probability, ..self } }
    }
}

#[derive(Clone, Copy)]
pub struct CostSample {
    test: Features,
    target: Estimate,
}

impl Sample<INPUTS> for CostSample {
    fn inputs(&self) -> Inputs<INPUTS> {
        self.test.inputs()
    }
}

impl Target<2> for CostSample {
    fn errors(&self, [cost, odds]: [f32; 2]) -> [f32; 2] {
        [cost - self.target.cost, sigmoid(odds) - self.target.probability]
    }

    fn loss_gradients([cost, probability]: [f32; 2]) -> [f32; 2] {
        [cost.clamp(-HUBER_DELTA, HUBER_DELTA), PROBABILITY_LOSS_WEIGHT * probability]
    }
}

/// The position after a move, if neither the rules nor the tablebase decide its test.
#[derive(Clone, Copy)]
struct Child {
    position: Position,
    test: Features,
    is_replay: bool,
    /// From the parent's side.
    estimate: Estimate,
}

impl Child {
    /// The ordering key: the child with the lowest is searched first.
    fn ordering_cost(&self) -> f32 {
        self.estimate.cost - LOG_PROBABILITY_WEIGHT * log2f(self.estimate.probability.max(1e-9))
    }
}

/// One test on a walk.
struct Visit {
    test: Features,
    /// The undecided children, the one that the walk took first. `None` if a move succeeds at once.
    children: Option<Vec<Child>>,
}

pub struct Walker<'a> {
    pub network: &'a CostNetwork,
    pub tablebase: &'a Tablebase,
}

impl Walker<'_> {
    pub fn walk(&self, random: &mut Random) -> Vec<CostSample> {
        let mut fewer = || random.below(self.tablebase.seeds() + 1 - MIN_TABLEBASE_SEEDS);
        let tablebase_seeds = (self.tablebase.seeds() - fewer().min(fewer())) as i32;
        let mut position = start(self.tablebase.rules(), random);
        if i32::from(position.board().in_play()) <= tablebase_seeds {
            return Vec::new();
        }
        let (mut test, mut visits) =
            (self.test_near_share(position, tablebase_seeds, random), Vec::new());
        loop {
            let mut children = self.children(position, test);
            let next = children.as_mut().filter(|open| !open.is_empty()).map(|open| {
                let chosen = choose(open, random);
                open.swap(0, chosen);
                open[0]
            });
            visits.push(Visit { test, children });
            let Some(next) = next else { return samples(visits) };
            (position, test) = (next.position, next.test);
        }
    }

    /// A test whose threshold is close to the predicted share, as the solver's tests are.
    fn test_near_share(
        &self,
        position: Position,
        tablebase_seeds: i32,
        random: &mut Random,
    ) -> Features {
        let (board, seeds) = (position.board(), i32::from(position.board().in_play()));
        let thresholds: Vec<_> = (1..=seeds).collect();
        let predicted_share = thresholds.partition_point(|&threshold| {
            self.estimate(Features { board, threshold, tablebase_seeds }).probability > 0.5
        });
        let spread = if random.chance(25) { 4 } else { 1 };
        let threshold =
            predicted_share as i32 + 1 - spread + random.below(2 * spread as usize) as i32;
        Features { board, threshold: threshold.clamp(1, seeds), tablebase_seeds }
    }

    /// The undecided children, or `None` if a move reaches the threshold at once.
    fn children(&self, position: Position, test: Features) -> Option<Vec<Child>> {
        let (mut children, tablebase_seeds) = (Vec::with_capacity(PITS), test.tablebase_seeds);
        // The value at which the mover's share is exactly the threshold.
        let value = test.board.lead() + 2 * test.threshold - i32::from(test.board.in_play());
        for pit in position.legal() {
            let position_after = position.advance_unchecked(pit).position;
            let (board, is_replay) =
                (position_after.board(), position_after.turn() == position.turn());
            let (seeds, value) =
                (board.in_play().into(), if is_replay { value } else { 2 - value });
            let threshold = (value - board.lead() + seeds) / 2;
            if threshold < 1 || threshold > seeds || seeds <= tablebase_seeds {
                let succeeds = if seeds <= tablebase_seeds {
                    self.tablebase.value(board) >= value
                } else {
                    threshold < 1
                };
                if succeeds == is_replay {
                    return None;
                }
            } else {
                let test = Features { board, threshold, tablebase_seeds };
                let estimate = self.estimate(test).for_parent(is_replay);
                children.push(Child { position: position_after, test, is_replay, estimate });
            }
        }
        Some(children)
    }

    fn estimate(&self, test: Features) -> Estimate {
        let prediction = self.network.predict(test);
        let [cost, odds] =
            [prediction.cost, prediction.odds].map(|output| output as f32 / UNIT as f32);
        Estimate { cost: cost.max(0.0), probability: sigmoid(odds) }
    }
}

/// The probability for these log2 `odds`.
fn sigmoid(odds: f32) -> f32 {
    1.0 / (1.0 + exp2f(-odds))
}

fn first_in_order(children: &[Child]) -> Option<usize> {
    let costs = children.iter().map(Child::ordering_cost).enumerate();
    costs.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(at, _)| at)
}

/// Picks a child roughly as the solver would spend its time: the first in order if that succeeds,
/// and otherwise any child, in proportion to its nodes.
fn choose(children: &[Child], random: &mut Random) -> usize {
    let first = first_in_order(children).unwrap_or(0);
    if random.chance(RANDOM_MOVE_PERCENT) {
        return random.below(children.len());
    } else if random.fraction() < children[first].estimate.probability {
        return first;
    }
    let nodes = |child: &Child| exp2f(child.estimate.cost);
    let mut left = random.fraction() * children.iter().map(nodes).sum::<f32>();
    let is_reached = |child| {
        left -= nodes(child);
        left < 0.0
    };
    children.iter().position(is_reached).unwrap_or(first)
}

/// A test's target. The test costs the nodes of its first child if that succeeds, and otherwise
/// those of all its children.
fn backed_up(children: &[Child]) -> Estimate {
    let Some(first) = first_in_order(children) else {
        return Estimate { cost: 0.0, probability: 0.0 };
    };
    let (first, estimates) =
        (children[first].estimate, children.iter().map(|child| child.estimate));
    let all: f32 = estimates.clone().map(|estimate| exp2f(estimate.cost)).sum();
    Estimate {
        cost: first.probability * log2f(1.0 + exp2f(first.cost))
            + (1.0 - first.probability) * log2f(1.0 + all),
        probability: estimates.map(|estimate| estimate.probability).fold(0.0, f32::max),
    }
}

/// The samples of a walk, from its last test back to its first.
fn samples(visits: Vec<Visit>) -> Vec<CostSample> {
    let mut next_target: Option<Estimate> = None;
    let sample = |Visit { test, mut children }| {
        if let Some((next_target, [taken, ..])) = next_target.zip(children.as_deref_mut()) {
            let (next_target, estimate) =
                (next_target.for_parent(taken.is_replay), &mut taken.estimate);
            estimate.cost += TD_LAMBDA * (next_target.cost - estimate.cost);
            estimate.probability += TD_LAMBDA * (next_target.probability - estimate.probability);
        }
        let target =
            children.map_or(Estimate { cost: 0.0, probability: 1.0 }, |open| backed_up(&open));
        next_target = Some(target);
        CostSample { test, target }
    };
    visits.into_iter().rev().map(sample).collect()
}

/// A start of 3 to 6 seeds a pit, but no more than the `rules` have, after a few random moves.
fn start(rules: Rules, random: &mut Random) -> Position {
    let mut row =
        [rules.seeds().min([3, 4, 4, 4, 5, 5, 5, 6, 6, 6][random.below(10)]).into(); PITS + 1];
    row[PITS] = 0;
    let mut position = Position::new(rules, &row, &row, Side::South).expect("72 seeds fit a board");
    for _ in 0..random.below(8) {
        if let Some(pit) = position.legal().nth(random.below(PITS)) {
            position = position.advance_unchecked(pit).position;
        }
    }
    position
}
