use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::oware::{INPUT_ROWS, InputRows, LANDING_COUNTS, OWARE, OwareNetwork};
use super::*;
use crate::board::Row;

fn boards() -> impl Iterator<Item = Board> {
    let mut random = SplitMix64::seed_from_u64(0);
    (0..=255).cycle().take(2000).map(move |seeds| {
        let (mut counts, pits) = ([0; 2 * PITS], 1 + random.next_u64() % 12);
        let first = random.next_u64() % 12;
        (0..seeds).for_each(|_| counts[((first + random.next_u64() % pits) % 12) as usize] += 1);
        Board { own: Row::new(&counts[..PITS], 0), other: Row::new(&counts[PITS..], 0) }
    })
}

/// Compares the AVX2 path with the portable one, which panics on overflow in a test build.
fn compare<'a, const WIDTH: usize>(input_layer: impl Fn(Board) -> dense::Input<'a, WIDTH>) {
    for board in boards() {
        let portable: [i32; 2] = dense::outputs(|| input_layer(board));
        let expected = portable.map(|output| output / dense::OUTPUT_PER_UNIT);
        assert_eq!(dense::forward(|| input_layer(board)), expected);
    }
}

fn is_in_range<const WIDTH: usize, const ROWS: usize>(network: &Network<WIDTH, ROWS>) -> bool {
    network.0.as_flattened().iter().all(|&weight| i32::from(weight).abs() <= MAX_WEIGHT)
}

fn compare_plain<const WIDTH: usize, const ROWS: usize, const N: usize>(
    trained: &Network<WIDTH, ROWS>,
    inputs: fn(Board) -> Inputs<N>,
) {
    assert!(is_in_range(trained));
    compare(|board| trained.input_layer(inputs(board)));
    for weight in [MAX_WEIGHT, -MAX_WEIGHT] {
        let largest = Box::new(Network([[weight as i16; WIDTH]; ROWS]));
        compare(|board| largest.input_layer(inputs(board)));
    }
}

#[test]
fn the_portable_path_gives_the_same_outputs_even_with_the_largest_weights() {
    for networks in games::GAMES {
        compare_plain(networks.value, kalah::inputs);
        compare_plain(networks.cost, |board| {
            let seeds = i32::from(board.in_play());
            cost::Features { board, threshold: seeds / 3, tablebase_seeds: seeds / 2 }.inputs()
        });
    }
}

#[test]
fn the_same_holds_for_the_network_of_oware() {
    assert!(is_in_range(&OWARE.buckets));
    compare(|board| OWARE.input_layer(board));
    let largest = OwareNetwork {
        input_rows: InputRows([[i8::MAX; _]; INPUT_ROWS]),
        buckets: Network([[MAX_WEIGHT as i16; _]; _]),
    };
    compare(|board| largest.input_layer(board));
}

#[test]
fn a_pit_of_oware_sees_the_count_that_its_last_seed_finds_across_the_board() {
    for board in boards() {
        let counts = [board.own, board.other].map(Row::first_pits::<PITS>).concat();
        for pit in (0..2 * PITS).filter(|&pit| usize::from(counts[pit]) < ROWS_PER_PIT) {
            let (mut sown, mut last) = (counts.clone(), pit);
            for at in (pit..).map(|at| at % 12).filter(|&at| at != pit).take(counts[pit].into()) {
                (sown[at], last) = (sown[at] + 1, at);
            }
            let found = if last / PITS == pit / PITS { 0 } else { (sown[last] - 1).min(3) };
            assert_eq!(oware::inputs(board).rows[pit] % LANDING_COUNTS, usize::from(found));
        }
    }
}
