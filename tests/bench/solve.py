"""Cold solves, beside Geoffrey Irving's solver: python tests/bench/solve.py [--peer DIR] [--large]

DIR holds the programs `generator` and `kalah-s`, built from github.com/girving/kalah.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from awale import Engine, Kalah, Position, Tablebase
from timing import Times, report


def run(command, text="", folder=None):
    """Runs a process, and returns its seconds, its peak memory in MB, and its output."""
    start = time.perf_counter()
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, cwd=folder) as process:
        process.stdin.write(text)
        process.stdin.close()
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return time.perf_counter() - start, usage.ru_maxrss / 1024, output


def ours(options, expected):
    seconds, peak, output = run([sys.executable, "-m", "awale", "solve", *options.split()])
    value = int(output.split()[1])
    remark = "" if value == expected else f", EXPECTED {expected}"
    print(f"awale solve {options}: value {value}{remark}, {seconds:.2f} s, {peak:.0f} MB")
    return seconds, peak


def peer(folder):
    """Kalah(6,4) at the peer's best cold setting: 16-seed endgames, then -j -t 24."""
    with tempfile.TemporaryDirectory() as scratch:
        build, _, _ = run([folder / "generator"], "4\nc 16\nq\n", scratch)
        search, _, output = run(
            [folder / "kalah-s", "-j", "-t", "24", "-e", "16", "s", "4"], "", scratch
        )
    assert re.search(r"\br 10\b", output), output
    print(f"peer: {build:.2f} s to build, {search:.2f} s to search")
    return build + search


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", type=Path, metavar="DIR")
    parser.add_argument("--large", action="store_true", help="also the larger published sizes")
    arguments = parser.parse_args()
    rounds = [
        (
            ours("--capture empty", 10),
            ours("--capture empty --threads 1", 10),
            arguments.peer and peer(arguments.peer.resolve()),
        )
        for _ in range(3)
    ]
    default, single, theirs = zip(*rounds, strict=True)
    report("Kalah(6,4), peak memory", max(peak for _, peak in default), at_most=600, unit=" MB")
    if arguments.peer:
        default, single = ([seconds for seconds, _ in runs] for runs in (default, single))
        times = Times({"default": default, "single": single, "peer": theirs})
        times.report("Kalah(6,4), speed beside the peer", "peer", "default", at_least=12)
        times.report("on one thread", "peer", "single")
    ours("--capture standard", 8)
    if arguments.large:
        ours("--capture empty --pits 5 --seeds 5", 2)
        ours("--capture empty --pits 5 --seeds 6", 2)
        seconds, peak = ours("--capture empty --seeds 5 --memory-mb 7000", 12)
        report("Kalah(6,5), peak memory", peak, at_most=8000, unit=" MB")
        if arguments.peer:
            report("Kalah(6,5), beside the peer's (6,4)", seconds / times["peer"], at_most=1.25)
        with tempfile.TemporaryDirectory() as folder:
            Tablebase.build(Kalah(capture="empty"), 26, path := Path(folder, "kalah.tb"))
            ours(f"--capture empty --seeds 5 --tablebase {path}", 12)
        ours("--capture standard --seeds 5 --memory-mb 7000", 10)
        start = time.perf_counter()
        values = Engine(memory_mb=7000).move_values(Position(Kalah(6, 5)))
        print(f"Kalah(6,5), standard capture: {values}, {time.perf_counter() - start:.0f} s")
