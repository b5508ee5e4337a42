"""Elo ratings from paired games, by maximum likelihood in the Bradley-Terry model.

A draw counts as half a win. Each player also gets one imaginary draw, shared among its opponents,
which keeps the rating finite after a clean sweep.

The errors come from the scatter of whole pairs of games (a cluster-robust "sandwich" estimate). So
an opening that wins for whoever gets it adds no noise.
"""

from collections.abc import Mapping, Sequence
from math import log, sqrt, tanh

_ELO_PER_LOG_ODDS = 400 / log(10)
# The variance of the points from two coin flips. It is added to the scatter, so that a few pairs
# with equal results do not claim an error of 0.
_PRIOR_VARIANCE = 0.5
_TOLERANCE = 1e-9

Matrix = list[list[float]]
PairResult = Sequence[float]
"""The first player's points in each game of a pair. It has one game if the other is a duplicate."""
Results = Mapping[tuple[int, int], Sequence[PairResult]]
"""The pairs of games between each two players, who are numbered from 0."""


def ratings(players: int, results: Results) -> list[tuple[float, float]]:
    """Each player's Elo and its standard error. The ratings average 0."""
    imaginary = 1 / (players - 1)
    games = {duel: _games(pairs) + imaginary for duel, pairs in results.items()}
    points = {duel: _points(pairs) + imaginary / 2 for duel, pairs in results.items()}

    # Newton's method, on strengths in log-odds.
    strengths, steps = [0.0] * players, [1.0]
    while max(map(abs, steps)) > _TOLERANCE:
        gradient = [0.0] * players
        # The games fix only differences of strengths. Adding 1 to every cell pins their mean at 0.
        information = [[1.0] * players for _ in range(players)]
        for (a, b), count in games.items():
            chance = (1 + tanh((strengths[a] - strengths[b]) / 2)) / 2
            gradient[a] += points[a, b] - count * chance
            gradient[b] -= points[a, b] - count * chance
            for row, column, sign in (a, a, 1), (b, b, 1), (a, b, -1), (b, a, -1):
                information[row][column] += sign * count * chance * (1 - chance)
        inverse = _inverse(information)
        steps = [sum(x * y for x, y in zip(row, gradient, strict=True)) for row in inverse]
        # Cap each step at 1 in log-odds, since a longer Newton step could overshoot.
        damping = max(1, *map(abs, steps))
        strengths = [old + step / damping for old, step in zip(strengths, steps, strict=True)]

    variances = {duel: _variance(pairs) for duel, pairs in results.items()}
    errors = [
        sqrt(sum((row[a] - row[b]) ** 2 * variance for (a, b), variance in variances.items()))
        for row in inverse
    ]
    return [
        (_ELO_PER_LOG_ODDS * strength, _ELO_PER_LOG_ODDS * error)
        for strength, error in zip(strengths, errors, strict=True)
    ]


def _points(pairs: Sequence[PairResult]) -> float:
    return sum(map(sum, pairs))


def _games(pairs: Sequence[PairResult]) -> int:
    return sum(map(len, pairs))


def _variance(pairs: Sequence[PairResult]) -> float:
    """The variance of the first player's total points."""
    mean = _points(pairs) / _games(pairs)
    return _PRIOR_VARIANCE + sum((sum(pair) - mean * len(pair)) ** 2 for pair in pairs)


def _inverse(matrix: Matrix) -> Matrix:
    """Inverts a positive definite matrix by Gauss-Jordan, so that a match needs no NumPy."""
    size = len(matrix)
    rows = [
        [*row, *(float(at == column) for column in range(size))] for at, row in enumerate(matrix)
    ]
    for at in range(size):
        pivot = rows[at] = [value / rows[at][at] for value in rows[at]]
        for other, row in enumerate(rows):
            if other != at:
                rows[other] = [x - row[at] * y for x, y in zip(row, pivot, strict=True)]
    return [row[size:] for row in rows]
