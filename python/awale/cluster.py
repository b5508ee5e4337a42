"""One hard position, solved by the workers of any `concurrent.futures` executor."""

import os
import reprlib
from concurrent.futures import Executor, Future
from itertools import islice
from typing import SupportsIndex
from uuid import uuid4

from awale import _core
from awale._engine import Engine
from awale._engine.dask import is_dask
from awale._games import Analysis, Game, Position
from awale._support.arguments import user_path
from awale._support.executors import check_executor, first_done
from awale._support.progress import Meter, describe_proof

__all__ = ["solve"]

# A null-window test: does the mover of this position get at least this many of the seeds in play?
_Test = tuple[Position, int]
# The least and the most seeds that it gets, and the nodes searched.
_Result = tuple[int, int, int]


def solve(
    position: Position | Game,
    executor: Executor,
    *,
    engine: Engine | None = None,
    workers: SupportsIndex | None = None,
    journal: str | os.PathLike[str] | None = None,
    progress: bool = False,
) -> Analysis:
    """Solve one position as `Engine.solve` does, in small tasks that `executor` runs.

    It keeps `workers` tasks running, by default one for each core of this machine. Each worker's
    process has an engine with the settings of `engine`, by default `Engine(threads=1)`. Finished
    tasks are saved in the file `journal`, so a stopped run can go on from it. `progress=True` shows
    the bounds on stderr.
    """
    check_executor(executor)
    if not isinstance(engine, Engine | None):
        raise TypeError(f"engine must be an Engine, not {reprlib.repr(engine)}")
    engine = engine or Engine(threads=1)
    progress = _core._check_flag("progress", progress)
    file = None if journal is None else user_path("journal", journal)
    proof = _core._Progress()
    if (plan := _core._Plan.start(position, engine._core, workers, file, proof)) is None:
        whole = executor.submit(engine.solve, position)
        try:
            return whole.result()
        finally:
            whole.cancel()

    running: dict[Future[_Result], _Test] = {}
    meter = Meter(lambda: describe_proof(proof) if progress else None)
    # Dask reports a running task as cancelled, and runs it to its end all the same.
    can_cancel = not is_dask(executor)
    try:
        while not isinstance(next_step := plan.next_step([*running.values()]), Analysis):
            tests, max_nodes = next_step
            useful = set(tests)
            for future, test in list(running.items()):
                # One that cannot be cancelled still takes up a worker.
                if can_cancel and test not in useful and future.cancel():
                    del running[future]
            busy = set(running.values())
            waiting = (test for test in tests if test not in busy)
            for test in islice(waiting, plan.workers - len(running)):
                task = engine, test, max_nodes, uuid4().hex
                running[executor.submit(_prove, *task)] = test
            for future in first_done(running, meter):
                plan.add(running.pop(future), future.result())
    finally:
        for future in running:
            future.cancel()
        meter.show(end="\n")
    return next_step


def _prove(engine: Engine, test: _Test, max_nodes: int, _name: str) -> _Result:
    """A task. Its own name keeps Dask from merging it with an equal one, as `pure=True` would."""
    return _core._Plan.run_task(engine._core, test, max_nodes)
