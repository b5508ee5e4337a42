//! Trains a network by self-play: `train NETWORK ROUNDS FILE`. See `docs/development.md`.
//!
//! [`selfplay`] makes the samples for a value network, and [`proof_walks`] those for a cost
//! network. The [`training_loop`] feeds either to the [`learner`].
//!
//! Every random choice is seeded and every sum has a fixed order, so the file depends on neither
//! the threads nor the processor.

mod random;

mod learner;

mod training_loop;

mod proof_walks;
mod selfplay;

use std::error::Error;

use awale::notation::variant;
use awale::runtime::{Counter, Limits, cores};
use awale::tablebase::Tablebase;
use proof_walks::Walker;
use selfplay::Player;

const USAGE: &str = "usage: train oware|kalah|proofs-standard|proofs-empty ROUNDS FILE";

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [network, rounds, path] = &arguments[..] else { return Err(USAGE.into()) };
    let rounds = rounds.parse()?;
    let train_value = |tablebase: &Tablebase, depth| {
        selfplay::TRAINING_LOOP
            .run(rounds, path, |network, random| Player { network, tablebase, depth }.play(random))
    };
    let train_cost = |tablebase: &Tablebase| {
        proof_walks::TRAINING_LOOP
            .run(rounds, path, |network, random| Walker { network, tablebase }.walk(random))
    };
    Ok(match network.as_str() {
        "oware" => train_value(&tablebase("oware", 22)?, 4),
        // A turn of Kalah is often several moves.
        "kalah" => train_value(&tablebase("kalah", 24)?, 2),
        "proofs-standard" => train_cost(&tablebase("kalah", 26)?),
        "proofs-empty" => train_cost(&tablebase("kalah capture=empty", 26)?),
        _ => return Err(USAGE.into()),
    }?)
}

fn tablebase(rules: &str, seeds: usize) -> Result<Tablebase, Box<dyn Error>> {
    let tablebase = Tablebase::up_to(variant::read(rules, None)?, seeds)?;
    tablebase.grow_to(seeds, Limits::NONE.with_threads(cores()), &Counter::default())?;
    Ok(tablebase)
}
