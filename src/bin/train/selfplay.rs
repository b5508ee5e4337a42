//! Samples for a value network, from self-play. A position's target is the value of a shallow
//! search, blended with the next position's target as in TD(lambda).
//!
//! The search here is plain alpha-beta, separate from the engine's, so that tuning the engine does
//! not change the weights that the trainer makes.

use awale::board::{Board, MAX_PITS};
use awale::game::{Position, Side};
use awale::network::kalah::{self, INPUTS};
use awale::network::{Inputs, PITS, UNIT};
use awale::rules::Rules;
use awale::tablebase::Tablebase;

use crate::learner::Sample;
use crate::random::Random;
use crate::training_loop::TrainingLoop;
use crate::weights::Target;

pub const KALAH_LOOP: TrainingLoop = TrainingLoop {
    games_per_round: 256,
    replay_capacity: 2_000_000,
    reuse: 4,
    batch_size: 1024,
    initial_learning_rate: 0.002,
};
pub const OWARE_LOOP: TrainingLoop = TrainingLoop {
    games_per_round: 1024,
    replay_capacity: 8_000_000,
    reuse: 6,
    batch_size: 4096,
    initial_learning_rate: 0.002,
};

const RANDOM_OPENING_MOVES: usize = 4;
const RANDOM_MOVE_PERCENT: usize = 12;
/// A game that has reached the tablebase stops at each move with this probability.
const STOP_PERCENT: usize = 4;
/// These games keep no repetition history, so this limit ends a cycle.
const MAX_MOVES: usize = 400;
const INFINITE: i32 = 256 * UNIT;
/// The loss is Huber's: its gradient stops growing at an error of this many seeds.
const HUBER_DELTA: f32 = 1.5;
/// The weight of the loss for the predicted error, relative to that of the gain.
const ERROR_LOSS_WEIGHT: f32 = 0.3;

/// A board and its target: what the mover gains from there on, in seeds.
#[derive(Clone, Copy)]
pub struct ValueSample {
    pub board: Board,
    gain: f32,
}

/// For Kalah's network. Oware's learner makes its own inputs from the board.
impl Sample<INPUTS> for ValueSample {
    fn inputs(&self) -> Inputs<INPUTS> {
        kalah::inputs(self.board)
    }
}

impl Target<1> for ValueSample {
    fn errors(&self, [gain]: [f32; 1]) -> [f32; 1] {
        [gain - self.gain]
    }

    fn loss_gradients([error]: [f32; 1]) -> [f32; 1] {
        [error.clamp(-HUBER_DELTA, HUBER_DELTA)]
    }
}

/// The second output learns the size of the first one's error.
impl Target<2> for ValueSample {
    fn errors(&self, [gain, predicted_error]: [f32; 2]) -> [f32; 2] {
        let error = gain - self.gain;
        [error, predicted_error - error.abs()]
    }

    fn loss_gradients(errors: [f32; 2]) -> [f32; 2] {
        let [gain, error] = errors.map(|error| error.clamp(-HUBER_DELTA, HUBER_DELTA));
        [gain, ERROR_LOSS_WEIGHT * error]
    }
}

pub struct Player<'a, F> {
    /// The network's estimate of the mover's gain, in [`UNIT`]s.
    pub gain: F,
    pub tablebase: &'a Tablebase,
    /// The search depth, in turns, or in moves if the game [`has_relays`].
    pub depth: u32,
    /// The weight of the next position's target, against the search's value. A larger weight
    /// propagates a game's result back in fewer rounds.
    pub td_lambda: f32,
}

/// A position of a game.
struct Visit {
    position: Position,
    /// The search's value for the mover, in seeds.
    value: f32,
    /// Whether the next position's target is blended in: the search's move was played, and `value`
    /// is only an estimate.
    uses_next_target: bool,
}

impl<F: Fn(Board) -> i32> Player<'_, F> {
    pub fn play(&self, random: &mut Random) -> Vec<ValueSample> {
        let (mut position, mut visits) = (start(self.tablebase.rules(), random), Vec::new());
        while !position.is_over() && visits.len() < MAX_MOVES {
            let is_in_tablebase = self.probe(position).is_some();
            let (value, best) = self.search(
                position,
                if is_in_tablebase { 1 } else { self.depth },
                -INFINITE,
                INFINITE,
            );
            let mut pit = best;
            if visits.len() < RANDOM_OPENING_MOVES || random.chance(RANDOM_MOVE_PERCENT) {
                pit = position.legal().nth(random.below(position.legal().len())).unwrap_or(best);
            }
            let value = value as f32 / UNIT as f32;
            visits.push(Visit {
                position,
                value,
                uses_next_target: pit == best && !is_in_tablebase,
            });
            position = position.advance_unchecked(pit).position;
            if is_in_tablebase && random.chance(STOP_PERCENT) {
                break;
            }
        }
        samples(&visits, self.td_lambda)
    }

    /// Alpha-beta search of an unfinished position: its value in [`UNIT`]s, and its best move.
    fn search(&self, position: Position, depth: u32, alpha: i32, beta: i32) -> (i32, usize) {
        let (mut moves, mut len) = ([(0, 0); MAX_PITS], 0);
        for pit in position.legal().rev() {
            let next = position.advance_unchecked(pit);
            moves[len] = match (next.replay, depth) {
                (true, _) => (-INFINITE, pit),
                (false, 1) => (-i32::from(next.captured), pit),
                (false, _) => (self.evaluate(next.position), pit),
            };
            len += 1;
        }
        moves[..len].sort_by_key(|&(key, _)| key);
        let mut best = (-INFINITE, 0);
        for &(_, pit) in &moves[..len] {
            let (next, alpha) = (position.advance_unchecked(pit), alpha.max(best.0));
            let value = if next.replay {
                self.value(
                    next.position,
                    depth - u32::from(has_relays(position.rules())),
                    alpha,
                    beta,
                )
            } else {
                -self.value(next.position, depth - 1, -beta, -alpha)
            };
            if value > best.0 {
                best = (value, pit);
            }
            if value >= beta {
                break;
            }
        }
        best
    }

    fn value(&self, position: Position, depth: u32, alpha: i32, beta: i32) -> i32 {
        if depth == 0 {
            return self.evaluate(position);
        }
        self.probe(position).unwrap_or_else(|| self.search(position, depth, alpha, beta).0)
    }

    fn evaluate(&self, position: Position) -> i32 {
        let board = position.board();
        self.probe(position).unwrap_or_else(|| UNIT * board.lead() + (self.gain)(board))
    }

    fn probe(&self, position: Position) -> Option<i32> {
        let board = position.board();
        self.tablebase.contains(board).then(|| UNIT * self.tablebase.value(board))
    }
}

/// With relays, one turn has too many replays to search them all.
pub fn has_relays(rules: Rules) -> bool {
    rules.as_kalah().is_some_and(|kalah| kalah.has_relays())
}

/// A random start: usually a standard one, sometimes with another number of seeds a pit, and
/// sometimes a random board.
fn start(rules: Rules, random: &mut Random) -> Position {
    let mut rows = [[0; PITS + 1]; 2];
    if random.chance(15) {
        for _ in 0..2 + random.below(71) {
            rows[random.below(2)][random.below(PITS)] += 1;
        }
    } else {
        let usual = if rules.can_replay() { [4, 6][random.below(2)] } else { 4 };
        let seeds = if random.chance(10) { 3 + random.below(4) as u64 } else { usual };
        rows.iter_mut().for_each(|row| row[..PITS].fill(seeds));
    }
    Position::new(rules, &rows[0], &rows[1], Side::South).expect("72 seeds fit a board")
}

/// The samples of a game, from its last position back to its first.
fn samples(visits: &[Visit], td_lambda: f32) -> Vec<ValueSample> {
    let mut next: Option<(Side, f32)> = None;
    let sample = |&Visit { position, mut value, uses_next_target }| {
        if let Some((turn, next_target)) = next.filter(|_| uses_next_target) {
            value += td_lambda
                * (if turn == position.turn() { next_target } else { -next_target } - value);
        }
        next = Some((position.turn(), value));
        ValueSample { board: position.board(), gain: value - position.board().lead() as f32 }
    };
    visits.iter().rev().map(sample).collect()
}
