"""Clusters and containers: Dask's workers, memory limits, and filesystems with no locks."""

import errno
import os
import shutil
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest

from awale import Engine, Kalah, Position, Tablebase, cluster, match
from helpers import needs, python, with_little_memory

START = Position(Kalah(5, 4, capture="empty"))


@pytest.fixture(scope="module")
def client():
    """Two workers, which Dask pauses at 320 MB."""
    distributed = needs("distributed")
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with (
        distributed.LocalCluster(host="127.0.0.1", memory_limit="400MiB", **options) as local,
        distributed.Client(local) as client,
    ):
        yield client


def test_what_would_pause_a_dask_worker_fails_at_once(client, tmp_path):
    executor = client.get_executor(pure=False)
    mapped = Engine(tablebase=Tablebase.build(START.rules, 3, tmp_path / "large"))
    os.truncate(tmp_path / "large", 300 << 20)
    for engine in (mapped, Engine(memory_mb=300)):
        with pytest.raises(MemoryError, match="memory_limit=0"):
            cluster.solve(START, executor, engine=engine, workers=2)
        with pytest.raises(MemoryError, match="memory_limit=0"):
            executor.submit(engine.solve, START).result(60)


def test_only_dasks_workers_open_the_tablebase(client, tmp_path, monkeypatch):
    engine = Engine(threads=1, tablebase=Tablebase.build(START.rules, 12, tmp_path / "small"))
    # The scheduler runs in this process.
    monkeypatch.delattr(Tablebase, "open")
    executor = client.get_executor(pure=False)
    assert cluster.solve(START, executor, engine=engine, workers=2).value == 12
    assert executor.submit(engine.solve, START).result(60).value == 12


def test_dask_is_never_given_more_tasks_than_workers(client):
    executor, futures, cancelled = client.get_executor(), [], []
    submit = executor.submit

    def counting(*task):
        cancelled.extend(future for future in futures if future.cancelled())
        assert sum(not future.done() for future in futures) < 4
        futures.append(submit(*task))
        return futures[-1]

    executor.submit = counting
    assert (
        cluster.solve(START, executor, engine=Engine(threads=1, memory_mb=9), workers=4).value == 12
    )
    assert len(futures) > 4 and not cancelled


def test_the_recipe_for_dask_gives_separate_samples(client):
    samples = client.get_executor(pure=False).map(Position(Kalah()).playouts, [1000] * 8)
    assert len(set(samples)) > 1


def test_a_missing_tablebase_fails_its_task_and_not_the_pool(tmp_path):
    engine = Engine(tablebase=Tablebase.build(START.rules, 3, tmp_path / "gone"))
    (tmp_path / "gone").rename(tmp_path / "moved")
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        with pytest.raises(FileNotFoundError, match="gone"):
            pool.submit(engine.solve, START).result()
        assert pool.submit(Engine().solve, Position(Kalah(4, 3))).result().value == 6


def test_the_default_memory_shrinks_to_fit_the_address_space():
    work = "print(Engine(threads=1).search(Position(Kalah(3, 2)), depth=20).value)"
    assert with_little_memory("from awale import *", work) == "4\n"


def test_a_cgroup_limits_an_engine_and_a_tablebase():
    """Mock files hide the real ones, in a mount namespace that only one process sees."""
    unshare = ["unshare", "--map-root-user", "--mount", "sh", "-ec"]
    mount = "mount -t tmpfs mock /sys/fs/cgroup"
    if not shutil.which("unshare") or subprocess.run([*unshare, mount]).returncode:
        pytest.skip("needs a mount namespace")
    mock = f"""{mount}; cd /sys/fs/cgroup; mkdir memory
    echo {100 << 20} | tee memory.max >memory/memory.limit_in_bytes; exec "$0" -c "$1" """
    script = """
from awale import *
for call in (
    lambda: Engine(memory_mb=101),
    lambda: Tablebase.build(Kalah(), 20),
    lambda: Engine().solve(Position(Oware(cycle="split", end_at_majority=False))),
):
    try:
        call()
    except (MemoryError, ValueError) as error:
        print(error)
"""
    run = subprocess.run([*unshare, mock, sys.executable, script], capture_output=True, text=True)
    engine, tablebase, default = run.stdout.splitlines()
    assert engine == "memory_mb is too large: this process may use 100 MB"
    assert "seeds=20 needs" in tablebase and "this process may use" in tablebase
    assert "solves Oware with up to 15" in default


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("cc"), reason="preloads a library")
@pytest.mark.parametrize("code", [errno.ENOSYS, errno.ENOLCK])
def test_a_filesystem_with_no_locks(tmp_path, code):
    source = f"#include <errno.h>\nint flock(int file, int kind) {{ errno = {code}; return -1; }}"
    compile_it = ["cc", "-shared", "-fPIC", "-xc", "-", "-o", tmp_path / "no_locks.so"]
    subprocess.run(compile_it, input=source, text=True, check=True)
    script = """
from concurrent.futures import ThreadPoolExecutor
from awale import *
from awale import cluster, match
print(Tablebase.build(Kalah(), 5, "endings").seeds)
for _ in range(2):
    best = cluster.solve(Position(Kalah(4, 3)), ThreadPoolExecutor(1), journal="journal")
print(best.value, best.nodes)
write_games("club.ogn", [Game(Kalah())])
print(len(list(read_games("club.ogn"))))
"""
    run = python(script, cwd=tmp_path, env={**os.environ, "LD_PRELOAD": tmp_path / "no_locks.so"})
    assert (run.stdout, run.stderr) == ("5\n6 0\n1\n", "")


def test_a_match_on_dask_is_the_same_match(client):
    def play(**options):
        players = {"level": 2, "function": lambda game: game.legal_moves()[0]}
        return [game.ogn() for game in match(players, Kalah(), games=8, seed=1, **options).games]

    assert play(executor=client.get_executor()) == play()
