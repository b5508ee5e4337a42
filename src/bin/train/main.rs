//! Makes a network's weights by self-play: `train GAME ROUNDS FILE`. See `docs/development.md`.
//!
//! Each round plays games with the weights so far, and then learns from those and from recent ones.
//! Every random choice is seeded and every sum has a fixed order, so the file depends on neither the
//! threads nor the processor.

mod random;

mod learner;
mod selfplay;

use std::collections::VecDeque;
use std::error::Error;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use awale::endgames::Endgames;
use awale::notation::variant;
use awale::runtime::{Limits, Stop, Tally, cores, fan_out};
use learner::{Learner, Sample};
use random::Random;
use selfplay::Player;

const GAMES_PER_ROUND: usize = 256;
/// The samples that are kept to be learned again.
const REMEMBERED: usize = 2_000_000;
/// How often a sample is learned, on average.
const REUSE: usize = 4;
const BATCH: usize = 1024;
/// The learning rate falls from this to 0.
const FIRST_RATE: f32 = 0.002;
const ROUNDS_PER_CHECKPOINT: usize = 50;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [game, rounds, path] = &arguments[..] else {
        return Err("usage: train oware|kalah ROUNDS FILE".into());
    };
    // A turn of Kalah is often several moves.
    let (endgame_seeds, depth) = match game.as_str() {
        "oware" => (22, 4),
        "kalah" => (24, 2),
        _ => return Err(format!("the game must be oware or kalah, not {game:?}").into()),
    };
    let (rounds, stop): (usize, _) = (rounds.parse()?, Stop::default());
    let endgames = Endgames::up_to(variant::read(game, None)?, endgame_seeds)?;
    let limits = Limits::until_stopped(&stop).with_threads(cores());
    endgames.grow_to(endgame_seeds, limits, &Tally::default())?;

    let mut random = Random::new(u64::MAX);
    let (mut learner, mut memory) = (Learner::new(&mut random), VecDeque::new());
    let (mut played, mut errors) = (0, Vec::new());
    for round in 1..=rounds {
        let samples =
            play(&Player { network: &learner.network(), endgames: &endgames, depth }, round);
        played += samples.len();
        memory.extend(&samples);
        memory.drain(..memory.len().saturating_sub(REMEMBERED));
        let rate = FIRST_RATE * (rounds + 1 - round) as f32 / rounds as f32;
        for _ in 0..REUSE * samples.len() / BATCH {
            let batch: Vec<Sample> =
                (0..BATCH).map(|_| memory[random.below(memory.len())]).collect();
            errors.push(learner.learn(&batch, rate));
        }
        if round % ROUNDS_PER_CHECKPOINT == 0 || round == rounds {
            let weights = learner.network().0.into_iter().flatten();
            std::fs::write(path, weights.flat_map(i16::to_le_bytes).collect::<Vec<_>>())?;
            let error = errors.iter().sum::<f32>() / errors.len() as f32;
            println!("round {round}: {played} samples, mean error {error:.3} seeds");
            errors.clear();
        }
    }
    Ok(())
}

/// The samples of one round's games, in the order of the games.
fn play(player: &Player, round: usize) -> Vec<Sample> {
    let (games, next) = ([const { OnceLock::new() }; GAMES_PER_ROUND], AtomicUsize::new(0));
    fan_out(cores(), || {
        while let game @ ..GAMES_PER_ROUND = next.fetch_add(1, Relaxed) {
            let mut random = Random::new((round * GAMES_PER_ROUND + game) as u64);
            games[game].get_or_init(|| player.play(&mut random));
        }
    });
    games.into_iter().filter_map(OnceLock::into_inner).flatten().collect()
}
