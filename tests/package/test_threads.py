"""The package among other threads, with or without the GIL."""

import contextlib
import copy
import os
import pickle
import random
import signal
import sys
import sysconfig
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from awale import Engine, Game, Kalah, Oware, Position, VectorGame, play, play_batch
from helpers import assert_interrupted, in_forked_child, python


def together(*works):
    """The results of `works`, each on its own thread."""
    barrier = threading.Barrier(len(works))
    with ThreadPoolExecutor(len(works)) as pool:
        return list(pool.map(lambda work: (barrier.wait(), work())[1], works))


@pytest.mark.skipif(not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="has a GIL")
def test_leaves_the_gil_off():
    assert not sys._is_gil_enabled()


def test_the_core_runs_no_python_code():
    """A daemon thread that did could abort the process at exit."""
    script = """
import copy, pickle, sys, awale
from awale import *
inside, called = [], []
def track(frame, event, function):
    if event == "call" and any(inside):
        called.append(frame.f_code.co_name)
    elif event == "c_call":
        inside.append("awale" in f"{function.__module__} {type(function.__self__).__module__}")
    elif event in ("c_return", "c_exception") and inside:
        inside.pop()
sys.setprofile(track)
engine, game = Engine(), Game(Kalah(4, 3))
engine.solve(game, progress=True), engine.move_values(game), game.position.playouts(5000)
while not game.outcome:
    game.push(engine.search(game, depth=2).move)
game.svg(), game.position._repr_svg_(), game.pop(), game.start.perft(9), Game.from_ogn(game.ogn())
pickle.loads(pickle.dumps(game)), draw(*play([4] * 7, [4] * 7, 2))
for wrong in (game.moves[0], Side.NORTH):
    try:
        Position(wrong)
    except TypeError:
        pass
sys.setprofile(None)
print(called)
"""
    assert python(script).stdout == "[]\n"


def test_daemon_threads_do_not_abort_the_exit():
    script = """
import io, os, sys, threading, time
from awale import *
sys.stderr, engine, start = io.StringIO(), Engine(), Position(Kalah(4, 3))
def self_play():
    game = Game(start)
    while not game.outcome:
        game.push(engine.search(game, depth=1).move), game.position.turn, game.moves
def forever(work):
    while True:
        work()
for work in (start.svg, self_play, lambda: Engine().solve(start, progress=True)):
    threading.Thread(target=forever, args=[work], daemon=True).start()
time.sleep(0.02)
class Slow:
    def __del__(self, now=time.perf_counter, release_the_gil=os.stat):
        end = now() + 0.02  # On Windows, `time.sleep` no longer works so late.
        while now() < end:
            release_the_gil(".")
sys.modules["slow"] = Slow()
"""
    runs = [python(script) for _ in range(8)]
    assert [(run.returncode, run.stderr) for run in runs] == [(0, "")] * 8


def test_the_smallest_thread_stack_holds():
    """Newer CPythons crash on a smaller stack even without awale.

    3.13 takes 32 KiB to report a module's missing attribute. From 3.14, a thread with under 80 KiB
    puts off freeing containers for ever, and the collector then trips over a dead weak reference.
    """
    script = """
import numpy.ma, sys, threading, awale._batch.arrays  # An import needs a larger stack.
from awale import *
rows = numpy.ones((50, 7), int)
def work():
    engine, long_turn = Engine(), Position(Kalah(6, 1), [6, 4, 2, 3, 1, 1, 0], [9] * 7)
    for _ in range(2):
        engine.solve(Position(Kalah(2, 60))), engine.move_values(Position(Kalah(2, 61)))
    engine.search(long_turn, depth=1), engine.search(Position(Oware(1, 100)), depth=1000)
    engine.search(Position(Oware(2, 60)), seconds=0.05)
    play_batch(rows, rows, 1), VectorGame(Oware(), 9).step([0] * 9), Game.from_ogn("Ff").svg()
    for games in (1, 50, 5000):
        long_turn.playouts(games), Position(Oware()).playouts(games)
    exact = Oware(cycle="split", end_at_majority=False)
    ending = Position(exact, [1, 0, 1, 0, 1, 0, 0], [0, 1, 0, 1, 0, 1, 0])
    engine = Engine(tablebase=Tablebase.build(exact, 6))
    for _ in range(2):
        engine.solve(ending), engine.search_moves(Position(Oware(2, 3)), depth=30)
        engine.search(Position(Oware()), seconds=0.01)
    print(Position(Oware(1, 100)).perft(10_000))
least = 128 if sys.version_info >= (3, 14) else 64 if sys.version_info >= (3, 13) else 32
for size in (least, 64, 128):
    try:
        threading.stack_size(size << 10)
        break
    except ValueError:
        pass
threading.Thread(target=work).start()
"""
    run = python(script)
    assert (run.returncode, run.stdout, run.stderr) == (0, "1\n", "")


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_only_long_work_starts_threads():
    """Linux gives each new thread a new stack, which stays mapped for the next one."""
    script = """
from awale import *
def stacks():
    spans = (line.split()[0].split("-") for line in open("/proc/self/maps"))
    return sum(int(end, 16) - int(start, 16) == 2 << 20 for start, end in spans)
engine, small, oware = Engine(threads=4, memory_mb=9), Position(Kalah(4, 3)), Position(Oware())
before = stacks()
engine.search(small, depth=1), engine.search(oware, depth=3), engine.search(oware, seconds=0)
engine.solve(Position(small.rules, [0, 1, 2, 1, 3], [1, 0, 2, 1, 5]))
small.playouts(100, threads=4), oware.playouts(1), oware.perft(4)
print(stacks() > before)
engine.search(oware, depth=12)
print(stacks() > before)
"""
    assert python(script).stdout == "False\nTrue\n"


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs SIGALRM")
def test_a_signal_handler_may_use_the_engine_that_it_interrupts():
    script = """
import signal, sys
from awale import *
engine = Engine()
def handler(*_):
    print(engine.solve(Position(Kalah(4, 3))).value)
    sys.exit()
signal.signal(signal.SIGALRM, handler), signal.setitimer(signal.ITIMER_REAL, 0.1)
engine.solve(Position(Kalah(6, 15)))
"""
    assert python(script).stdout == "6\n"


@pytest.mark.skipif(sys.platform != "linux", reason="calls the C library")
def test_work_off_the_main_thread_goes_on_while_another_thread_holds_the_gil(tmp_path):
    """The main thread keeps the GIL, in a `PyDLL` call, until the build has written its file."""
    script = """
import ctypes, os, threading, time
from awale import *
threading.Thread(target=Tablebase.build, args=[Oware(), 13, "built"]).start()
while not (os.path.exists("built.partial") or os.path.exists("built")):
    time.sleep(0.001)
print(ctypes.PyDLL(None).system(b"timeout 60 sh -c 'until test -e built; do sleep 0.05; done'"))
"""
    assert python(script, cwd=tmp_path).stdout == "0\n"


def test_ctrl_c_reaches_a_child_that_another_thread_forked():
    def interrupted():
        assert_interrupted(lambda: Position(Kalah()).perft(99))
        return True

    def fork_after_a_call():
        Position(Kalah()).perft(1)
        return in_forked_child(interrupted)

    assert together(fork_after_a_call) == [True]


def test_threads_may_be_the_first_to_use_each_name():
    script = """
import sys, threading, awale
sys.setswitchinterval(1e-6)
names = ["Side", "Position", "Verdict", "Engine", "Bot", "Review", "draw", "Move", "read_games"]
barrier = threading.Barrier(len(names))
for name in names:
    threading.Thread(target=lambda name=name: (barrier.wait(), getattr(awale, name))).start()
"""
    assert {python(script).stderr for _ in range(8)} == {""}


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_fork_waits_for_another_threads_first_use():
    script = """
import os, signal, sys, threading, awale
threading.Thread(target=lambda: awale.Engine).start()
while "awale._library" not in sys.modules:
    pass
if os.fork() == 0:
    signal.alarm(20)
    os._exit(awale.Engine().solve(awale.Position(awale.Kalah(4, 3))).value)
print(os.waitstatus_to_exitcode(os.wait()[1]))
"""
    assert python(script).stdout == "6\n"


def test_a_row_that_another_thread_changes():
    row, done = [10**10] * 7, threading.Event()

    def change():
        count = 10**10
        while not done.is_set():
            count += 1
            row[:] = [count + 0 * at for at in range(7)]

    def read():
        try:
            return {len(set(play(row, [0] * 7, 0)[0])) for _ in range(100_000)}
        finally:
            done.set()

    assert together(change, read)[1] == {1}


def test_an_array_that_another_thread_changes():
    rows, done = np.ones((2000, 7), np.int64), threading.Event()

    def change():
        while not done.is_set():
            rows[:, 0] = 10**6
            rows[:, 0] = 1

    def read():
        try:
            return {
                count for _ in range(100) for count in play_batch(rows, rows, 0)[1][:, 1].tolist()
            }
        finally:
            done.set()

    assert together(change, read)[1] <= {2, 2 + 10**6 // 13}


def test_threads_share_a_game():
    game = Game(Oware())

    def work():
        rng, net = random.Random(threading.get_ident()), 0
        for count in range(3000):
            with contextlib.suppress(ValueError, IndexError):
                game.push(rng.randrange(6)) if count % 3 else game.pop()
                net += 1 if count % 3 else -1
            game.tags = {"Round": str(count)}
            if count % 100 == 0:
                copy.copy(game), game.svg(), Game.from_ogn(game.ogn()), game.outcome
        return net

    assert sum(together(*[work] * 4)) == len(game.moves)
    assert pickle.loads(pickle.dumps(game)).position == game.position


def test_threads_share_an_engine_and_a_batch():
    engine, sizes = Engine(), {(4, 3): 6, (4, 4): 2, (5, 3): 6, (6, 2): 6}
    vector = VectorGame(Kalah(1, 1), 10)

    def work():
        assert all(vector.step([0] * 10).done.all() for _ in range(500))
        return {size: engine.solve(Position(Kalah(*size))).value for size in sizes}

    assert together(*[work] * 4) == [sizes] * 4
