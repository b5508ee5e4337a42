//! The tablebases, checked position by position.

mod sweeps;

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use awale::board::Board;
use awale::notation::variant;
use awale::rules::Rules;
use awale::runtime::{Counter, Limits};
use awale::tablebase::Tablebase;
use sweeps::Sweeps;

/// Built on three threads, in slices of time as an engine does. The slices grow, since on a slow
/// machine or an emulator the first may be too short for any step.
fn built(rules: Rules, seeds: usize) -> Tablebase {
    let (tablebase, done) = (Tablebase::up_to(rules, seeds).unwrap(), Counter::default());
    let (limits, mut slice) = (Limits::NONE.with_threads(3), Duration::from_millis(2));
    while tablebase
        .grow_to(seeds, limits.with_deadline(Some(Instant::now() + slice)), &done)
        .is_err()
    {
        slice = slice.mul_f64(1.02);
    }
    assert_eq!(done.get(), tablebase.positions(seeds));
    tablebase
}

#[test]
fn every_position_has_the_value_of_the_sweeps_and_a_gain_comes_nearer() {
    for grand_slam in ["no_capture", "capture", "forbidden"] {
        for (pits, seeds) in [(1, 63), (2, 40), (3, 19), (4, 12), (5, 10), (6, 9), (7, 7)] {
            let rules =
                variant::read(&format!("Oware pits={pits} grand_slam={grand_slam}"), None).unwrap();
            let (tablebase, sweeps) = (built(rules, seeds), Sweeps::build(rules, seeds));
            for board in (1..=seeds).flat_map(|seeds| sweeps.boards(seeds)) {
                let gain = tablebase.gain(board);
                assert_eq!(gain, sweeps.gain(board), "{rules}: {board:?}");
                let after = rules.legal(board).map(|pit| rules.play(board, pit).next());
                let mut perfect = after.filter(|&next| tablebase.value(next) == -gain).peekable();
                let is_nearer = |next: Board| {
                    next.lead() != 0
                        || tablebase.distance(next, -gain) < tablebase.distance(board, gain)
                };
                let can_move = perfect.peek().is_some();
                assert!(
                    gain <= 0 || !can_move || perfect.clone().any(is_nearer),
                    "{rules}: {board:?}"
                );
                assert!(gain >= 0 || perfect.all(is_nearer), "{rules}: {board:?}");
            }
        }
    }
}

/// The counts are those of a separate program, written in C++.
#[test]
fn the_usual_board_has_the_known_counts() {
    let rules = variant::read("Oware", None).unwrap();
    let (tablebase, layouts) = (built(rules, 14), Sweeps::build(rules, 0));
    for (seeds, ahead_level_behind, sum) in [
        (4, [577, 143, 645], -378),
        (8, [37_806, 8_333, 29_443], 62_592),
        (12, [714_572, 197_753, 439_753], 1_748_064),
        (14, [2_271_652, 903_809, 1_281_939], 6_053_575),
    ] {
        let gains: Vec<_> =
            layouts.boards(seeds).into_iter().map(|board| tablebase.gain(board)).collect();
        let count = |sign| gains.iter().filter(|gain| gain.signum() == sign).count();
        assert_eq!(([1, 0, -1].map(count), gains.iter().sum()), (ahead_level_behind, sum));
    }
}

/// The rules alone decide this for every position, so it leaves room for one table only.
#[test]
fn every_position_of_kalah_has_the_value_of_its_best_move() {
    let ends = ["either_row", "mover", "empty_board"];
    let with_relay = |relay| ends.map(|ends| format!("relay={relay} ends={ends}"));
    let with_capture = |options| {
        ["standard", "empty", "none"].map(|word| format!("Kalah capture={word} {options}"))
    };
    let games = [false, true].into_iter().flat_map(with_relay).flat_map(with_capture);
    for game in games.chain(["Mangala".to_owned()]) {
        for (pits, seeds) in [(1, 63), (2, 30), (3, 15), (4, 10), (6, 7), (7, 6)] {
            let rules = variant::read(&format!("{game} pits={pits}"), None).unwrap();
            let layouts = Sweeps::build(rules, 0);
            check_kalah(rules, seeds, (1..=seeds).flat_map(|seeds| layouts.boards(seeds)));
        }
    }
}

/// Rows of 7 seeds in 7 pits are too many for one tile, and for one band.
#[test]
fn so_has_every_row_in_blocks_of_several_tiles() {
    for game in ["Kalah", "Congkak", "Mangala"] {
        let rules = variant::read(&format!("{game} pits=7"), None).unwrap();
        let boards = Sweeps::build(rules, 0).boards(7).into_iter();
        let rows = boards.map(|board| (board.own.in_play(), board.own)).collect::<BTreeSet<_>>();
        let rows: Vec<_> =
            rows.into_iter().filter(|&(seeds, _)| seeds >= 6).map(|(_, row)| row).collect();
        let pairs =
            rows.iter().flat_map(|&own| rows.iter().map(move |&other| Board { own, other }));
        check_kalah(rules, 14, pairs.step_by(37));
    }
}

fn check_kalah(rules: Rules, seeds: usize, boards: impl Iterator<Item = Board>) {
    let tablebase = built(rules, seeds);
    let is_over = |board| rules.ending(board).is_some();
    let value = |board| tablebase.value(if is_over(board) { rules.swept(board) } else { board });
    for board in boards.filter(|&board| !rules.must_pass(board) && !is_over(board)) {
        let plies = rules.legal(board).map(|pit| rules.play(board, pit));
        let best = plies.map(|ply| if ply.replay { 1 } else { -1 } * value(ply.next())).max();
        assert_eq!(Some(tablebase.gain(board)), best, "{rules}: {board:?}");
    }
}
