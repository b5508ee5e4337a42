"""The engine as a guest in a Python process: memory, signals, threads, forks and output."""

import pickle
import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from awale import Engine, Kalah, Oware, Position
from helpers import assert_interrupted, command, in_forked_child, releases_the_gil
from samples import played

SMALL, ENDLESS = Position(Kalah(5, 3)), Position(Kalah(6, 15))


@pytest.mark.parametrize("after", [0.01, 0.1, 0.4])
def test_ctrl_c_leaves_the_engine_right(after):
    engine = Engine()
    for endless in (engine.solve, engine.move_values, lambda p: engine.search(p, seconds=1e6)):
        assert_interrupted(lambda endless=endless: endless(ENDLESS), after)
    assert_interrupted(lambda: engine.search(Position(Oware()), depth=1000), after)
    assert engine.solve(Position(Kalah(6, 3))).value == 2


def test_releases_the_gil():
    assert releases_the_gil(lambda: Engine().solve(SMALL))
    assert not releases_the_gil(SMALL.fen)


def test_threads_share_an_engine():
    engine, sizes = Engine(), {(4, 3): 6, (4, 4): 2, (5, 3): 6, (6, 2): 6}
    with ThreadPoolExecutor(4) as pool:
        values = pool.map(lambda size: engine.solve(Position(Kalah(*size))).value, [*sizes] * 5)
    assert list(values) == [*sizes.values()] * 5


def test_works_in_a_forked_child():
    engine = Engine()
    engine.solve(Position(Kalah(5, 2)))
    assert in_forked_child(lambda: engine.solve(SMALL).value) == 6


def test_works_in_a_child_forked_during_a_solve(monkeypatch):
    engine, solving, forked = Engine(), threading.Event(), threading.Event()

    class Stderr:
        def write(self, text):
            solving.set()
            if forked.is_set():
                raise EOFError

        def flush(self):
            pass

    monkeypatch.setattr(sys, "stderr", Stderr())
    with ThreadPoolExecutor() as pool:
        solve = pool.submit(engine.solve, ENDLESS, progress=True)
        try:
            assert solving.wait(60)
            assert engine.search(SMALL, seconds=0.01).move in SMALL.legal_moves()
            assert in_forked_child(lambda: engine.solve(SMALL).value) == 6
        finally:
            forked.set()
    assert isinstance(solve.exception(), EOFError)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_stays_within_its_memory():
    script = """
import re, awale
def peak():
    return int(re.search(r"VmHWM:\\s+(\\d+)", open("/proc/self/status").read())[1]) / 1024
before = peak()
awale.Engine(memory_mb=32).solve(awale.Position(awale.Kalah(5, 4)))
print(peak() - before)
"""
    assert 16 < float(subprocess.check_output([sys.executable, "-c", script])) < 32 + 8


def test_progress(capsys):
    Engine().solve(SMALL)
    assert capsys.readouterr() == ("", "")
    Engine().solve(SMALL, progress=True)
    assert re.search(r"\r[\d.]+ s, [\d,]+ nodes, value \+6 *\n$", capsys.readouterr().err)
    Engine().move_values(SMALL, progress=True)
    assert "value of pit 4" in capsys.readouterr().err
    assert_interrupted(lambda: Engine().solve(ENDLESS, progress=True), 0.3)
    assert re.search(r"value [-+]\d+ to [-+]\d+", capsys.readouterr().err)


def test_an_analysis_is_a_value():
    analysis = Engine().solve(SMALL)
    assert {pickle.loads(pickle.dumps(analysis))} == {analysis}
    assert type(analysis.line) is list


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: Engine(memory_mb=0), ValueError, "memory_mb must be at least 1, not 0"),
        (lambda: Engine(memory_mb=-5), ValueError, "memory_mb .* not -5"),
        (lambda: Engine(memory_mb=10**12), MemoryError, "memory_mb is too large"),
        (lambda: Engine(memory_mb=10**30), MemoryError, "memory_mb is too large"),
        (lambda: Engine(memory_mb=1.5), TypeError, "memory_mb"),
        (lambda: Engine(threads=0), ValueError, "threads"),
        (lambda: Engine().solve(Kalah()), TypeError, "position must be a Position or a Game"),
        (lambda: Engine().solve(SMALL, progress="no"), TypeError, "progress"),
        (lambda: Engine().search(SMALL, depth=0), ValueError, "depth"),
        (lambda: Engine().search(SMALL, seconds=-1), ValueError, "seconds .* not -1"),
        (lambda: Engine().search(SMALL, seconds=float("nan")), ValueError, "seconds .* not nan"),
        (lambda: Engine().search(SMALL, seconds="1"), TypeError, "seconds"),
    ],
)
def test_bad_arguments(call, error, message):
    with pytest.raises(error, match=message):
        call()


@pytest.mark.parametrize(
    ("arguments", "position"),
    [
        ("--pits 4 --seeds 3 --capture empty --threads 1", Position(Kalah(4, 3, capture="empty"))),
        ("1-2-3-4-5-6-N --memory-mb 8", Position(Kalah(2), [1, 2, 5], [3, 4, 6], 1)),
    ],
)
def test_the_command(arguments, position):
    status, out, err = command("solve", *arguments.split())
    value, move, line = (text.split(": ")[1].split() for text in out.splitlines())
    analysis = Engine().solve(position)
    assert (status, err, int(value[0]), int(move[0])) == (0, "", analysis.value, analysis.move)
    assert played(position, *map(int, line)).outcome


@pytest.mark.parametrize(
    "arguments",
    [
        "1-2-S",
        "1-2-3-4-S --pits 2",
        "--pits 9",
        "--seeds x",
        "--capture all",
        "--memory-mb " + "9" * 12,
    ],
)
def test_the_command_refuses_in_one_line(arguments):
    status, out, err = command("solve", *arguments.split())
    assert (status, out, len(err.splitlines())) == (2, "", 1)


@pytest.mark.skipif(sys.platform != "linux", reason="limits the address space")
def test_goes_on_when_the_system_refuses_a_larger_table():
    script = """
import resource, awale
engine, start = awale.Engine(memory_mb=2000, threads=1), awale.Position(awale.Kalah(6, 3))
engine.solve(awale.Position(awale.Kalah(6, 1)))
size = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (size + (40 << 20),) * 2)
print(engine.solve(start).value)
"""
    assert subprocess.check_output([sys.executable, "-c", script]).split() == [b"2"]
