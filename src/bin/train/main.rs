//! Makes a network's weights by self-play: `train NETWORK ROUNDS FILE`. See `docs/development.md`.
//!
//! Every random choice is seeded and every sum has a fixed order, so the file depends on neither the
//! threads nor the processor.

mod random;

mod learner;

mod course;

mod selfplay;
mod walks;

use std::error::Error;

use awale::notation::variant;
use awale::runtime::{Counter, Limits, cores};
use awale::tablebase::Tablebase;
use selfplay::Player;
use walks::Walker;

const USAGE: &str = "usage: train oware|kalah|proofs-standard|proofs-empty ROUNDS FILE";

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [network, rounds, path] = &arguments[..] else { return Err(USAGE.into()) };
    let rounds = rounds.parse()?;
    let values = |tablebase: &Tablebase, depth| {
        selfplay::COURSE
            .run(rounds, path, |network, random| Player { network, tablebase, depth }.play(random))
    };
    let proofs = |tablebase: &Tablebase| {
        walks::COURSE
            .run(rounds, path, |network, random| Walker { network, tablebase }.walk(random))
    };
    Ok(match network.as_str() {
        "oware" => values(&tablebase("oware", 22)?, 4),
        // A turn of Kalah is often several moves.
        "kalah" => values(&tablebase("kalah", 24)?, 2),
        "proofs-standard" => proofs(&tablebase("kalah", 26)?),
        "proofs-empty" => proofs(&tablebase("kalah capture=empty", 26)?),
        _ => return Err(USAGE.into()),
    }?)
}

fn tablebase(rules: &str, seeds: usize) -> Result<Tablebase, Box<dyn Error>> {
    let tablebase = Tablebase::up_to(variant::read(rules, None)?, seeds)?;
    tablebase.grow_to(seeds, Limits::NONE.with_threads(cores()), &Counter::default())?;
    Ok(tablebase)
}
