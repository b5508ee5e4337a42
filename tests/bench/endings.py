"""Oware's endgames in use: python tests/bench/endings.py

It builds 20 seeds in a new process. Then one new default `Engine` plays 500 won or drawn
endings against a defender that picks at random among a tablebase's best moves. The first few
come before its own endgames have grown.
"""

import random
import resource
import subprocess
import sys
import tempfile

from awale import Engine, Game, Oware, Position, Side, Tablebase
from timing import median_times, report

ENDINGS, SECONDS, RULES = 500, 0.02, Oware(cycle="split")


def build_twenty_seeds():
    with tempfile.TemporaryDirectory() as folder:
        arguments = [f"{folder}/20", "--seeds", "20", "--rules", "Oware"]
        command = [sys.executable, "-m", "awale", "tablebase", *arguments]
        times = median_times(3, build=lambda: subprocess.run(command, check=True))
    print(f"20 seeds, every core: {times['build']:.1f} s")
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e9
    report("20 seeds, peak memory", peak, at_most=1.5, unit=" GB")


def value(tablebase, position):
    """The margin with play to the last seed. Under `RULES` it has the same winner."""
    return tablebase.probe(Position(tablebase.rules, position.south, position.north, position.turn))


def close_ending(rng, tablebase):
    """South moves, and perfect play draws or wins by so little that one seed's slip would show."""
    while True:
        seeds, rows = rng.randint(8, 14), [[0] * 7, [0] * 7]
        for _ in range(seeds):
            rng.choice(rows)[rng.randrange(6)] += 1
        rows[0][6] = rng.randint(24 - seeds, 24)
        rows[1][6] = 48 - seeds - rows[0][6]
        position = Position(RULES, *rows)
        if position.legal_moves() and 0 <= value(tablebase, position) <= 2:
            return position


def is_kept(start, engine, tablebase, rng):
    game = Game(start)
    while not game.outcome:
        position, moves = game.position, game.legal_moves()
        if position.turn == Side.SOUTH:
            game.push(engine.search(game, seconds=SECONDS).move)
        else:
            rng.shuffle(moves)
            game.push(min(moves, key=lambda pit, at=position: value(tablebase, at.play(pit))))
    south, north = game.outcome.scores
    return south - north >= min(value(tablebase, start), 1)


def keep_results():
    rng, engine, tablebase = random.Random(0), Engine(), Tablebase.build(RULES, 14)
    endings = [close_ending(rng, tablebase) for _ in range(ENDINGS)]
    print(f"{sum(value(tablebase, start) > 0 for start in endings)} of the endings are won")
    kept = [is_kept(start, engine, tablebase, rng) for start in endings]
    report("results kept", sum(kept), at_least=ENDINGS, unit="")
    print("slips at:", [number for number, ok in enumerate(kept, 1) if not ok])


if __name__ == "__main__":
    build_twenty_seeds()
    keep_results()
