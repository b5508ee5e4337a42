"""What the strength benchmarks share: a match of two players, and their times."""

import statistics
import time
import warnings
from math import log

from awale import match


class Timed:
    """A player, and how long each of its moves took."""

    def __init__(self, choose):
        self.choose, self.milliseconds = choose, []

    def __call__(self, game):
        start = time.perf_counter()
        pit = self.choose(game)
        self.milliseconds.append(1000 * (time.perf_counter() - start))
        return pit

    def __str__(self):
        return f"{statistics.mean(self.milliseconds):.1f} ms a move"


def duel(ours, theirs, rules, **options):
    """Our standing, and the games. A forfeit would spoil the figure, so a warning is an error."""
    with warnings.catch_warnings():
        warnings.simplefilter("error", RuntimeWarning)
        result = match({"ours": ours, "theirs": theirs}, rules, seed=0, **options)
    standing = next(each for each in result.standings if each.name == "ours")
    print(f"{rules}: {standing.wins} won, {standing.draws} drawn, {standing.losses} lost")
    return standing, result.games


def score_error(standing):
    """The standard error of a duel's score, in percent, by the slope of the Elo curve."""
    slope = standing.score * (1 - standing.score) * log(10) / 400
    return 100 * slope * 2 * standing.elo_error
