"""Oware against another build of awale: python tests/bench/release.py PYTHON [--ms 10]

PYTHON is the interpreter that has the other build. Distinct openings of four random moves are each
played from both sides, two games at a time. Each of those has two default engines, with one thread
and no file, which are kept from game to game. A draw scores a half.
"""

import argparse
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from awale import Oware
from duel import Timed, duel, score_error
from timing import report

OPENING_MOVES, GAMES_AT_ONCE = 4, 2
# In percent, against commit 6b21655.
TARGET = 62
# Reads the pits of a game on each line, and answers with its move.
PLAYER = """
import sys
from awale import Engine, Game, Oware
engine, seconds = Engine(threads=1), float(sys.argv[1])
for line in sys.stdin:
    game = Game(Oware())
    for pit in line.split():
        game.push(int(pit))
    print(engine.search(game, seconds=seconds).move, flush=True)
"""


class Build(threading.local):
    """For each thread, an engine in a process of its own, so that both builds are timed alike."""

    def __init__(self, python, milliseconds, stack):
        command, pipe = [python, "-c", PLAYER, str(milliseconds / 1000)], subprocess.PIPE
        self.process = stack.enter_context(
            subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True)
        )

    def __call__(self, game):
        print(*(move.pit for move in game.moves), file=self.process.stdin, flush=True)
        return int(self.process.stdout.readline())


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("python", help="the interpreter that has the other build")
    parser.add_argument("--ms", type=int, default=10, help="the time a move")
    parser.add_argument("--games", type=int, default=400)
    options = parser.parse_args()
    with ExitStack() as stack, ThreadPoolExecutor(GAMES_AT_ONCE) as pool:
        pythons = sys.executable, options.python
        ours, theirs = (Timed(Build(python, options.ms, stack)) for python in pythons)
        standing, _ = duel(
            ours, theirs, Oware(), games=options.games, opening=OPENING_MOVES, executor=pool
        )
    print(f"ours took {ours}, and the other build {theirs}")
    report(
        f"score (± {score_error(standing):.1f})", 100 * standing.score, at_least=TARGET, unit="%"
    )
