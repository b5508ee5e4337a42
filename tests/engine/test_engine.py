"""The engine as a guest in a Python process: memory, signals, threads, forks and output."""

import pickle
import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from awale import Engine, Kalah, Oware, Position
from helpers import (
    assert_interrupted,
    in_forked_child,
    interrupted_on_seeing,
    releases_the_gil,
    with_little_memory,
)

SMALL, ENDLESS = Position(Kalah(5, 3)), Position(Kalah(6, 15))


@pytest.mark.parametrize("after", [0.01, 0.1, 0.4])
def test_ctrl_c_leaves_the_engine_right(after):
    engine = Engine()
    for endless in (engine.solve, engine.move_values, lambda p: engine.search(p, seconds=1e6)):
        assert_interrupted(lambda endless=endless: endless(ENDLESS), after)
    assert_interrupted(lambda: engine.search(Position(Oware()), depth=1000), after)
    assert engine.solve(Position(Kalah(6, 3))).value == 2


def test_seconds_stop_a_solve_on_any_thread():
    engine = Engine()
    with ThreadPoolExecutor() as pool:
        error = pool.submit(engine.solve, ENDLESS, seconds=0.05).exception(60)
    assert isinstance(error, TimeoutError)
    assert re.fullmatch(
        r"no exact answer within seconds=0.05: the value is from .* to .*", str(error)
    )
    assert engine.solve(SMALL, seconds=600).value == 6
    assert engine.move_values(SMALL, seconds=600) == engine.move_values(SMALL)


@pytest.mark.parametrize("method", ["solve", "move_values"])
def test_a_timeout_tells_only_true_bounds_and_keeps_the_work(method):
    truth, engine, seen = {"": 6, **Engine().move_values(SMALL)}, Engine(), set()
    for count in range(10**4):
        try:
            answer = getattr(engine, method)(SMALL, seconds=count / 5000)
            break
        except TimeoutError as error:
            pattern = r"value(?: of pit (\d))? is (?:from )?([-+]\d+)(?: to ([-+]\d+))?"
            seen.update(re.findall(pattern, str(error)))
    for pit, lower, upper in seen:
        assert int(lower) <= truth[pit and int(pit)] <= int(upper or lower)
    assert seen and {pit == "" for pit, _, _ in seen} == {method == "solve"}
    assert (answer.value == 6) if method == "solve" else ({"": 6, **answer} == truth)


def test_a_timeout_leaves_out_the_moves_that_were_not_begun():
    with pytest.raises(TimeoutError, match=r": the value of pit 0 is from [^;]*$"):
        Engine(threads=1).move_values(ENDLESS, seconds=0.02)


def test_releases_the_gil():
    assert releases_the_gil(lambda: Engine().solve(SMALL))
    assert not releases_the_gil(SMALL.fen)


def test_threads_may_search_both_games_with_one_engine():
    engine, starts = Engine(memory_mb=16), [Position(Oware()), SMALL, Position(Oware(5))] * 4
    with ThreadPoolExecutor(4) as pool:
        found = pool.map(lambda start: engine.search(start, seconds=0.02), starts)
    assert all(best.move in start.legal_moves() for start, best in zip(starts, found, strict=True))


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
            with pytest.raises(TimeoutError, match="another thread was using the engine"):
                engine.solve(SMALL, seconds=0.01)
            assert in_forked_child(lambda: engine.solve(SMALL).value) == 6
        finally:
            forked.set()
    assert isinstance(solve.exception(), EOFError)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize(
    ("memory_mb", "tablebase", "least", "work"),
    [
        (32, None, 16, "solve(Position(Kalah(5, 4)))"),
        (8, None, 1, "search(Position(Oware()), seconds=2)"),
        # The solver's table gets the share of the endgames that it has no need to build.
        (8, "Tablebase.build(Kalah(5), 16)", 6, "solve(Position(Kalah(5, 4)))"),
    ],
)
def test_stays_within_its_memory(memory_mb, tablebase, least, work):
    script = f"""
import re
from awale import *
def peak():
    return int(re.search(r"VmHWM:\\s+(\\d+)", open("/proc/self/status").read())[1]) / 1024
tablebase = {tablebase}
before = peak()
Engine(memory_mb={memory_mb}, tablebase=tablebase).{work}
print(peak() - before)
"""
    assert least < float(subprocess.check_output([sys.executable, "-c", script])) < memory_mb + 8


def test_progress(capsys):
    Engine().solve(SMALL)
    assert capsys.readouterr() == ("", "")
    Engine().solve(SMALL, progress=True)
    assert re.search(r"\r[\d.]+ s, [\d,]+ nodes, value \+6 *\n$", capsys.readouterr().err)
    Engine().move_values(SMALL, progress=True)
    assert re.search(r"value of pit [0-4] [-+]\d+ *\n$", capsys.readouterr().err)
    interrupted_on_seeing(
        r"value [-+]\d+ to [-+]\d+", lambda: Engine().solve(ENDLESS, progress=True)
    )


def test_progress_with_no_stderr_leaves_stdout_alone(capsys, monkeypatch):
    monkeypatch.setattr(sys, "stderr", None)
    assert Engine().solve(SMALL, progress=True).value == 6
    assert capsys.readouterr().out == ""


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
        (lambda: Engine(memory_mb=1.5), TypeError, "memory_mb must be an integer, not 1.5"),
        (lambda: Engine(threads=0), ValueError, "threads must be from 1 to 1024, not 0"),
        (lambda: Engine().solve(Kalah()), TypeError, "position must be a Position or a Game"),
        (
            lambda: Engine().solve(SMALL, progress="no"),
            TypeError,
            "progress must be True or False, not 'no'",
        ),
        (
            lambda: Engine().search(SMALL, depth=0),
            ValueError,
            "depth must be from 1 to 1000, not 0",
        ),
        (lambda: Engine().search(SMALL, seconds=-1), ValueError, "seconds .* not -1"),
        (lambda: Engine().search(SMALL, seconds=float("nan")), ValueError, "seconds .* not nan"),
        (
            lambda: Engine().search(SMALL, seconds="1"),
            TypeError,
            "seconds must be a number, not '1'",
        ),
        (lambda: Engine().solve(SMALL, seconds=-1), ValueError, "seconds .* not -1"),
        (lambda: Engine().move_values(SMALL, seconds="1"), TypeError, "seconds must be a number"),
    ],
)
def test_bad_arguments(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_goes_on_when_the_system_refuses_a_larger_table():
    setup = """
from awale import *
engine = Engine(memory_mb=2000, threads=1)
engine.solve(Position(Kalah(6, 1)))
"""
    assert with_little_memory(setup, "print(engine.solve(Position(Kalah(6, 3))).value)") == "2\n"
