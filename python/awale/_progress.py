"""Waiting for long work, and the line that `progress=True` shows meanwhile."""

import sys
import time
from collections.abc import Callable
from typing import Any, TypeVar

from awale._core import _Job, _Plan

_Result = TypeVar("_Result")
_SECONDS_BETWEEN_LINES = 0.2


def finish(
    job: "_Job[_Result]", describe: "Callable[[_Job[_Result]], str | None] | None"
) -> _Result:
    """The result of `job`. Any exception here, Ctrl-C among them, stops the work first.

    `describe`, if given, words the progress to show, or gives None until there is some.
    """
    meter = Meter(lambda: describe(job)) if describe else None
    try:
        while not job.wait():
            if meter:
                meter.update()
    finally:
        job.cancel()
        if meter:
            meter.show(end="\n")
    return job.result()


def describe_proof(proof: "_Job[Any] | _Plan") -> str | None:
    """The nodes and the bounds of an exact search, once it has begun."""
    if (state := proof.bounds()) is None:
        return None
    pit, lower, upper = state
    subject = "value" if pit is None else f"value of pit {pit}"
    bounds = f"{lower:+}" if lower == upper else f"{lower:+} to {upper:+}"
    return f"{proof.count():,} nodes, {subject} {bounds}"


class Meter:
    """Rewrites one line of stderr, which works in a terminal and in a notebook alike."""

    def __init__(self, describe: Callable[[], str | None]) -> None:
        self._describe = describe
        self._start = self._due = time.monotonic()
        self._width = 0

    def update(self) -> None:
        """Shows the line, unless it has only just been shown."""
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + _SECONDS_BETWEEN_LINES
            self.show(end="")

    def show(self, end: str) -> None:
        """Shows the line, if there is anything to tell."""
        state = self._describe()
        # With no stderr, `print` would write to stdout.
        if state is None or sys.stderr is None:
            return
        text = f"{time.monotonic() - self._start:.1f} s, {state}"
        print("\r" + text.ljust(self._width), end=end, file=sys.stderr, flush=True)
        self._width = len(text)
