"""The line that `progress=True` shows."""

import sys
import time


class Meter:
    """Rewrites one line of stderr, which works in a terminal and in a notebook alike."""

    def __init__(self) -> None:
        self._start = time.monotonic()
        self._due = self._start
        self._width = 0

    def update(self, nodes: int, pit: int | None, lower: int, upper: int) -> None:
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + 0.2
            self._show(nodes, pit, lower, upper, end="")

    def finish(self, nodes: int, pit: int | None, lower: int, upper: int) -> None:
        self._show(nodes, pit, lower, upper, end="\n")

    def _show(self, nodes: int, pit: int | None, lower: int, upper: int, end: str) -> None:
        subject = "value" if pit is None else f"value of pit {pit}"
        bounds = f"{lower:+}" if lower == upper else f"{lower:+} to {upper:+}"
        text = f"{time.monotonic() - self._start:.1f} s, {nodes:,} nodes, {subject} {bounds}"
        print("\r" + text.ljust(self._width), end=end, file=sys.stderr, flush=True)
        self._width = len(text)
