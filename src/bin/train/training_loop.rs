//! The training loop. Each round generates samples with the current weights, adds them to a replay
//! buffer, and trains on random minibatches from that buffer.

use std::collections::VecDeque;
use std::io;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use awale::network::Network;
use awale::runtime::{Limits, cores, run_on_threads};

use crate::learner::{Learner, Sample};
use crate::random::Random;

const BATCH_SIZE: usize = 1024;
/// The learning rate decays linearly from this to 0.
const INITIAL_LEARNING_RATE: f32 = 0.002;
const ROUNDS_PER_CHECKPOINT: usize = 50;

pub struct TrainingLoop {
    pub games_per_round: usize,
    /// The most samples in the replay buffer. The oldest are dropped first.
    pub replay_capacity: usize,
    /// How many times a sample is trained on, on average.
    pub reuse: usize,
}

impl TrainingLoop {
    /// Trains a new network on the samples of the games that it plays, and writes it to `path`.
    pub fn run<const WIDTH: usize, const ROWS: usize, const N: usize, const OUTPUTS: usize, S>(
        &self,
        rounds: usize,
        path: &str,
        play: impl Fn(&Network<WIDTH, ROWS>, &mut Random) -> Vec<S> + Sync,
    ) -> io::Result<()>
    where
        S: Sample<N, OUTPUTS>,
    {
        let mut random = Random::new(u64::MAX);
        let (mut learner, mut replay_buffer) = (Learner::new(&mut random), VecDeque::new());
        let (mut played, mut errors) = (0, Vec::new());
        for round in 1..=rounds {
            let network = learner.network();
            let samples = self.samples(round, |random| play(&network, random));
            played += samples.len();
            replay_buffer.extend(&samples);
            replay_buffer.drain(..replay_buffer.len().saturating_sub(self.replay_capacity));
            let learning_rate = INITIAL_LEARNING_RATE * (rounds + 1 - round) as f32 / rounds as f32;
            for _ in 0..self.reuse * samples.len() / BATCH_SIZE {
                let batch: Vec<S> = (0..BATCH_SIZE)
                    .map(|_| replay_buffer[random.below(replay_buffer.len())])
                    .collect();
                errors.push(learner.learn(&batch, learning_rate));
            }
            if round % ROUNDS_PER_CHECKPOINT == 0 || round == rounds {
                let weights = learner.network().0.into_iter().flatten();
                std::fs::write(path, weights.flat_map(i16::to_le_bytes).collect::<Vec<_>>())?;
                let means: [f32; OUTPUTS] = std::array::from_fn(|output| {
                    errors.iter().map(|errors| errors[output]).sum::<f32>() / errors.len() as f32
                });
                println!("round {round}: {played} samples, mean errors {means:.3?}");
                errors.clear();
            }
        }
        Ok(())
    }

    /// The samples of one round's games, in the order of the games.
    fn samples<S: Send + Sync>(
        &self,
        round: usize,
        play: impl Fn(&mut Random) -> Vec<S> + Sync,
    ) -> Vec<S> {
        let games: Vec<_> = (0..self.games_per_round).map(|_| OnceLock::new()).collect();
        let next = AtomicUsize::new(0);
        run_on_threads(Limits::NONE.with_threads(cores()), || {
            while let game = next.fetch_add(1, Relaxed)
                && game < games.len()
            {
                let mut random = Random::new((round * games.len() + game) as u64);
                games[game].get_or_init(|| play(&mut random));
            }
        });
        games.into_iter().filter_map(OnceLock::into_inner).flatten().collect()
    }
}
