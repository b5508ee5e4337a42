//! The training loop. Each round generates samples with the current weights, adds them to a replay
//! buffer, and trains on random minibatches from that buffer.

use std::collections::VecDeque;
use std::io;
use std::sync::OnceLock;

use awale::accelerated;
use awale::runtime::{Limits, cores, parallel_for};

use crate::learner::Learner;
use crate::random::Random;
use crate::weights::add_scaled;

const ROUNDS_PER_CHECKPOINT: usize = 50;

pub struct TrainingLoop {
    pub games_per_round: usize,
    /// The most samples in the replay buffer. The oldest are dropped first.
    pub replay_capacity: usize,
    /// How many times a sample is trained on, on average.
    pub reuse: usize,
    pub batch_size: usize,
    /// The learning rate decays linearly from this to 0.
    pub initial_learning_rate: f32,
}

impl TrainingLoop {
    /// Trains a new network on the samples of the games that it plays, and writes it to `path`.
    pub fn run<const OUTPUTS: usize, S: Copy + Send + Sync, L: Learner<S, OUTPUTS>>(
        &self,
        rounds: usize,
        path: &str,
        new_learner: impl FnOnce(&mut Random) -> L,
        play: impl Fn(&L::Network, &mut Random) -> Vec<S> + Sync,
    ) -> io::Result<()> {
        let mut random = Random::new(u64::MAX);
        let (mut learner, mut replay_buffer) = (new_learner(&mut random), VecDeque::new());
        let (mut played, mut errors) = (0, Vec::new());
        for round in 1..=rounds {
            let network = learner.network();
            let samples = self.samples(round, |random| play(&network, random));
            played += samples.len();
            replay_buffer.extend(&samples);
            replay_buffer.drain(..replay_buffer.len().saturating_sub(self.replay_capacity));
            let learning_rate =
                self.initial_learning_rate * (rounds + 1 - round) as f32 / rounds as f32;
            for _ in 0..self.reuse * samples.len() / self.batch_size {
                let batch: Vec<S> = (0..self.batch_size)
                    .map(|_| replay_buffer[random.below(replay_buffer.len())])
                    .collect();
                errors.push(learn(&mut learner, &batch, learning_rate));
            }
            if round % ROUNDS_PER_CHECKPOINT == 0 || round == rounds {
                std::fs::write(path, learner.file())?;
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
        parallel_for(games.len() as u64, Limits::NONE.with_threads(cores()), |game| {
            let mut random = Random::new((round * games.len()) as u64 + game);
            games[game as usize].get_or_init(|| play(&mut random));
            Ok(())
        })
        .expect("no limit can stop the games");
        games.into_iter().filter_map(OnceLock::into_inner).flatten().collect()
    }
}

/// Trains on one minibatch, and returns each output's mean absolute error before the update.
fn learn<const OUTPUTS: usize, S>(
    learner: &mut impl Learner<S, OUTPUTS>,
    mut batch: &[S],
    learning_rate: f32,
) -> [f32; OUTPUTS] {
    accelerated!(learner, &mut batch, |learner, batch| {
        let mut sums = [0.0; OUTPUTS];
        for sample in *batch {
            add_scaled(&mut sums, &learner.add_gradient(sample).map(f32::abs), 1.0);
        }
        learner.step(learning_rate);
        sums.map(|sum| sum / batch.len() as f32)
    })
}
