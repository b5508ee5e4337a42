"""Oware against any UCI engine: python tests/bench/uci.py COMMAND [--ms 50] [--peer-ms 50]

Each two-move opening is played from both sides, and `Game` is the referee. One default `Engine`,
on one thread and with no file, plays the whole match. A draw scores a half.
"""

import argparse
import shlex
import statistics
import subprocess
import time
from itertools import product

from awale import Engine, Game, Oware, Side
from timing import report

LETTERS = "ABCDEF", "abcdef"
TARGETS = {(50, 50): 95, (10, 100): 90}


class Peer:
    """An engine that takes a game's moves as one word of letters, as Aualé's engines do."""

    def __init__(self, process):
        self.process = process
        self.ask("uci", until="uciok")

    def ask(self, *commands, until):
        """The words after `until` in the first answer that starts with it."""
        print(*commands, sep="\n", file=self.process.stdin, flush=True)
        for line in self.process.stdout:
            if line.split()[:1] == [until]:
                return line.split()[1:]
        raise SystemExit(f"the peer ended without {until}")

    def new_game(self):
        self.ask("ucinewgame", "isready", until="readyok")

    def move(self, game, milliseconds):
        moves = "".join(LETTERS[move.side][move.pit] for move in game.moves)
        commands = f"position startpos moves {moves}", f"go movetime {milliseconds}"
        return LETTERS[game.position.turn].index(self.ask(*commands, until="bestmove")[0])


def match(peer, ours, theirs):
    engine, points, times = Engine(threads=1), [], {"ours": [], "the peer's": []}
    for *opening, side in product(range(6), range(6), Side):
        game = Game(Oware())
        for pit in opening:
            game.push(pit)
        peer.new_game()
        while not game.outcome:
            start, is_ours = time.perf_counter(), game.position.turn == side
            pit = (
                engine.search(game, seconds=ours / 1000).move
                if is_ours
                else peer.move(game, theirs)
            )
            times["ours" if is_ours else "the peer's"].append(1000 * (time.perf_counter() - start))
            game.push(pit)
        points.append({side: 1, None: 0.5}.get(game.outcome.winner, 0))
        print(f"{opening} as {side.name}: {points[-1]}, {game.outcome.scores}", flush=True)
    print(f"{points.count(1)} won, {points.count(0.5)} drawn, {points.count(0)} lost")
    for whose, spent in times.items():
        print(f"mean time a move, {whose}: {statistics.mean(spent):.1f} ms")
    score = 100 * statistics.mean(points)
    report(
        f"{ours} ms against {theirs} ms", score, at_least=TARGETS.get((ours, theirs), 50), unit="%"
    )
    report("worst overrun", max(times["ours"]) - ours, at_most=50, unit=" ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("command", help="starts the peer")
    parser.add_argument("--ms", type=int, default=50, help="our time a move")
    parser.add_argument("--peer-ms", type=int, default=50, help="the peer's")
    options, pipe = parser.parse_args(), subprocess.PIPE
    with subprocess.Popen(shlex.split(options.command), stdin=pipe, stdout=pipe, text=True) as peer:
        try:
            match(Peer(peer), options.ms, options.peer_ms)
        finally:
            peer.kill()
