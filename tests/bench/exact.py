"""Exact work beside a solve of Kalah(6,4), each in a new process: python tests/bench/exact.py"""

import sys
from functools import partial

from solve import run
from timing import median_times, report

ANALYSE = (
    "*_, last = Engine().analyse(Position({})); print(sorted((a.move, a.value) for a in last))"
)
SOLVE = "best = Engine({}).solve(Position({})); print(best.value, best.line)"
AVALANCHE = "Kalah(capture='none', relay=True)"
BASELINE = SOLVE.format("", "Kalah()")
# The code, the rounds, and any target: the most time, as a multiple of the baseline's.
WORKS = {
    "solve Mangala": (SOLVE.format("", "Mangala()"), 9, 3),
    "analyse Kalah(6,4)": (ANALYSE.format("Kalah()"), 7, None),
    "analyse avalanche": (ANALYSE.format(AVALANCHE), 7, None),
    "solve Kalah(6,5)": (SOLVE.format("memory_mb=7000", "Kalah(6, 5)"), 3, None),
    "solve with no capture": (SOLVE.format("memory_mb=8000", "Kalah(capture='none')"), 5, 15),
}


def in_new_process(code, results):
    results.append(run([sys.executable, "-c", f"from awale import *; {code}"]))


if __name__ == "__main__":
    for name, (code, rounds, target) in WORKS.items():
        work = partial(in_new_process, code, results := [])
        times = median_times(rounds, baseline=partial(in_new_process, BASELINE, []), work=work)
        _, peaks, answers = zip(*results, strict=True)
        assert len(set(answers)) == 1, name
        print(f"{name}: {times['work']:.1f} s beside {times['baseline']:.1f} s")
        times.report("  time", "work", "baseline", at_most=target)
        report("  peak memory", max(peaks), at_most=8000, unit=" MB")
