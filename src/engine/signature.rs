//! The regression signature, like Stockfish's `bench`: node counts on one thread, for fixed positions.
//!
//! A refactoring must leave every count as it is. A change to pruning, move ordering, a table or a
//! network changes them; the failing test then prints the new counts, to be copied in here.

use super::{Clock, Engine, Request};
use crate::alphabeta::Progress;
use crate::game::{Position, RepetitionHistory, Side};
use crate::notation::{fen, variant};
use crate::runtime::{Counter, Limits};
use crate::search::{ForcedWins, Mode, Search, TranspositionTable};
use crate::tablebase::Tablebase;

/// The rules, a FEN or "start", and the nodes that `solve` takes.
const SOLVER: [(&str, &str, u64); 7] = [
    ("Kalah seeds=3", "start", 133_338),
    ("Kalah capture=empty", "4-0-5-1-3-2-2-6-0-3-5-1-7-9-N", 17_862),
    ("Kalah pits=4 seeds=5", "start", 180_824),
    ("Kalah pits=4 seeds=3 capture=none relay=true", "start", 2_051),
    ("Kalah pits=5 seeds=3 ends=mover", "start", 21_395),
    ("Kalah pits=7 seeds=2", "start", 72_518),
    ("Mangala seeds=2", "start", 19_833),
];

/// The rules, a FEN or "start", the depth, and the nodes of a full-width and of a selective search.
const SEARCH: [(&str, &str, u16, [u64; 2]); 8] = [
    ("Oware", "start", 12, [53_989, 465]),
    ("Oware", "0-2-1-0-7-1-3-0-0-2-1-0-14-17-N", 14, [19_995, 619]),
    ("Oware cycle=split", "1-0-2-0-1-1-0-2-1-0-2-1-18-19-S", 16, [23_192, 813]),
    ("Oware pits=4 grand_slam=forbidden", "start", 16, [93_305, 10_055]),
    ("Kalah seeds=6", "start", 8, [9_324, 963]),
    ("Kalah", "1-0-3-1-2-0-2-1-0-3-1-1-15-18-S", 10, [573, 193]),
    ("Kalah pits=5 seeds=3 capture=none relay=true", "start", 4, [1_621, 242]),
    ("Mangala", "start", 6, [7_014, 535]),
];
/// The seeds in the tablebase of each search.
const TABLEBASE_SEEDS: usize = 8;

fn position(rules: &str, text: &str) -> Position {
    let rules = variant::read(rules, None).unwrap();
    match text {
        "start" => Position::start(rules, Side::South),
        text => fen::read(text, rules).unwrap(),
    }
}

fn solver_nodes(root: Position) -> u64 {
    let engine = Engine::new(Some(64 << 20), 1, None).unwrap();
    let request = Request::new(root, RepetitionHistory::new(root), Clock::start(None));
    engine.solve(request, Limits::NONE, &Progress::default()).unwrap().nodes
}

fn search_nodes(root: Position, max_depth: u16, mode: Mode) -> u64 {
    let tablebase = Tablebase::up_to(root.rules(), TABLEBASE_SEEDS).unwrap();
    tablebase.grow_to(TABLEBASE_SEEDS, Limits::NONE, &Counter::default()).unwrap();
    let (history, tablebase) = (&RepetitionHistory::new(root), Some(&tablebase));
    let search = Search::new(root, history, &[None]);
    let mut search = Search { mode, max_depth, tablebase, ..search };
    ForcedWins::new(&search).narrow(&mut search.bounds, max_depth);
    let table = TranspositionTable::new(1 << 20).unwrap();
    search.run(&table, Limits::NONE, &Counter::default()).unwrap()[0].nodes
}

#[test]
fn the_solver_keeps_its_node_counts() {
    let found = SOLVER.map(|(rules, text, _)| solver_nodes(position(rules, text)));
    assert_eq!(found, SOLVER.map(|(.., nodes)| nodes));
}

#[test]
fn the_search_keeps_its_node_counts() {
    let found = SEARCH.map(|(rules, text, depth, _)| {
        [Mode::FullWidth, Mode::Selective]
            .map(|mode| search_nodes(position(rules, text), depth, mode))
    });
    assert_eq!(found, SEARCH.map(|(.., nodes)| nodes));
}
