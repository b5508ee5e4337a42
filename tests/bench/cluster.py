"""What spreading one position costs: python tests/bench/cluster.py

Two workers are real processes. More are simulated, since that takes no more cores.
"""

import heapq
import time
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from unittest.mock import patch

from awale import Engine, Kalah, Position, Tablebase, cluster
from timing import report

EMPTY = Kalah(capture="empty")
LARGE = Position(EMPTY, (5, 4, 5, 4, 5, 4, 0), (5, 4, 5, 4, 5, 4, 0), 0)
SECONDS_PER_NODE = 400e-9
SECONDS_PER_TASK = 0.01


class Counting(ProcessPoolExecutor):
    """Counts the nodes of every task, even of one that ends after the run."""

    def __init__(self, workers):
        super().__init__(workers)
        self.futures = []

    def submit(self, *args):
        self.futures.append(super().submit(*args))
        return self.futures[-1]

    def nodes(self):
        return sum(future.result()[2] for future in self.futures if not future.cancelled())


class Simulated(Executor):
    """Each worker has its own engine. A task is searched at once, and ends on a virtual clock."""

    def __init__(self, engines):
        self.idle, self.ends, self.now, self.nodes, self.tasks = engines, [], 0.0, 0, 0

    def submit(self, prove, _, *task):
        engine, future = self.idle.pop(), Future()
        future.set_running_or_notify_cancel()
        result = prove(engine, *task)
        self.nodes, self.tasks = self.nodes + result[2], self.tasks + 1
        end = self.now + SECONDS_PER_TASK + SECONDS_PER_NODE * result[2]
        heapq.heappush(self.ends, (end, self.tasks, engine, future, result))
        return future

    def wait(self, *_):
        self.now, _, engine, future, result = heapq.heappop(self.ends)
        self.idle.append(engine)
        future.set_result(result)


def two_workers(name, position):
    start = time.perf_counter()
    alone = Engine(threads=1).solve(position)
    middle = time.perf_counter()
    with Counting(2) as executor:
        spread = cluster.solve(position, executor, workers=2)
        seconds = time.perf_counter() - middle
    assert (spread.value, spread.line) == (alone.value, alone.line)
    print(f"{name}: one engine {alone.nodes:,} nodes, {middle - start:.1f} s;", end=" ")
    print(f"two workers {len(executor.futures)} tasks, {seconds:.1f} s")
    report(f"{name}, nodes of two workers", executor.nodes() / alone.nodes, at_most=2.5)


def simulate(position, tablebase, counts):
    def engine():
        return Engine(threads=1, memory_mb=256, tablebase=tablebase)

    alone = engine().solve(position)
    print(f"simulated: one engine {alone.nodes:,} nodes")
    for workers in counts:
        executor = Simulated([engine() for _ in range(workers)])
        with patch.object(cluster, "wait", executor.wait):
            spread = cluster.solve(position, executor, engine=engine(), workers=workers)
        assert (spread.value, spread.line) == (alone.value, alone.line)
        speed = SECONDS_PER_NODE * alone.nodes / executor.now
        work = f"{executor.nodes / alone.nodes:.1f}x the nodes in {executor.tasks:,} tasks"
        print(f"simulated, {workers} workers: {speed:.1f}x the speed, {work}")


if __name__ == "__main__":
    two_workers("Kalah(5,5)", Position(Kalah(5, 5, capture="empty")))
    two_workers("54 seeds", LARGE)
    simulate(Position(Kalah(6, 5, capture="empty")), Tablebase.build(EMPTY, 24), [2, 8, 64])
