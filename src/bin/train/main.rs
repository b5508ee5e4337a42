//! Trains a network by self-play: `train value|cost RULES ROUNDS FILE`. See `docs/development.md`.
//!
//! [`selfplay`] makes the samples for a value network, and [`proof_walks`] those for a cost
//! network. The [`training_loop`] feeds either to a [`learner`].
//!
//! Every random choice is seeded and every sum has a fixed order, so the file depends on neither
//! the threads nor the processor.

mod random;

mod weights;

mod learner;

mod training_loop;

mod proof_walks;
mod selfplay;

mod oware_learner;

use std::error::Error;

use awale::network::PITS;
use awale::network::kalah::KalahNetwork;
use awale::notation::variant;
use awale::rules::{MoveGen, Rules};
use awale::runtime::{Counter, Limits, cores};
use awale::tablebase::Tablebase;
use learner::PlainLearner;
use oware_learner::OwareLearner;
use proof_walks::Walker;
use selfplay::{KALAH_LOOP, OWARE_LOOP, Player, has_relays};

const USAGE: &str = "usage: train value|cost RULES ROUNDS FILE, with 6 pits. Oware has no cost";

/// Large, because a learner keeps all its weights on the stack.
const STACK_BYTES: usize = 256 << 20;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

fn main() -> Outcome {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [kind, rules, rounds, path] = &arguments[..] else { return Err(USAGE.into()) };
    let (rules, rounds) = (variant::read(rules, None)?, rounds.parse()?);
    stacker::grow(STACK_BYTES, || match (kind.as_str(), rules.move_gen(), rules.pits()) {
        ("value", MoveGen::Oware(_), PITS) => train_oware(rules, rounds, path),
        ("value", MoveGen::Kalah(_), PITS) => train_kalah(rules, rounds, path),
        ("cost", MoveGen::Kalah(_), PITS) => train_cost(rules, rounds, path),
        _ => Err(USAGE.into()),
    })
}

fn train_oware(rules: Rules, rounds: usize, path: &str) -> Outcome {
    let tablebase = &tablebase(rules, 22)?;
    Ok(OWARE_LOOP.run(rounds, path, OwareLearner::new, |network, random| {
        Player { gain: |board| network.evaluate(board).gain, tablebase, depth: 4, td_lambda: 0.85 }
            .play(random)
    })?)
}

fn train_kalah(rules: Rules, rounds: usize, path: &str) -> Outcome {
    let tablebase = &tablebase(rules, 24)?;
    // Fewer turns than for Oware, because a turn of Kalah is often several moves.
    let depth = if has_relays(rules) { 4 } else { 2 };
    Ok(KALAH_LOOP.run::<1, _, _>(
        rounds,
        path,
        PlainLearner::new,
        |network: &KalahNetwork, random| {
            Player { gain: |board| network.evaluate(board), tablebase, depth, td_lambda: 0.6 }
                .play(random)
        },
    )?)
}

fn train_cost(rules: Rules, rounds: usize, path: &str) -> Outcome {
    let tablebase = &tablebase(rules, 26)?;
    Ok(proof_walks::TRAINING_LOOP.run(rounds, path, PlainLearner::new, |network, random| {
        Walker { network, tablebase }.walk(random)
    })?)
}

fn tablebase(rules: Rules, seeds: usize) -> Outcome<Tablebase> {
    let tablebase = Tablebase::up_to(rules, seeds)?;
    tablebase.grow_to(seeds, Limits::NONE.with_threads(cores()), &Counter::default())?;
    Ok(tablebase)
}
