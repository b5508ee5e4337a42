//! Trains a network by self-play: `train NETWORK ROUNDS FILE`. See `docs/development.md`.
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

use awale::network::kalah::KalahNetwork;
use awale::notation::variant;
use awale::runtime::{Counter, Limits, cores};
use awale::tablebase::Tablebase;
use learner::PlainLearner;
use oware_learner::OwareLearner;
use proof_walks::Walker;
use selfplay::{KALAH_LOOP, OWARE_LOOP, Player};

const USAGE: &str = "usage: train oware|kalah|proofs-standard|proofs-empty ROUNDS FILE";

/// Large, because a learner keeps all its weights on the stack.
const STACK_BYTES: usize = 256 << 20;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [network, rounds, path] = &arguments[..] else { return Err(USAGE.into()) };
    let rounds = rounds.parse()?;
    stacker::grow(STACK_BYTES, || match network.as_str() {
        "oware" => train_oware(rounds, path),
        "kalah" => train_kalah(rounds, path),
        "proofs-standard" => train_proofs("kalah", rounds, path),
        "proofs-empty" => train_proofs("kalah capture=empty", rounds, path),
        _ => Err(USAGE.into()),
    })
}

fn train_oware(rounds: usize, path: &str) -> Result<(), Box<dyn Error>> {
    let tablebase = &tablebase("oware", 22)?;
    Ok(OWARE_LOOP.run(rounds, path, OwareLearner::new, |network, random| {
        Player { gain: |board| network.evaluate(board).gain, tablebase, depth: 4, td_lambda: 0.85 }
            .play(random)
    })?)
}

fn train_kalah(rounds: usize, path: &str) -> Result<(), Box<dyn Error>> {
    let tablebase = &tablebase("kalah", 24)?;
    Ok(KALAH_LOOP.run::<1, _, _>(
        rounds,
        path,
        PlainLearner::new,
        |network: &KalahNetwork, random| {
            // Shallower than for Oware, because a turn of Kalah is often several moves.
            Player { gain: |board| network.evaluate(board), tablebase, depth: 2, td_lambda: 0.6 }
                .play(random)
        },
    )?)
}

fn train_proofs(rules: &str, rounds: usize, path: &str) -> Result<(), Box<dyn Error>> {
    let tablebase = &tablebase(rules, 26)?;
    Ok(proof_walks::TRAINING_LOOP.run(rounds, path, PlainLearner::new, |network, random| {
        Walker { network, tablebase }.walk(random)
    })?)
}

fn tablebase(rules: &str, seeds: usize) -> Result<Tablebase, Box<dyn Error>> {
    let tablebase = Tablebase::up_to(variant::read(rules, None)?, seeds)?;
    tablebase.grow_to(seeds, Limits::NONE.with_threads(cores()), &Counter::default())?;
    Ok(tablebase)
}
