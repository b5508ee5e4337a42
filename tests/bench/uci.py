"""Oware against any UCI engine: python tests/bench/uci.py COMMAND [--ms 50] [--peer-ms 50]

Each two-move opening is played from both sides, and `Game` is the referee. One default `Engine`,
on one thread and with no file, plays the whole match. A draw scores a half.
"""

import argparse
import shlex
import subprocess

from awale import Engine, Oware
from duel import Timed, duel
from timing import report

LETTERS = "ABCDEF", "abcdef"
GAMES, OPENING_MOVES = 2 * 36, 2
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


def against(peer, our_ms, their_ms):
    engine = Engine(threads=1)
    ours = Timed(lambda game: engine.search(game, seconds=our_ms / 1000).move)
    theirs = Timed(lambda game: peer.move(game, their_ms))

    def peers_move(game):
        is_first_move = len(game.moves) < OPENING_MOVES + 2
        if is_first_move:
            peer.new_game()
        return theirs(game)

    standing, _ = duel(ours, peers_move, Oware(), games=GAMES, opening=OPENING_MOVES, progress=True)
    print(f"ours took {ours}, and the peer {theirs}")
    target = TARGETS.get((our_ms, their_ms), 50)
    report(f"{our_ms} ms against {their_ms} ms", 100 * standing.score, at_least=target, unit="%")
    report("worst overrun", max(ours.milliseconds) - our_ms, at_most=50, unit=" ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("command", help="starts the peer")
    parser.add_argument("--ms", type=int, default=50, help="our time a move")
    parser.add_argument("--peer-ms", type=int, default=50, help="the peer's")
    options, pipe = parser.parse_args(), subprocess.PIPE
    with subprocess.Popen(shlex.split(options.command), stdin=pipe, stdout=pipe, text=True) as peer:
        try:
            against(Peer(peer), options.ms, options.peer_ms)
        finally:
            peer.kill()
