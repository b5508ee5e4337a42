"""Exact work and playouts, each in a new process: python tests/bench/exact.py [PYTHON]

PYTHON is the interpreter of another build of awale, whose answers must be the same.
"""

import random
import sys
from functools import partial

from awale import Kalah, Position
from solve import run
from timing import median_times, report

ANALYSE = (
    "*_, last = Engine().analyse(Position({})); print(sorted((a.move, a.value) for a in last))"
)
SOLVE = "best = Engine({}).solve(Position({})); print(best.value, best.line)"
AVALANCHE = "Kalah(capture='none', relay=True)"


def early_boards(size, rng):
    """A tenth of the boards of random games of Kalah that have 37 to 48 seeds in play."""
    position, boards = Position(Kalah()), []
    while len(boards) < size:
        position = position.play(rng.choice(position.legal_moves()))
        if position.is_over or sum(position.south[:-1] + position.north[:-1]) < 37:
            position = Position(Kalah())
        elif rng.random() < 0.1:
            boards.append(position.board)
    return boards


BOARDS = early_boards(40, random.Random(1))
# The code, the rounds, and the target against commit 2fa80da.
WORKS = {
    "solve Kalah(6,4)": (SOLVE.format("", "Kalah()"), 9, 1),
    "analyse Kalah(6,4)": (ANALYSE.format("Kalah()"), 7, 1.8),
    "analyse avalanche": (ANALYSE.format(AVALANCHE), 5, 6),
    "solve Kalah(6,3), no capture": (SOLVE.format("", "Kalah(6, 3, capture='none')"), 9, 6),
    "avalanche's tablebase of 19 seeds": (f"Tablebase.build({AVALANCHE}, 19)", 3, 3),
    "move_values_batch of 40 early boards": (
        f"print(Engine().move_values_batch(Kalah(), {BOARDS})[0].tolist())",
        3,
        1.5,
    ),
    "playouts of Kalah": ("print(Position(Kalah()).playouts(10**7, seed=1, threads=1))", 7, 1.4),
    "playouts of Oware": ("print(Position(Oware()).playouts(10**6, seed=1, threads=1))", 7, 1),
}


def in_new_process(python, code, results):
    results.append(run([python, "-c", f"from awale import *; {code}"]))


def compare(name, code, rounds, target, other):
    ours, theirs = [], []
    works = {"ours": partial(in_new_process, sys.executable, code, ours)}
    if other:
        works["other"] = partial(in_new_process, other, code, theirs)
    times = median_times(rounds, **works)
    assert len({output for *_, output in ours + theirs}) == 1, name
    each = " beside ".join(f"{seconds:.2f} s" for seconds in times.values())
    print(f"{name}: {each}, {max(peak for _, peak, _ in ours):.0f} MB")
    if other:
        times.report("  speed", "other", "ours", at_least=target)


def beside_kalah(name, code, rounds, target):
    """Compares a solve with that of standard Kalah(6,4), and returns its peak memory."""
    codes, results = {"Kalah": SOLVE.format("", "Kalah()"), name: code}, []
    works = {name: partial(in_new_process, sys.executable, codes[name], results) for name in codes}
    times, peak = median_times(rounds, **works), max(peak for _, peak, _ in results)
    print(f"solve {name}: {times[name]:.1f} s, {peak:.0f} MB")
    times.report("  time beside Kalah(6,4)", name, "Kalah", at_most=target)
    return peak


if __name__ == "__main__":
    for name, (code, rounds, target) in WORKS.items():
        compare(name, code, rounds, target, sys.argv[1] if sys.argv[1:] else None)
    beside_kalah("Mangala", SOLVE.format("", "Mangala()"), 9, 3)
    none = SOLVE.format("memory_mb=8000", "Kalah(capture='none')")
    peak = beside_kalah("Kalah(6,4), no capture", none, 5, 15)
    report("  peak memory", peak, at_most=8000, unit=" MB")
