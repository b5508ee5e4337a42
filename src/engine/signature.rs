//! The regression signature, like Stockfish's `bench`: node counts on one thread, for fixed positions.
//!
//! A refactoring must leave every count as it is. A change to pruning, move ordering, a table or a
//! network changes them; the failing test then prints the new counts, to be copied in here.

use super::timed::{self, ForcedWins, Notes, Search, Style};
use super::{Clock, Engine, Progress};
use crate::endgames::Endgames;
use crate::game::{Position, Side, Trail};
use crate::notation::{fen, variant};
use crate::runtime::{Limits, Stop, Tally};

/// The rules, a FEN or "start", and the nodes that `solve` takes.
const SOLVER: [(&str, &str, u64); 6] = [
    ("Kalah seeds=3", "start", 167_442),
    ("Kalah capture=empty", "4-0-5-1-3-2-2-6-0-3-5-1-7-9-N", 24_056),
    ("Kalah pits=4 seeds=5", "start", 168_593),
    ("Kalah pits=4 seeds=3 capture=none relay=true", "start", 1_567),
    ("Kalah pits=5 seeds=3 ends=mover", "start", 21_652),
    ("Kalah pits=7 seeds=2", "start", 71_382),
];

/// The rules, a FEN or "start", the depth, and the nodes of a full-width and of a selective search.
const SEARCH: [(&str, &str, u16, [u64; 2]); 7] = [
    ("Oware", "start", 12, [65_960, 2_289]),
    ("Oware", "0-2-1-0-7-1-3-0-0-2-1-0-14-17-N", 14, [21_741, 832]),
    ("Oware cycle=split", "1-0-2-0-1-1-0-2-1-0-2-1-18-19-S", 16, [26_066, 1_398]),
    ("Oware pits=4 grand_slam=forbidden", "start", 16, [93_304, 10_055]),
    ("Kalah seeds=6", "start", 8, [9_324, 963]),
    ("Kalah", "1-0-3-1-2-0-2-1-0-3-1-1-15-18-S", 10, [573, 193]),
    ("Kalah pits=5 seeds=3 capture=none relay=true", "start", 4, [1_621, 242]),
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
    let (engine, stop) = (Engine::new(Some(64 << 20), 1, None).unwrap(), Stop::default());
    let limits = Limits::until_stopped(&stop);
    engine.solve(root, Clock::start(None), limits, &Progress::default()).unwrap().nodes
}

fn search_nodes(root: Position, depth: u16, style: Style) -> u64 {
    let (stop, progress) = (Stop::default(), Progress::default());
    let limits = Limits::until_stopped(&stop);
    let endgames = Endgames::up_to(root.rules(), TABLEBASE_SEEDS).unwrap();
    endgames.grow_to(TABLEBASE_SEEDS, limits, &Tally::default()).unwrap();
    let (trail, notes, endgames) =
        (&Trail::new(root), &Notes::new(1 << 20).unwrap(), Some(&endgames));
    let wins = ForcedWins::find(root, trail, endgames, depth);
    let search =
        Search { root, trail, moves: &[None], style, wins, most_nodes: u64::MAX, notes, endgames };
    timed::deepen(&search, depth, limits, &progress).unwrap();
    progress.nodes()
}

#[test]
fn the_solver_keeps_its_node_counts() {
    let found = SOLVER.map(|(rules, text, _)| solver_nodes(position(rules, text)));
    assert_eq!(found, SOLVER.map(|(.., nodes)| nodes));
}

#[test]
fn the_search_keeps_its_node_counts() {
    let found = SEARCH.map(|(rules, text, depth, _)| {
        [Style::Full, Style::Selective]
            .map(|style| search_nodes(position(rules, text), depth, style))
    });
    assert_eq!(found, SEARCH.map(|(.., nodes)| nodes));
}
