"""Reading a file of games, beside python-chess: python tests/bench/records.py

It needs `pip install chess`. Each reader runs in a new process, and keeps no game.
"""

import random
import subprocess
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

import chess.pgn

from awale import Game, Oware, write_games
from timing import Times

READERS = {
    "ogn": "games = awale.read_games(path)",
    "pgn": "file = open(path); games = iter(lambda: chess.pgn.read_game(file), None)",
}
TIMED = """
import sys, time, awale, chess.pgn
def peak():
    return int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) / 1024
path, before, start = sys.argv[1], peak(), time.perf_counter()
{}
print(sum(1 for _ in games), time.perf_counter() - start, peak() - before)
"""


def pair(rng):
    """A random game of Oware, and the PGN of a random game of chess with as many plies."""
    game, board = Game(Oware()), chess.Board()
    while not game.outcome and (moves := list(board.legal_moves)):
        game.push(rng.choice(game.legal_moves()))
        board.push(rng.choice(moves))
    return game, f"{chess.pgn.Game.from_board(board)}\n\n"


def read(path, count):
    script = TIMED.format(READERS[path.suffix[1:]])
    games, seconds, megabytes = subprocess.check_output(
        [sys.executable, "-c", script, path]
    ).split()
    assert int(games) == count
    return float(seconds), float(megabytes)


if __name__ == "__main__":
    rng = random.Random(0)
    games, texts = zip(*(pair(rng) for _ in range(500)), strict=True)
    print(f"{sum(len(game.moves) for game in games) / len(games):.0f} plies a game")
    with tempfile.TemporaryDirectory() as folder:
        ours, theirs = Path(folder, "games.ogn"), Path(folder, "games.pgn")
        for count, repeats in (10_000, 3), (100_000, 1):
            write_games(ours, islice(cycle(games), count))
            theirs.write_text("".join(islice(cycle(texts), count)))
            rounds = [(*read(ours, count), read(theirs, count)[0]) for _ in range(repeats)]
            seconds, megabytes, peer = zip(*rounds, strict=True)
            size = f"{count:,} games, {ours.stat().st_size / 2**20:.1f} MB"
            times = Times({"ours": seconds, "peer": peer})
            print(f"{size}: {times['ours']:.2f} s, {max(megabytes):.0f} MB")
            times.report("speed beside python-chess", "peer", "ours", at_least=20)
