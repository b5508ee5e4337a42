import math

import numpy as np
import pytest

import reference
from awale import Kalah, Oware, Position, Side
from helpers import assert_interrupted, in_forked_child, releases_the_gil
from samples import CAPTURES


def chances(game, known):
    """The exact probabilities of South's win, a draw and North's win."""
    if game.reason:
        return np.eye(3)[1 + np.sign(game.rows[1][-1] - game.rows[0][-1])]
    key = repr((game.rows, game.turn)) if game.is_kalah else game
    if key not in known:
        after = [chances(game.after(pit), known) for pit in game.legal_moves()]
        known[key] = sum(after) / len(after)
    return known[key]


@pytest.mark.parametrize(
    "position",
    [
        *(Position(Kalah(3, 2, capture=capture)) for capture in CAPTURES),
        Position(Kalah(), [1, 1, 1, 1, 1, 1, 2], [0, 0, 0, 0, 2, 1, 4]),
        Position(Kalah(2), [6, 1, 3], [2, 5, 2], Side.NORTH),
        Position(Kalah(2), [1, 1, 0], [1, 1, 9]),
        Position(Kalah(3, 2, relay=True)),
        Position(Kalah(3, 2, ends="mover")),
        Position(Kalah(7), [1, 1, 1, 1, 1, 1, 1, 0], [0, 0, 0, 0, 0, 0, 1, 5]),
        Position(Oware(2, grand_slam="forbidden", cycle="split", repeats=2), [2, 1, 0], [1, 0, 1]),
        Position(Oware(2), [2, 1, 0], [1, 1, 1]),
        Position(Oware(3, end_at_majority=False), [0, 1, 1, 1], [0, 0, 1, 2], Side.NORTH),
    ],
    ids=repr,
)
def test_matches_the_exact_probabilities(position):
    games = 400_000
    counts = position.playouts(games, seed=3)
    for count, chance in zip(counts, chances(reference.Game.of(position), {}), strict=True):
        assert abs(count - games * chance) <= 4.5 * math.sqrt(games * chance * (1 - chance))


@pytest.mark.parametrize(
    ("rules", "counts"), [(Kalah(), (24204, 3158, 22639)), (Oware(), (23081, 2828, 24092))]
)
def test_a_seed_gives_the_same_counts_everywhere(rules, counts):
    for threads in (1, 2, 5, None):
        assert Position(rules).playouts(50_001, seed=7, threads=threads) == counts
    assert Position(rules).playouts(50_001, seed=8) != counts
    assert len({Position(rules).playouts(10_000) for _ in range(5)}) > 1


@pytest.mark.parametrize("games", [0, 1, 4, 5, 63, 64, 65, 127, 128, 129, 8191, 8192, 8193])
def test_counts_every_game(games):
    assert sum(Position(Kalah()).playouts(games)) == sum(Position(Oware()).playouts(games)) == games
    assert Position(Kalah(1), [0, 1], [2, 0]).playouts(games) == (0, 0, games)


@pytest.mark.parametrize("rules", [Kalah(), Oware()])
def test_signals_threads_and_forks(rules):
    assert_interrupted(lambda: Position(rules).playouts(2**64 - 1))

    def work():
        return Position(rules).playouts(30_000, seed=1)

    assert work() == in_forked_child(work)
    assert releases_the_gil(work)


@pytest.mark.parametrize("name", ["games", "seed", "threads"])
def test_bad_arguments(name):
    for value, error in [(-1, ValueError), (2**64, ValueError), (1.0, TypeError)]:
        with pytest.raises(error, match=name):
            Position(Kalah()).playouts(**{"games": 1, name: value})


@pytest.mark.parametrize(
    "position",
    [
        Position(Oware()),
        Position(Oware(grand_slam="capture", cycle="split"), turn=Side.NORTH),
        Position(Oware(4, 15, repeats=3)),
        Position(Oware(), [1, 0, 0, 1, 0, 0, 22], [0, 0, 1, 0, 0, 0, 23]),
    ],
    ids=repr,
)
def test_oware_ends_alike_in_lanes_and_one_by_one(position):
    """A call of 100 games is too small for the lanes."""
    games = 50_000
    singly = np.sum([position.playouts(100, seed=seed) for seed in range(games // 100)], axis=0)
    for count, expected in zip(position.playouts(games, seed=1), singly, strict=True):
        assert abs(count - expected) <= 4.5 * math.sqrt(2 * expected * (1 - expected / games))
