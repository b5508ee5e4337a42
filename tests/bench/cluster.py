"""What spreading one position costs: python tests/bench/cluster.py [--simulate WORKERS ...]

Two workers are real Dask processes. More are simulated, since that takes no more cores.
"""

import argparse
import heapq
import time
from concurrent.futures import Executor, Future, wait
from unittest.mock import patch

from distributed import Client

from awale import Engine, Kalah, Position, Tablebase, cluster
from timing import report

REAL = {
    "Kalah(5,5)": Position(Kalah(5, 5, capture="empty")),
    "Kalah(6,5)": Position(Kalah(6, 5)),
}
SIMULATED = Position.from_fen("5-6-5-6-5-6-5-6-5-6-5-6-0-0-S", Kalah())
SECONDS_PER_NODE = 400e-9
SECONDS_PER_TASK = 0.01


class Simulated(Executor):
    """Each worker has its own engine. A task is searched at once, and ends on a virtual clock.

    The planner's real processor time goes on that clock too.
    """

    def __init__(self, engines):
        self.idle, self.ends, self.now, self.nodes, self.tasks = engines, [], 0.0, 0, 0
        self.planning_since = time.process_time()

    def submit(self, prove, _, *task):
        self.now += time.process_time() - self.planning_since
        engine, future = self.idle.pop(), Future()
        future.set_running_or_notify_cancel()
        result = prove(engine, *task)
        self.nodes, self.tasks = self.nodes + result[2], self.tasks + 1
        end = self.now + SECONDS_PER_TASK + SECONDS_PER_NODE * result[2]
        heapq.heappush(self.ends, (end, self.tasks, engine, future, result))
        self.planning_since = time.process_time()
        return future

    def wait(self, *_):
        self.now = max(self.now + time.process_time() - self.planning_since, self.ends[0][0])
        while self.ends and self.ends[0][0] <= self.now:
            _, _, engine, future, result = heapq.heappop(self.ends)
            self.idle.append(engine)
            future.set_result(result)
        self.planning_since = time.process_time()


def two_dask_workers(name, position):
    """Counts the nodes of every task, even of one that ends after the run."""
    alone, tasks = Engine(threads=1).solve(position), []
    with Client(n_workers=2, threads_per_worker=1, memory_limit=0, dashboard_address=None) as dask:
        executor = dask.get_executor(pure=False)

        def submit(*task, submit=executor.submit):
            tasks.append(submit(*task))
            return tasks[-1]

        with patch.object(executor, "submit", submit), patch.object(Future, "cancel"):
            spread = cluster.solve(position, executor, workers=2)
        nodes = sum(task.result()[2] for task in wait(tasks).done)
    assert (spread.value, spread.line) == (alone.value, alone.line)
    print(f"{name}: one engine {alone.nodes:,} nodes; two workers {len(tasks)} tasks")
    report(f"{name}, nodes of two workers", nodes / alone.nodes, at_most=2)


def simulate(position, tablebase, counts):
    def engine(memory_mb=64):
        return Engine(threads=1, memory_mb=memory_mb, tablebase=tablebase)

    # With as little memory as a worker, it would flatter the cluster.
    alone = engine(1500).solve(position)
    print(f"simulated: one engine {alone.nodes:,} nodes", flush=True)
    for workers in counts:
        executor = Simulated([engine() for _ in range(workers)])
        with patch("awale._support.executors.wait", executor.wait):
            spread = cluster.solve(position, executor, engine=engine(), workers=workers)
        assert (spread.value, spread.line) == (alone.value, alone.line)
        print(f"{executor.nodes / alone.nodes:.1f}x the nodes, in {executor.tasks:,} tasks")
        speed = SECONDS_PER_NODE * alone.nodes / executor.now
        report(f"simulated, {workers} workers", speed, at_least=16 if workers == 64 else None)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--simulate", type=int, nargs="+", metavar="WORKERS")
    if counts := parser.parse_args().simulate:
        simulate(SIMULATED, Tablebase.build(Kalah(), 24), counts)
    else:
        for name, position in REAL.items():
            two_dask_workers(name, position)
