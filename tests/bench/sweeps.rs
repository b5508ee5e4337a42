//! Building Oware's tablebase beside the plain sweeps: cargo bench --no-default-features

#[path = "../sweeps/mod.rs"]
mod sweeps;

use std::time::Instant;

use awale::error::Result;
use awale::notation::variant;
use awale::runtime::{Counter, Limits, cores};
use awale::tablebase::Tablebase;
use sweeps::Sweeps;

const SEEDS: usize = 16;

fn main() -> Result<()> {
    let (rules, start) = (variant::read("Oware", None)?, Instant::now());
    let sweeps = Sweeps::build(rules, SEEDS);
    let plain = start.elapsed().as_secs_f64();
    println!("{SEEDS} seeds by sweeps, threads=1: {plain:.1} s");
    for threads in [1, cores()] {
        let (start, tablebase) = (Instant::now(), Tablebase::up_to(rules, SEEDS)?);
        let limits = Limits::NONE.with_threads(threads);
        tablebase.grow_to(SEEDS, limits, &Counter::default())?;
        let time = start.elapsed().as_secs_f64();
        println!("threads={threads}: {time:.1} s, {:.1}x (target: at least 5x)", plain / time);
        assert!(
            sweeps
                .boards(SEEDS)
                .into_iter()
                .all(|board| sweeps.gain(board) == tablebase.gain(board))
        );
    }
    Ok(())
}
