"""Where Dask differs from the standard executors. Nothing here imports it."""

import os
import sys
from concurrent.futures import Executor

# What a running engine needs besides its tables.
_SPARE_MB = 32
# Smaller tables are of little use.
_MIN_MB = 8


def is_dask(executor: Executor) -> bool:
    """Whether it comes from `Client.get_executor`."""
    module = sys.modules.get("distributed.cfexecutor")
    return module is not None and isinstance(executor, module.ClientExecutor)


def room_for_tables(memory_mb: int | None, tablebase: str | None) -> int | None:
    """The megabytes that an engine's tables may take in this task, or None if Dask sets no limit.

    Dask pauses a worker whose resident memory nears its limit, and that includes the pages of a
    mapped `tablebase`. An engine frees none of it, so the worker would never go on. This raises
    `MemoryError` instead, if the tablebase and any given `memory_mb` do not fit.
    """
    try:
        worker = sys.modules["distributed.worker"].get_worker()
    except (KeyError, ValueError):
        return None
    manager = worker.memory_manager
    if not (manager.memory_limit and manager.memory_pause_fraction):
        return None
    pause_mb = int(manager.memory_limit * manager.memory_pause_fraction) >> 20
    mapped = os.path.getsize(tablebase) if tablebase else 0
    taken_mb = _SPARE_MB + (int(worker.monitor.get_process_memory() + mapped) >> 20)
    if (needed_mb := taken_mb + (memory_mb or _MIN_MB)) > pause_mb:
        raise MemoryError(
            f"with this engine and any tablebase, a worker needs {needed_mb} MB, and Dask would "
            f"pause it for ever at {pause_mb} MB: start the workers with memory_limit=0"
        )
    return pause_mb - taken_mb
