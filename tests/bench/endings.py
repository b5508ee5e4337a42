"""Oware's endgames in use: python tests/bench/endings.py

It builds 20 seeds in a new process. Then one new default `Engine` plays 500 won or drawn
endings against a defender that picks at random among a tablebase's best moves.
"""

import random
import resource
import subprocess
import sys
import tempfile
import time

from awale import Engine, Game, Oware, Position, Side, Tablebase
from timing import report

ENDINGS, SECONDS, RULES = 500, 0.02, Oware(cycle="split")


def build_twenty_seeds():
    with tempfile.TemporaryDirectory() as folder:
        start, arguments = (
            time.perf_counter(),
            [f"{folder}/20", "--seeds", "20", "--rules", "Oware"],
        )
        subprocess.run([sys.executable, "-m", "awale", "tablebase", *arguments], check=True)
        print(f"20 seeds, every core: {time.perf_counter() - start:.1f} s")
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e9
    report("20 seeds, peak memory", peak, at_most=1.5, unit=" GB")


def close_ending(rng, tablebase):
    """South moves, and perfect play draws or wins by so little that one seed's slip would show."""
    while True:
        seeds, rows = rng.randint(8, 14), [[0] * 7, [0] * 7]
        for _ in range(seeds):
            rng.choice(rows)[rng.randrange(6)] += 1
        rows[0][6] = rng.randint(24 - seeds, 24)
        rows[1][6] = 48 - seeds - rows[0][6]
        position = Position(RULES, *rows)
        if position.legal_moves() and 0 <= tablebase.probe(position) <= 2:
            return position


def keep_results():
    rng, engine, tablebase = random.Random(0), Engine(), Tablebase.build(RULES, 14)
    kept, wins = 0, 0
    for number, game in enumerate([Game(close_ending(rng, tablebase)) for _ in range(ENDINGS)]):
        is_won = tablebase.probe(game) > 0
        while not game.outcome:
            position, moves = game.position, game.legal_moves()
            if position.turn == Side.SOUTH:
                game.push(engine.search(game, seconds=SECONDS).move)
            else:
                rng.shuffle(moves)
                game.push(min(moves, key=lambda pit, at=position: tablebase.probe(at.play(pit))))
        wins += is_won
        if game.outcome.winner == Side.SOUTH or (game.outcome.winner is None and not is_won):
            kept += 1
        else:
            print(f"ending {number} slipped: {game.start.fen()}")
    report(
        f"results kept, of {wins} won and {ENDINGS - wins} drawn", kept, at_least=ENDINGS, unit=""
    )


if __name__ == "__main__":
    build_twenty_seeds()
    keep_results()
