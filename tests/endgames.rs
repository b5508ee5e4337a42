//! Oware's endgames, position by position.

mod sweeps;

use std::time::{Duration, Instant};

use awale::board::Board;
use awale::endgames::Endgames;
use awale::notation::variant;
use awale::rules::Rules;
use awale::runtime::{Limits, Stop, Tally};
use sweeps::Sweeps;

/// Built on three threads, in slices of time as an engine does.
fn built(rules: Rules, seeds: usize) -> Endgames {
    let (endgames, stop, done) =
        (Endgames::up_to(rules, seeds).unwrap(), Stop::default(), Tally::default());
    let limits = Limits::until_stopped(&stop).with_threads(3);
    let slice = || limits.with_deadline(Some(Instant::now() + Duration::from_millis(2)));
    while endgames.grow_to(seeds, slice(), &done).is_err() {}
    assert_eq!(done.get(), endgames.positions(seeds));
    endgames
}

#[test]
fn every_position_has_the_value_of_the_sweeps_and_a_gain_comes_nearer() {
    for grand_slam in ["no_capture", "capture", "forbidden"] {
        for (pits, seeds) in [(1, 63), (2, 40), (3, 19), (4, 12), (5, 10), (6, 9), (7, 7)] {
            let rules =
                variant::read(&format!("Oware pits={pits} grand_slam={grand_slam}"), None).unwrap();
            let (endgames, sweeps) = (built(rules, seeds), Sweeps::build(rules, seeds));
            for board in (1..=seeds).flat_map(|seeds| sweeps.boards(seeds)) {
                let gain = endgames.gain(board);
                assert_eq!(gain, sweeps.gain(board), "{rules}: {board:?}");
                let after = rules.legal(board).map(|pit| rules.play(board, pit).next());
                let mut perfect = after.filter(|&next| endgames.margin(next) == -gain).peekable();
                let is_nearer = |next: Board| {
                    next.lead() != 0
                        || endgames.distance(next, -gain) < endgames.distance(board, gain)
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
    let (endgames, layouts) = (built(rules, 14), Sweeps::build(rules, 0));
    for (seeds, ahead_level_behind, sum) in [
        (4, [577, 143, 645], -378),
        (8, [37_806, 8_333, 29_443], 62_592),
        (12, [714_572, 197_753, 439_753], 1_748_064),
        (14, [2_271_652, 903_809, 1_281_939], 6_053_575),
    ] {
        let gains: Vec<_> =
            layouts.boards(seeds).into_iter().map(|board| endgames.gain(board)).collect();
        let count = |sign| gains.iter().filter(|gain| gain.signum() == sign).count();
        assert_eq!(([1, 0, -1].map(count), gains.iter().sum()), (ahead_level_behind, sum));
    }
}
