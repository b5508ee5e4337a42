"""Oware against another build of awale: python tests/bench/release.py PYTHON [--ms 10]

PYTHON is the interpreter that has the other build. Distinct openings of four random moves are each
played from both sides. Two matches run at once, each on half of them. A match has two default
engines, with one thread and no file, which are kept from game to game. A draw scores a half.
"""

import argparse
import random
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from awale import Game, Oware, Side
from timing import report

OPENINGS, OPENING_MOVES = 200, 4
MATCHES = 2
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


class Player:
    """An engine in a process of its own, so that both builds are timed alike."""

    def __init__(self, python, milliseconds, stack):
        command, pipe = [python, "-c", PLAYER, str(milliseconds / 1000)], subprocess.PIPE
        self.process = stack.enter_context(
            subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True)
        )
        self.times = []

    def move(self, game):
        start = time.perf_counter()
        print(*(move.pit for move in game.moves), file=self.process.stdin, flush=True)
        pit = int(self.process.stdout.readline())
        self.times.append(1000 * (time.perf_counter() - start))
        return pit


def openings():
    lines = [[]]
    for _ in range(OPENING_MOVES):
        lines = [[*line, pit] for line in lines for pit in game_after(line).legal_moves()]
    return random.Random(0).sample(lines, OPENINGS)


def game_after(pits):
    game = Game(Oware())
    for pit in pits:
        game.push(pit)
    return game


def play(opening, side, ours, theirs):
    """Our points as `side`."""
    game = game_after(opening)
    while not game.outcome:
        game.push((ours if game.position.turn == side else theirs).move(game))
    return {side: 1, None: 0.5}.get(game.outcome.winner, 0)


def match(python, milliseconds, share):
    """Our points in both games of each opening."""
    with ExitStack() as stack:
        ours, theirs = (Player(each, milliseconds, stack) for each in (sys.executable, python))
        pairs = [[play(opening, side, ours, theirs) for side in Side] for opening in share]
    means = [f"{statistics.mean(player.times):.1f} ms" for player in (ours, theirs)]
    print(f"mean time a move: ours {means[0]}, the other build's {means[1]}")
    return pairs


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("python", help="the interpreter that has the other build")
    parser.add_argument("--ms", type=int, default=10, help="the time a move")
    options = parser.parse_args()
    chosen = openings()
    with ThreadPoolExecutor(MATCHES) as pool:
        shares = [chosen[first::MATCHES] for first in range(MATCHES)]
        results = pool.map(lambda share: match(options.python, options.ms, share), shares)
        pairs = [pair for result in results for pair in result]
    points = [points for pair in pairs for points in pair]
    error = 100 * statistics.stdev(map(statistics.mean, pairs)) / len(pairs) ** 0.5
    print(f"{points.count(1)} won, {points.count(0.5)} drawn, {points.count(0)} lost")
    report(f"score (± {error:.1f})", 100 * statistics.mean(points), at_least=TARGET, unit="%")
