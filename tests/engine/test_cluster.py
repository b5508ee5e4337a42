"""Engines that pickle, and one position spread over an executor."""

import copy
import os
import pickle
import random
import re
import signal
import struct
import subprocess
import sys
import time
import zlib
from concurrent.futures import (
    CancelledError,
    Executor,
    Future,
    ProcessPoolExecutor,
    ThreadPoolExecutor,
)
from functools import cache
from itertools import count
from multiprocessing import get_context

import numpy as np
import pytest

from awale import Engine, Game, Kalah, Oware, Position, Tablebase, cluster
from helpers import assert_interrupted, needs

MEDIUM = Position(Kalah(5, 4, capture="empty"))
HEADER = b"awale journal 1\nKalah pits=5 capture=empty\n4-4-4-4-4-4-4-4-4-4-0-0-S\n"
ENTRY = struct.Struct("<7s7sBBB3xQI")


class Lagging(Executor):
    """Each `wait` ends one task, chosen at random. It may be told that none can be cancelled."""

    def __init__(self, can_cancel=True):
        self.can_cancel, self.random = can_cancel, random.Random(0)
        self.tasks, self.most_open = {}, 0

    def submit(self, work, *args):
        future = Future()
        if not self.can_cancel:
            future.set_running_or_notify_cancel()
        self.tasks[future] = lambda: work(*args)
        self.most_open = max(self.most_open, len(self.open()))
        return future

    def open(self):
        return [future for future in self.tasks if not future.done()]

    def wait(self, *_):
        future = self.random.choice(self.open())
        future.set_result(self.tasks[future]())

    def solve(self, position, **options):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("awale._support.executors.wait", self.wait)
            return cluster.solve(position, self, **{"workers": 3} | options)


@cache
def alone(position):
    return Engine().solve(position)


def assert_solved(found, position):
    best = alone(position)
    assert (found.move, found.value, found.exact) == (best.move, best.value, True)
    assert (found.line, found.depth) == (best.line, best.depth)


def entries(data):
    return list(ENTRY.iter_unpack(data.removeprefix(HEADER)))


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    """The bytes of a finished journal."""
    path = tmp_path_factory.mktemp("journal") / "run"
    found = Lagging().solve(MEDIUM, journal=path)
    assert sum(nodes for *_, nodes, _ in entries(path.read_bytes())) == found.nodes
    return path.read_bytes()


@pytest.fixture(scope="module")
def pool():
    with ProcessPoolExecutor(2, get_context("spawn")) as executor:
        yield executor


def again(value):
    return pickle.loads(pickle.dumps(value))


def test_equal_settings_unpickle_to_one_engine():
    engine = again(Engine(memory_mb=17, threads=1))
    assert engine is again(Engine(threads=np.int64(1), memory_mb=np.uint8(17))) is again(engine)
    assert engine is not again(Engine(memory_mb=17))
    start = Position(Kalah(4, 4))
    assert engine.solve(start).nodes > 100 * again(engine.solve)(start).nodes


def test_a_pickle_names_only_unusual_settings():
    assert pickle.dumps(Engine(memory_mb=512)) == pickle.dumps(Engine())
    assert not re.search(b"memory_mb|threads|tablebase", pickle.dumps(Engine()))


def test_an_engine_pickles_with_the_path_of_its_tablebase(tmp_path):
    rules = Kalah(3, 2)
    engine = Engine(tablebase=Tablebase.build(rules, 12, tmp_path / "kalah.tb"))
    assert again(engine) is again(engine)
    assert again(engine).solve(Position(rules)).nodes == 0 < Engine().solve(Position(rules)).nodes
    in_memory = Engine(tablebase=Tablebase.build(rules, 4))
    with pytest.raises(TypeError, match="give build a path"):
        pickle.dumps(in_memory)
    assert copy.copy(in_memory) is copy.deepcopy(in_memory) is in_memory


@pytest.mark.skipif(sys.platform == "win32", reason="an open file cannot be replaced there")
def test_an_unpickled_engine_has_the_tablebase_that_was_built_last(tmp_path):
    rules, path = Kalah(3, 2), tmp_path / "kalah.tb"
    smaller = Engine(tablebase=Tablebase.build(rules, 2, path))
    os.utime(path, (0, 0))
    assert again(smaller) is again(smaller)
    engine = Engine(tablebase=Tablebase.build(rules, 12, path))
    assert again(engine).solve(Position(rules)).nodes == 0


def test_a_pool_maps_an_engine_and_solves_one_position(pool):
    starts = [Position(Kalah(4, seeds, capture="empty")) for seeds in range(1, 5)]
    assert [best.value for best in pool.map(Engine().solve, starts)] == [2, 6, 8, 2]
    assert_solved(cluster.solve(MEDIUM, pool, workers=2), MEDIUM)


def test_a_pool_solves_a_game_a_finished_position_and_oware(pool):
    game = Game(Kalah(4, 3))
    game.push(0)
    assert_solved(cluster.solve(game, pool), game.position)
    oware = Oware(3, 2, cycle="split", end_at_majority=False)
    for position in (Position(Kalah(2), [0, 0, 5], [1, 0, 2]), Position(oware)):
        assert_solved(cluster.solve(position, pool), position)
    with pytest.raises(ValueError, match="use search"):
        cluster.solve(Position(Oware()), pool)


@pytest.mark.parametrize(
    "position",
    [
        Position(Kalah(), [4, 3, 3, 3, 3, 3, 2], [3, 3, 3, 3, 3, 3, 1], 1),
        Position(Kalah(4, 5, ends="mover")),
        Position(Kalah(4, 4, capture="none")),
        Position(Kalah(7, 2, capture="empty"), [3, 2, 3, 2, 3, 2, 2, 0], [2, 3, 2, 2, 2, 3, 2, 9]),
        Position(Kalah(6, 6, relay=True)),
    ],
    ids=lambda position: str(position.rules),
)
def test_tasks_may_end_in_any_order(position, tmp_path):
    found = Lagging().solve(position, engine=Engine(threads=1, memory_mb=4), journal=tmp_path / "j")
    assert_solved(found, position)
    tasks = ENTRY.iter_unpack((tmp_path / "j").read_bytes().split(b"\n", 3)[3])
    assert any(lower < need <= upper for _, _, need, lower, upper, *_ in tasks), "nothing was split"


@pytest.mark.parametrize("can_cancel", [True, False])
def test_it_keeps_so_many_tasks_running_and_drops_the_needless(can_cancel):
    executor = Lagging(can_cancel)
    assert_solved(executor.solve(MEDIUM, workers=5), MEDIUM)
    assert executor.most_open == 5
    assert any(future.cancelled() for future in list(executor.tasks)[:-5]) == can_cancel


def test_large_tests_are_split_unsearched_and_a_journal_keeps_that(tmp_path):
    position = Position(Kalah(), [4, 3, 4, 3, 4, 3, 0], [4, 3, 4, 3, 4, 3, 0])
    assert_solved(Lagging().solve(position, workers=8, journal=tmp_path / "j"), position)
    tasks = list(ENTRY.iter_unpack((tmp_path / "j").read_bytes().split(b"\n", 3)[3]))
    assert any(lower < need <= upper and not nodes for _, _, need, lower, upper, nodes, _ in tasks)
    assert Lagging().solve(position, workers=1, journal=tmp_path / "j").nodes == 0


def test_each_entry_is_true_and_of_bounded_size(written):
    engine, spent = Engine(), 0
    for number, (own, other, _, lower, upper, nodes, checksum) in enumerate(entries(written)):
        assert zlib.crc32(HEADER + written[len(HEADER) + 32 * number :][:28]) == checksum
        position = Position(MEDIUM.rules, [*own[:5], 0], [*other[:5], 0])
        assert 2 * lower <= sum(own + other) + engine.solve(position).value <= 2 * upper
        assert nodes <= max(2**16, spent // 12) + 512
        spent += nodes


def test_a_finished_journal_needs_no_task(written, tmp_path):
    (tmp_path / "j").write_bytes(written)
    executor = Lagging()
    assert_solved(found := executor.solve(MEDIUM, journal=str(tmp_path / "j")), MEDIUM)
    assert (found.nodes, executor.tasks, (tmp_path / "j").read_bytes()) == (0, {}, written)


def test_a_journal_resumes_wherever_it_was_cut(written, tmp_path):
    path, engine, start = tmp_path / "j", Engine(threads=1), len(HEADER)
    late = len(written) - 32 * 5
    cuts = [0, 5, start - 1, start, start + 1, start + 32 * 9, *range(late - 1, late + 33, 3)]
    for torn in [*(written[:cut] for cut in cuts), written[:late] + bytes(100)]:
        path.write_bytes(torn)
        assert_solved(Lagging().solve(MEDIUM, engine=engine, journal=path), MEDIUM)
        whole = min(late, start + max(0, len(torn) - start) // 32 * 32)
        assert path.read_bytes().startswith(written[:whole])
        assert Lagging().solve(MEDIUM, journal=path).nodes == 0


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (
            lambda data: data.replace(b"0-0-S", b"0-0-N"),
            'another position or other rules: "4-4-.*-N" in "Kalah',
        ),
        (
            lambda data: data.replace(b" capture=empty", b""),
            'another position or other rules: .* "Kalah pits=5"',
        ),
        (lambda data: data.replace(b"journal 1", b"journal 2"), "version 2: upgrade awale"),
        (lambda data: data.replace(b"\n", b"\r\n"), "header is damaged"),
        (lambda data: b"My notes\n", "is not a journal"),
        (
            lambda data: data[: len(HEADER) + 40] + b"\xff" + data[len(HEADER) + 41 :],
            "entry 2 of .* is damaged: "
            f"to go on, cut the file to its first {len(HEADER) + 32} bytes",
        ),
        (lambda data: data[: len(HEADER) + 40] + data[len(HEADER) + 41 :], "entry 2 of .* damaged"),
    ],
)
def test_any_other_file_is_refused_and_left_as_it_is(written, tmp_path, change, message):
    (tmp_path / "j").write_bytes(data := change(written))
    with pytest.raises(ValueError, match=message):
        Lagging().solve(MEDIUM, journal=tmp_path / "j")
    assert (tmp_path / "j").read_bytes() == data


def solve_while_another_run_writes(path, data, position):
    executor = Lagging()
    wait, writes = executor.wait, [data]
    executor.wait = lambda *_: path.write_bytes(writes.pop()) if writes else wait()
    return executor.solve(position, journal=path)


def test_runs_that_share_a_journal_lose_nothing(written, tmp_path):
    (path := tmp_path / "j").write_bytes(written[: len(HEADER) + 40])
    assert_solved(solve_while_another_run_writes(path, written, MEDIUM), MEDIUM)
    assert path.read_bytes().startswith(written)
    path.unlink()
    with pytest.raises(ValueError, match="another position"):
        solve_while_another_run_writes(path, written, Position(Kalah(5, 4)))
    assert path.read_bytes() == written


@pytest.mark.skipif(sys.platform == "win32", reason="kills a process group")
def test_a_killed_run_resumes(tmp_path):
    path, position = tmp_path / "j", Position(Kalah(), [4, 3, 4, 3, 4, 3, 0], [4, 3, 4, 3, 4, 3, 0])
    script = f"""
from concurrent.futures import ProcessPoolExecutor
from awale import *
from awale import cluster
cluster.solve({position!r}, ProcessPoolExecutor(2), journal={str(path)!r})
"""
    with subprocess.Popen([sys.executable, "-c", script], start_new_session=True) as run:
        for _ in range(10_000):
            if path.exists() and path.stat().st_size > 400:
                break
            time.sleep(0.005)
        os.killpg(run.pid, signal.SIGKILL)
    saved = path.read_bytes()
    assert_solved(found := Lagging().solve(position, workers=1, journal=path), position)
    assert found.nodes > 0
    assert path.read_bytes().startswith(saved)


def test_dask_goes_on_after_a_worker_is_killed(tmp_path):
    distributed = needs("distributed")
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with (
        distributed.LocalCluster(host="127.0.0.1", **options) as local,
        distributed.Client(local) as client,
    ):
        executor, tasks, killed = client.get_executor(), count(), tmp_path / "killed"

        def fatal(work, *args):
            if not killed.exists():
                killed.touch()
                os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
            return work(*args)

        # With one task at a time, the run cannot do without the one that was lost.
        submit = executor.submit
        executor.submit = lambda *task: submit(*((fatal, *task) if next(tasks) == 6 else task))
        assert_solved(cluster.solve(MEDIUM, executor, workers=1), MEDIUM)
        assert killed.exists()
        with ThreadPoolExecutor(2) as callers:
            for found in callers.map(lambda _: cluster.solve(MEDIUM, executor, workers=2), "ab"):
                assert_solved(found, MEDIUM)
        assert next(executor.map(Engine().solve, [Position(Kalah(4, 3))])).value == 6
        with pytest.raises(TypeError, match=r"client\.get_executor\(\)"):
            cluster.solve(MEDIUM, client)


def test_ctrl_c_cancels_the_tasks():
    executor = Lagging()
    assert_interrupted(lambda: cluster.solve(MEDIUM, executor))
    assert executor.tasks
    assert all(future.cancelled() for future in executor.tasks)


@pytest.mark.parametrize(
    ("end", "error"),
    [
        (lambda task: task.set_exception(MemoryError()), MemoryError),
        (Future.cancel, CancelledError),
    ],
)
def test_a_task_that_fails_ends_the_run(end, error):
    executor = Lagging()
    wait = executor.wait
    executor.wait = lambda *_: end(executor.open()[0]) if executor.open()[1:] else wait()
    with pytest.raises(error):
        executor.solve(MEDIUM)
    assert not executor.open()


def test_progress_shows_the_bounds(capsys):
    Lagging().solve(Position(Kalah(4, 3)))
    assert capsys.readouterr().err == ""
    found = Lagging().solve(Position(Kalah(4, 3)), progress=True)
    lines = capsys.readouterr().err.split("\r")
    assert lines[1].endswith("0 nodes, value -24 to +24")
    assert lines[-1].rstrip().endswith(f"{found.nodes:,} nodes, value +6")


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"position": "start"}, TypeError, "position must be"),
        ({"executor": None}, TypeError, "executor must be"),
        ({"executor": ProcessPoolExecutor}, TypeError, "executor must be"),
        ({"engine": 512}, TypeError, "engine must be an Engine, not 512"),
        ({"workers": 0}, ValueError, "workers must be from 1"),
        ({"workers": 1.5}, TypeError, "workers must be"),
        ({"journal": 3}, TypeError, "journal must be a str or a Path"),
        ({"journal": "."}, OSError, "cannot read"),
        ({"progress": "yes"}, TypeError, "progress must be"),
    ],
)
def test_bad_arguments_start_nothing(tmp_path, options, error, message):
    arguments = {"position": MEDIUM, "executor": (executor := Lagging()), "journal": tmp_path / "j"}
    with pytest.raises(error, match=message):
        cluster.solve(**arguments | options)
    assert (executor.tasks, list(tmp_path.iterdir())) == ({}, [])


def test_a_journal_that_cannot_be_written_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"cannot write .*missing"):
        Lagging().solve(MEDIUM, journal=tmp_path / "missing" / "j")


@pytest.mark.skipif(sys.platform != "win32", reason="only there does a lock stop a write")
def test_an_entry_waits_for_another_runs_lock(tmp_path):
    script = """
import msvcrt, os, sys, time
file = os.open(sys.argv[1], os.O_RDONLY)
msvcrt.locking(file, msvcrt.LK_LOCK, 1 << 30)
print(os.fstat(file).st_size, flush=True), time.sleep(1), print(os.fstat(file).st_size)
"""
    path, executor, others, sizes = tmp_path / "journal", Lagging(), [], []

    def wait(*_, end_a_task=executor.wait):
        if path.exists() and not others:
            locker = [sys.executable, "-c", script, path]
            others.append(subprocess.Popen(locker, stdout=subprocess.PIPE))
            sizes.append(int(others[0].stdout.readline()))
        end_a_task()

    executor.wait = wait
    assert_solved(executor.solve(MEDIUM, journal=path), MEDIUM)
    assert sizes[0] == int(others[0].stdout.read()) < path.stat().st_size


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs a named pipe")
def test_a_pipe_is_no_journal(tmp_path):
    os.mkfifo(path := tmp_path / "pipe")
    with ThreadPoolExecutor(1) as executor, pytest.raises(OSError, match="not a regular file"):
        cluster.solve(Position(Kalah(3, 3)), executor, journal=path)
