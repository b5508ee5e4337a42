"""Each level of `Bot` against the one below: python tests/bench/ladder.py [LEVEL ...]

Level 1 meets random moves. Games begin at the usual start, the sides alternate, and a draw scores
a half. The spread is one standard error.
"""

import random
import statistics
import sys

from awale import Bot, Game, Kalah, Oware, Side
from timing import report

GAMES = {1: 2000, 2: 1000, 3: 1000, 4: 1000, 5: 1000, 6: 1000, 7: 1000, 8: 80}


def score(rules, level, games):
    rng, ours = random.Random(0), Bot(level, seed=1)
    theirs = Bot(level - 1, seed=2) if level > 1 else lambda game: rng.choice(game.legal_moves())
    points, lines = [], set()
    for number in range(games):
        game, side = Game(rules), Side(number % 2)
        while not game.outcome:
            game.push((ours if game.position.turn == side else theirs)(game))
        points.append({side: 100, None: 50}.get(game.outcome.winner, 0))
        lines.add(tuple(game.moves))
    return statistics.mean(points), statistics.stdev(points) / games**0.5, len(lines)


if __name__ == "__main__":
    for level in list(map(int, sys.argv[1:])) or GAMES:
        for rules in Kalah(), Oware():
            # At level 8 a game of Oware takes half a minute.
            games = GAMES[level] // (8 if (level, rules) == (8, Oware()) else 1)
            mean, error, different = score(rules, level, games)
            what = f"{rules}, level {level}, {different} different of {games} (± {error:.1f})"
            report(what, mean, at_least=60 if level > 1 else 55, unit="%")
            if level == 1:
                report(what, mean, at_most=75, unit="%")
