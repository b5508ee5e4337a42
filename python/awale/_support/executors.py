"""Work on a user's `concurrent.futures` executor."""

import reprlib
from collections.abc import Collection
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import TypeVar

from awale._support.progress import Meter

_Result = TypeVar("_Result")
_SECONDS_BETWEEN_POLLS = 0.1


def check_executor(executor: object) -> None:
    """Refuses anything that does not work like a `concurrent.futures.Executor`."""
    # An executor's class has a `submit` too, and so has Dask's `Client`, whose futures differ.
    is_lookalike = isinstance(executor, type) or hasattr(executor, "get_executor")
    if is_lookalike or not hasattr(executor, "submit"):
        raise TypeError(
            "executor must be a concurrent.futures.Executor, such as Dask's "
            f"client.get_executor(), not {reprlib.repr(executor)}"
        )


def first_done(running: Collection[Future[_Result]], meter: Meter) -> list[Future[_Result]]:
    """Waits for a task to end. One that somebody else cancelled has ended too."""
    while not (done := [future for future in running if future.done()]):
        meter.update()
        wait(running, _SECONDS_BETWEEN_POLLS, FIRST_COMPLETED)
    return done
