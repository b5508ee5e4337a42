"""Waiting for an exact search, and the line that `progress=True` shows meanwhile."""

import sys
import time
from typing import Any, TypeVar

from awale._core import _Proof

_Result = TypeVar("_Result")
_SECONDS_BETWEEN_LINES = 0.2


def finish(proof: "_Proof[_Result]", *, progress: bool) -> _Result:
    """The result of `proof`. Any exception here, Ctrl-C among them, stops the search first."""
    meter = _Meter(proof) if progress else None
    try:
        while not proof.wait():
            if meter:
                meter.update()
    finally:
        proof.cancel()
        if meter:
            meter.show(end="\n")
    return proof.result()


class _Meter:
    """Rewrites one line of stderr, which works in a terminal and in a notebook alike."""

    def __init__(self, proof: "_Proof[Any]") -> None:
        self._proof = proof
        self._start = self._due = time.monotonic()
        self._width = 0

    def update(self) -> None:
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + _SECONDS_BETWEEN_LINES
            self.show(end="")

    def show(self, end: str) -> None:
        state = self._proof.progress()
        # With no stderr, `print` would write to stdout.
        if state is None or sys.stderr is None:
            return
        nodes, pit, lower, upper = state
        subject = "value" if pit is None else f"value of pit {pit}"
        bounds = f"{lower:+}" if lower == upper else f"{lower:+} to {upper:+}"
        text = f"{time.monotonic() - self._start:.1f} s, {nodes:,} nodes, {subject} {bounds}"
        print("\r" + text.ljust(self._width), end=end, file=sys.stderr, flush=True)
        self._width = len(text)
