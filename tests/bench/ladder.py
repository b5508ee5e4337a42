"""Rates the levels of `Bot`, with level 0 at 0: python tests/bench/ladder.py [TOP_LEVEL]

Each level plays a match against the one below. Its rating is the sum of the gaps up to it.
"""

import sys
from math import hypot

from awale import Kalah, Mangala, Oware
from duel import duel, score_error
from timing import report

GAMES = 2000
# Level 8 takes half a second a move.
TOP_GAMES = {Kalah(): 80, Mangala(): 80, Oware(): 20}


def climb(rules, top_level):
    elo = error = 0
    for level in range(1, top_level + 1):
        games = TOP_GAMES[rules] if level == 8 else GAMES
        upper, _ = duel(level, level - 1, rules, games=games)
        # The two ratings of a match average 0, so the gap is twice the upper one.
        elo, error = elo + 2 * upper.elo, hypot(error, 2 * upper.elo_error)
        what = f"level {level}, Elo {elo:.0f} ± {error:.0f}, score (± {score_error(upper):.1f})"
        report(what, 100 * upper.score, at_least=60 if level > 1 else 55, unit="%")
        if level < 8:
            report(what, 100 * upper.score, at_most=85 if level > 1 else 75, unit="%")


if __name__ == "__main__":
    for rules in TOP_GAMES:
        climb(rules, int(sys.argv[1]) if sys.argv[1:] else 8)
