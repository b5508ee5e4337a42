"""How often the result of an ending of Oware is proven: python tests/bench/winners.py

The rules are the default ones. Each ending is a random position with 6 to 14 seeds in play, from a
game of its own, and has that game's history. A new engine analyses it for up to 2 seconds, as
`awale analyse` does.
"""

import random
import time
from statistics import median

from awale import Engine, Oware
from chances import LEVELS, bot_game
from review import in_play
from timing import report

ENDINGS, SECONDS, SEEDS = 300, 2, range(6, 15)


def endings(rng, levels):
    while True:
        game, found = bot_game(rng, Oware(), levels), []
        while game.moves:
            game.pop()
            if in_play(game.position) in SEEDS:
                found.append(game.copy())
        if found:
            yield rng.choice(found)


def seconds_to_prove(game):
    """None if the result is still open when the time is up."""
    start = time.perf_counter()
    for moves in Engine().analyse(game, seconds=SECONDS):
        low, high = map(max, zip(*(each.bounds for each in moves), strict=True))
        if low > 0 or high < 0 or low == high:
            return time.perf_counter() - start
    return None


def measure(levels):
    games = endings(random.Random(1), levels)
    times = [seconds_to_prove(next(games)) for _ in range(ENDINGS)]
    proven = [each for each in times if each is not None]
    what = f"levels {list(levels)}, {len(proven)} of {ENDINGS} proven"
    report(
        f"{what}, half in {median(proven):.2f} s",
        100 * len(proven) / ENDINGS,
        at_least=80,
        unit="%",
    )


if __name__ == "__main__":
    measure(LEVELS)
    measure([7])
