"""Cold solves, beside other solvers: python tests/bench/solve.py [options]"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import median

from awale import Engine, Kalah, Position, Tablebase
from timing import median_times, report

# It gives the peers huge pages, which awale asks for itself.
ENVIRONMENT = {**os.environ, "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1"}


def run(command, text="", folder=None):
    """Runs a process, and returns its seconds, its peak memory in MB, and its output."""
    start = time.perf_counter()
    pipe = subprocess.PIPE
    streams = {"stdin": pipe, "stdout": pipe, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, text=True, cwd=folder, env=ENVIRONMENT, **streams) as process:
        process.stdin.write(text)
        process.stdin.close()
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return time.perf_counter() - start, usage.ru_maxrss / 1024, output


def solve(options, expected):
    """Runs `awale solve`, checks its value, and returns its seconds and its peak memory."""
    seconds, peak, output = run([sys.executable, "-m", "awale", "solve", *options.split()])
    assert int(output.split()[1]) == expected, output
    return seconds, peak


def measure(options, expected, rounds=3):
    """Prints the median time and peak memory of a solve, and returns the memory."""
    times, peaks = zip(*(solve(options, expected) for _ in range(rounds)), strict=True)
    spread = f"{min(times):.2f} to {max(times):.2f}"
    print(f"awale solve {options}: {median(times):.2f} s ({spread}), {median(peaks):.0f} MB")
    return median(peaks)


def irving(folder):
    """Kalah(6,4) with empty capture, at its best cold setting: 16-seed endgames, then -j -t 24."""
    with tempfile.TemporaryDirectory() as scratch:
        run([folder / "generator"], "4\nc 16\nq\n", scratch)
        *_, output = run([folder / "kalah-s", "-j", "-t", "24", "-e", "16", "s", "4"], "", scratch)
    assert re.search(r"\br 10\b", output), output


def cmancala(program):
    """Kalah(6,4) with no book, at its best cold setting found: 17-seed endgames and cache 26."""
    # Its value is wrong unless the stones are set after the endgames are built.
    settings = "book false", "egdb 17", "stones 4", "cache 26", "time 0", "depth 0"
    commands = *settings, "autoplay false", "player 1 ai", "start", "step", "last", "quit", ""
    with tempfile.TemporaryDirectory() as scratch:
        *_, output = run([program], "\n".join(commands), scratch)
    assert re.search(r"Evaluation: 8\b.*Solved: true", output, re.DOTALL), output


def compare(what, options, expected, peer, target):
    times = median_times(3, ours=partial(solve, options, expected), peer=peer)
    print(f"{what}: {times['ours']:.2f} s beside {times['peer']:.2f} s")
    times.report(what, "peer", "ours", at_least=target)


def larger_starts():
    measure("--capture empty --pits 5 --seeds 5", 2)
    measure("--capture empty --pits 5 --seeds 6", 2)
    measure("--seeds 5 --memory-mb 7000", 10)
    measure("--capture empty --seeds 5 --memory-mb 7000", 12)
    with tempfile.TemporaryDirectory() as folder:
        Tablebase.build(Kalah(capture="empty"), 26, path := Path(folder, "kalah.tb"))
        measure(f"--capture empty --seeds 5 --tablebase {path}", 12)
    values = Engine(memory_mb=7000).move_values(Position(Kalah(6, 5)))
    print(f"Kalah(6,5), standard capture: {values}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--cmancala", type=Path, metavar="PROGRAM", help="from github.com/LifesLight/CMancala")
    add("--irving", type=Path, metavar="DIR", help="with the programs of github.com/girving/kalah")
    add("--large", action="store_true", help="also the larger published sizes")
    arguments = parser.parse_args()
    measure("--capture empty", 10)
    measure("--threads 1", 8)
    report("Kalah(6,4), peak memory", measure("", 8), at_most=600, unit=" MB")
    if arguments.cmancala:
        peer = partial(cmancala, arguments.cmancala.resolve())
        compare("Kalah(6,4), beside CMancala", "", 8, peer, 30)
    if arguments.irving:
        peer = partial(irving, arguments.irving.resolve())
        compare("Kalah(6,4), beside Irving's", "--capture empty", 10, peer, 12)
    if arguments.large:
        larger_starts()
