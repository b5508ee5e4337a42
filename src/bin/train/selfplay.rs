//! Games of a network against itself, and what they teach.
//!
//! The search here is plain alpha-beta and no part of the engine, so that tuning the engine does not
//! change the weights that the trainer makes.

use awale::board::{Board, MAX_PITS};
use awale::game::{Position, Side};
use awale::network::value::{self, INPUTS, ValueNetwork};
use awale::network::{Inputs, PITS, UNIT};
use awale::rules::Rules;
use awale::tablebase::Tablebase;

use crate::course::Course;
use crate::learner::Sample;
use crate::random::Random;

pub const COURSE: Course = Course { games_per_round: 256, remembered: 2_000_000, reuse: 4 };

const RANDOM_OPENING_MOVES: usize = 4;
const RANDOM_MOVE_PERCENT: usize = 12;
/// A game that has reached the endgames stops at each move with this chance.
const STOP_PERCENT: usize = 4;
/// Games keep no history, so this ends a cycle.
const MAX_MOVES: usize = 400;
/// How much of a target comes from the next position's, and not from the search. It carries the
/// end of a game back sooner.
const LOOK_AHEAD: f32 = 0.6;
const INFINITE: i32 = 256 * UNIT;
/// An error of more seeds than this pulls no harder.
const CLIP: f32 = 1.5;

/// A board, and what its mover gains from there on, in seeds.
#[derive(Clone, Copy)]
pub struct Valued {
    board: Board,
    gain: f32,
}

impl Sample<INPUTS, 1> for Valued {
    #[inline(always)]
    fn inputs(&self) -> Inputs<INPUTS> {
        value::inputs(self.board)
    }

    fn errors(&self, [gain]: [f32; 1]) -> [f32; 1] {
        [gain - self.gain]
    }

    fn pulls([error]: [f32; 1]) -> [f32; 1] {
        [error.clamp(-CLIP, CLIP)]
    }
}

pub struct Player<'a> {
    pub network: &'a ValueNetwork,
    pub tablebase: &'a Tablebase,
    /// The turns that it looks ahead.
    pub depth: u32,
}

/// A position of a game.
struct Visit {
    position: Position,
    /// The mover's final margin by the search, in seeds.
    value: f32,
    /// Whether the game went on with the search's move, and the next position may know better.
    is_followed: bool,
}

impl Player<'_> {
    pub fn play(&self, random: &mut Random) -> Vec<Valued> {
        let (mut position, mut visits) = (start(self.tablebase.rules(), random), Vec::new());
        while !position.is_over() && visits.len() < MAX_MOVES {
            let is_known = self.exact(position).is_some();
            let (value, best) =
                self.best(position, if is_known { 1 } else { self.depth }, -INFINITE, INFINITE);
            let mut pit = best;
            if visits.len() < RANDOM_OPENING_MOVES || random.chance(RANDOM_MOVE_PERCENT) {
                pit = position.legal().nth(random.below(position.legal().len())).unwrap_or(best);
            }
            let value = value as f32 / UNIT as f32;
            visits.push(Visit { position, value, is_followed: pit == best && !is_known });
            position = position.advance_unchecked(pit).position;
            if is_known && random.chance(STOP_PERCENT) {
                break;
            }
        }
        samples(&visits)
    }

    /// The value of an unfinished position within a window, in [`UNIT`]s, and its best move.
    fn best(&self, position: Position, depth: u32, alpha: i32, beta: i32) -> (i32, usize) {
        let (mut moves, mut len) = ([(0, 0); MAX_PITS], 0);
        for pit in position.legal().rev() {
            let next = position.advance_unchecked(pit);
            moves[len] = match (next.replay, depth) {
                (true, _) => (-INFINITE, pit),
                (false, 1) => (-i32::from(next.captured), pit),
                (false, _) => (self.guess(next.position), pit),
            };
            len += 1;
        }
        moves[..len].sort_by_key(|&(rank, _)| rank);
        let mut best = (-INFINITE, 0);
        for &(_, pit) in &moves[..len] {
            let (next, alpha) = (position.advance_unchecked(pit), alpha.max(best.0));
            let value = if next.replay {
                self.value(next.position, depth, alpha, beta)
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
            return self.guess(position);
        }
        self.exact(position).unwrap_or_else(|| self.best(position, depth, alpha, beta).0)
    }

    fn guess(&self, position: Position) -> i32 {
        let board = position.board();
        self.exact(position).unwrap_or_else(|| UNIT * board.lead() + self.network.evaluate(board))
    }

    fn exact(&self, position: Position) -> Option<i32> {
        let board = position.board();
        self.tablebase.contains(board).then(|| UNIT * self.tablebase.margin(board))
    }
}

/// Mostly the start that people play, and otherwise another number of seeds, or any board at all.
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

fn samples(visits: &[Visit]) -> Vec<Valued> {
    let mut next: Option<(Side, f32)> = None;
    let sample = |&Visit { position, mut value, is_followed }| {
        if let Some((turn, later)) = next.filter(|_| is_followed) {
            value += LOOK_AHEAD * (if turn == position.turn() { later } else { -later } - value);
        }
        next = Some((position.turn(), value));
        Valued { board: position.board(), gain: value - position.board().lead() as f32 }
    };
    visits.iter().rev().map(sample).collect()
}
