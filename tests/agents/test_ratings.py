"""Elo and its error, against closed forms and against simulated matches."""

import random
import statistics
from itertools import combinations
from math import isfinite, log10

import pytest

from awale._agents.ratings import ratings


def expected(gap):
    return 1 / (1 + 10 ** (-gap / 400))


def pairs(*points):
    return [(min(each, 1), max(each - 1, 0)) for each in points]


def test_two_players_differ_by_the_elo_formula():
    (upper, error), (lower, same_error) = ratings(2, {(0, 1): pairs(2, 1) * 50})
    # The imaginary draw adds half a point to each side.
    assert upper - lower == pytest.approx(400 * log10(150.5 / 50.5))
    assert (upper, error) == pytest.approx((-lower, same_error))


@pytest.mark.parametrize(("players", "count"), [(2, 1), (2, 10**5), (12, 1), (12, 500)])
def test_a_clean_sweep_is_finite(players, count):
    results = {duel: pairs(2) * count for duel in combinations(range(players), 2)}
    elos, errors = zip(*ratings(players, results), strict=True)
    assert all(map(isfinite, elos + errors)) and min(errors) > 50
    assert list(elos) == sorted(set(elos), reverse=True)


def test_openings_that_decide_the_game_add_no_noise():
    """Both matches hold 100 wins and 100 losses."""
    [(_, split), _] = ratings(2, {(0, 1): pairs(1) * 100})
    [(_, scattered), _] = ratings(2, {(0, 1): pairs(2, 0) * 50})
    assert split < scattered / 10


def test_a_game_beside_a_duplicate_counts_as_one_game():
    [(elo, _), _] = ratings(2, {(0, 1): [(1, 0), (1,), (1,)]})
    assert 2 * elo == pytest.approx(400 * log10(3.5 / 1.5))


@pytest.mark.parametrize("opening_bias", [0, 400])
def test_the_error_is_the_scatter_between_matches(opening_bias):
    rng, strengths = random.Random(0), [150, 0, -150]

    def pair(gap):
        bias = rng.gauss(0, opening_bias)
        return sum(rng.random() < expected(gap + sign * bias) for sign in (1, -1))

    def best_player():
        duels = combinations(range(3), 2)
        results = {
            (a, b): pairs(*(pair(strengths[a] - strengths[b]) for _ in range(50))) for a, b in duels
        }
        return ratings(3, results)[0]

    elos, errors = zip(*(best_player() for _ in range(400)), strict=True)
    assert statistics.mean(errors) == pytest.approx(statistics.stdev(elos), rel=0.1)
    assert opening_bias or statistics.mean(elos) == pytest.approx(150, abs=4)
