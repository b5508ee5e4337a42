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

/// The seconds that the plain sweeps take, and then the builder on one thread and on every core.
fn time_builds() -> Result<[f64; 3]> {
    let (rules, start) = (variant::read("Oware", None)?, Instant::now());
    let sweeps = Sweeps::build(rules, SEEDS);
    let plain = start.elapsed().as_secs_f64();
    let build = |threads| -> Result<f64> {
        let (start, tablebase) = (Instant::now(), Tablebase::up_to(rules, SEEDS)?);
        tablebase.grow_to(SEEDS, Limits::NONE.with_threads(threads), &Counter::default())?;
        let seconds = start.elapsed().as_secs_f64();
        let agrees = |board| sweeps.gain(board) == tablebase.gain(board);
        assert!(sweeps.boards(SEEDS).into_iter().all(agrees));
        Ok(seconds)
    };
    Ok([plain, build(1)?, build(cores())?])
}

fn main() -> Result<()> {
    let rounds = [time_builds()?, time_builds()?, time_builds()?];
    let [plain, one_thread, every_core] = [0, 1, 2].map(|build| {
        let mut times = rounds.map(|round| round[build]);
        times.sort_by(f64::total_cmp);
        times[1]
    });
    println!("{SEEDS} seeds by sweeps, threads=1: {plain:.1} s");
    for (threads, time) in [(1, one_thread), (cores(), every_core)] {
        println!("threads={threads}: {time:.1} s, {:.1}x (target: at least 5x)", plain / time);
    }
    Ok(())
}
