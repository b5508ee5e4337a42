"""The argument `executor`."""

import reprlib


def check_executor(executor: object) -> None:
    """Refuses anything that does not work like a `concurrent.futures.Executor`."""
    # An executor's class has a `submit` too, and so has Dask's `Client`, whose futures differ.
    is_lookalike = isinstance(executor, type) or hasattr(executor, "get_executor")
    if is_lookalike or not hasattr(executor, "submit"):
        raise TypeError(
            "executor must be a concurrent.futures.Executor, such as Dask's "
            f"client.get_executor(), not {reprlib.repr(executor)}"
        )
