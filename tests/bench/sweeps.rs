//! Building Oware's endgames beside the plain sweeps: cargo bench --no-default-features

#[path = "../sweeps/mod.rs"]
mod sweeps;

use std::time::Instant;

use awale::endgames::Endgames;
use awale::error::Result;
use awale::notation::variant;
use awale::runtime::{Limits, Stop, Tally, cores};
use sweeps::Sweeps;

const SEEDS: usize = 16;

fn main() -> Result<()> {
    let (rules, stop, start) = (variant::read("Oware", None)?, Stop::default(), Instant::now());
    let sweeps = Sweeps::build(rules, SEEDS);
    let plain = start.elapsed().as_secs_f64();
    println!("{SEEDS} seeds by sweeps, threads=1: {plain:.1} s");
    for threads in [1, cores()] {
        let (start, endgames) = (Instant::now(), Endgames::up_to(rules, SEEDS)?);
        let limits = Limits::until_stopped(&stop).with_threads(threads);
        endgames.grow_to(SEEDS, limits, &Tally::default())?;
        let time = start.elapsed().as_secs_f64();
        println!("threads={threads}: {time:.1} s, {:.1}x (target: at least 5x)", plain / time);
        assert!(
            sweeps
                .boards(SEEDS)
                .into_iter()
                .all(|board| sweeps.gain(board) == endgames.gain(board))
        );
    }
    Ok(())
}
