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

use awale::endgames::Endgames;
use awale::notation::variant;
use awale::runtime::{Limits, Stop, Tally, cores};
use selfplay::Player;
use walks::Walker;

const USAGE: &str = "usage: train oware|kalah|proofs-standard|proofs-empty ROUNDS FILE";

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [network, rounds, path] = &arguments[..] else { return Err(USAGE.into()) };
    let rounds = rounds.parse()?;
    let values = |endgames: &Endgames, depth| {
        selfplay::COURSE
            .run(rounds, path, |network, random| Player { network, endgames, depth }.play(random))
    };
    let proofs = |endgames: &Endgames| {
        walks::COURSE.run(rounds, path, |network, random| Walker { network, endgames }.walk(random))
    };
    Ok(match network.as_str() {
        "oware" => values(&endgames("oware", 22)?, 4),
        // A turn of Kalah is often several moves.
        "kalah" => values(&endgames("kalah", 24)?, 2),
        "proofs-standard" => proofs(&endgames("kalah", 26)?),
        "proofs-empty" => proofs(&endgames("kalah capture=empty", 26)?),
        _ => return Err(USAGE.into()),
    }?)
}

fn endgames(rules: &str, seeds: usize) -> Result<Endgames, Box<dyn Error>> {
    let (endgames, stop) = (Endgames::up_to(variant::read(rules, None)?, seeds)?, Stop::default());
    endgames.grow_to(
        seeds,
        Limits::until_stopped(&stop).with_threads(cores()),
        &Tally::default(),
    )?;
    Ok(endgames)
}
