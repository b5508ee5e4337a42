"""What short calls and long games cost: python tests/bench/calls.py"""

import copy
import pickle
import random
import sys
from functools import partial
from pathlib import Path
from timeit import Timer

from awale import Engine, Game, Kalah, Oware, Position
from timing import median_times

sys.path.append(str(Path(__file__).parent.parent))
from samples import quiet_game, random_game

CALLS = 2000


def short_calls(rules):
    names = {"start": Position(rules), "engine": Engine()}
    names["game"] = random_game(random.Random(0), rules, 20)
    calls = [
        "start.play(0)",
        "start.playouts(1)",
        "engine.search(start, depth=1)",
        "engine.search(game, depth=1)",
    ]
    timers = {call: partial(Timer(call, globals=names).timeit, CALLS) for call in calls}
    times = median_times(100, **timers)
    print(f"{rules}, {calls[0]}: {times[calls[0]] / CALLS * 1e9:.0f} ns")
    for call in calls[1:]:
        times.report(f"{rules}, {call} in calls of play", call, calls[0], at_most=40, unit="")


def long_games():
    for length in (10_000, 100_000):
        game = quiet_game(length, Oware(6, 21))
        times = median_times(
            5,
            reading=partial(Game.from_ogn, game.ogn()),
            unpickling=partial(pickle.loads, pickle.dumps(game)),
            copying=partial(copy.copy, game),
        )
        each = ", ".join(f"{name} {1000 * seconds:.1f} ms" for name, seconds in times.items())
        print(f"{length:,} moves with no capture: {each}")


if __name__ == "__main__":
    short_calls(Kalah())
    short_calls(Oware())
    long_games()
