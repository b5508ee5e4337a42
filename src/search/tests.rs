use std::collections::HashMap;
use std::time::{Duration, Instant};

use super::evaluator::{Evaluator, HistorySummary};
use super::pvs::{Searcher, Shared};
use super::score::Score;
use super::*;
use crate::game::{Game, Side};
use crate::notation::{fen, variant};
use crate::rules::Rules;

/// `known` holds the values so far, in a game with no repetitions. With passes, a turn has too many
/// orders of moves to do without it.
fn minimax(game: &mut Game, depth: u16, known: &mut HashMap<(Position, u16), i32>) -> i32 {
    let position = game.position();
    if let Some(&value) = known.get(&(position, depth)) {
        return value;
    }
    if game.ending().is_some() || depth == 0 {
        let mut evaluator = Evaluator::new(position, None);
        let bounds = evaluator.bounds(position, &HistorySummary::default());
        return Score::estimated(evaluator.evaluate(position.board()).value, bounds).value;
    }
    let values = position.legal().map(|pit| {
        let replay = game.push(pit as u64).unwrap().replay;
        let value =
            if replay { minimax(game, depth, known) } else { -minimax(game, depth - 1, known) };
        game.pop();
        value
    });
    let best = values.max().unwrap();
    if !position.rules().can_repeat() {
        known.insert((position, depth), best);
    }
    best
}

fn with_search<T>(root: Position, work: impl FnOnce(&Search, &TranspositionTable) -> T) -> T {
    let table = TranspositionTable::new(0).unwrap();
    work(&Search::new(root, &RepetitionHistory::new(root), &[None]), &table)
}

#[test]
fn a_first_turn_of_many_relays_is_cut_short_and_still_gives_a_line() {
    let rules = variant::read("Kalah pits=7 capture=none relay=true", None).unwrap();
    let start = fen::read("35-37-6-25-5-31-8-9-19-11-10-0-42-17-0-0-S", rules).unwrap();
    let limits = Limits::NONE.with_deadline(Some(Instant::now() - Duration::from_secs(1)));
    let found = with_search(start, |&search, table| search.run(table, limits, &Counter::default()));
    let found = &found.unwrap()[0];
    assert!(found.depth == 0 && !found.exact && found.nodes < 1000 && !found.line.is_empty());
    let mut game = Game::new(start);
    assert!(found.line.iter().all(|&pit| game.push(pit as u64).is_ok()));
}

/// The tests in Python see only whole seeds, and take the first turn's value on trust.
#[test]
fn a_full_width_search_gives_plain_minimax_over_the_evaluation() {
    for rules in Rules::samples(2) {
        let mut game = Game::new(Position::start(rules, Side::South));
        with_search(game.position(), |search, table| {
            let shared = Shared::new(search, table, Limits::NONE, 0);
            let (mut searcher, mut line) = (Searcher::new(&shared, 0), Line::default());
            for depth in 1..=3 {
                assert!(searcher.search_root(None, depth, &mut line).is_ok());
                assert_eq!(
                    line.score.value,
                    minimax(&mut game, depth, &mut HashMap::new()),
                    "{rules}"
                );
            }
        });
    }
}
