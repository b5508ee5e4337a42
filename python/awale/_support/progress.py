"""The line that `progress=True` shows."""

import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from awale._core import _Progress

_Result = TypeVar("_Result")
_SECONDS_BEFORE_FIRST_LINE = 0.02
_SECONDS_BETWEEN_LINES = 0.2


def run_with_meter(
    work: Callable[[_Progress | None], _Result], describe: Callable[[_Progress], str | None] | None
) -> _Result:
    """The result of `work`, a call of the core, while another thread shows its progress.

    `describe` words the progress, or gives None until there is some. Without it, nothing is shown.
    If the line cannot be written, the work is stopped and that error is raised.
    """
    if describe is None:
        return work(None)
    progress, is_over, failures = _Progress(), threading.Event(), list[Exception]()
    meter = Meter(lambda: describe(progress))

    def poll() -> None:
        pause = _SECONDS_BEFORE_FIRST_LINE
        try:
            while not is_over.wait(pause):
                meter.show(end="")
                pause = _SECONDS_BETWEEN_LINES
        except Exception as error:
            failures.append(error)
            progress.stop()

    poller, is_refused = threading.Thread(target=poll, daemon=True), False
    try:
        # No thread can start while the interpreter exits. Then only the last line is shown.
        with suppress(RuntimeError):
            poller.start()
        result = work(progress)
    except (TypeError, ValueError):
        is_refused = True
        raise
    except RuntimeError:
        if failures:
            raise failures[0] from None
        raise
    finally:
        is_over.set()
        if poller.is_alive():
            poller.join()
        if not failures and (meter.width or not is_refused):
            meter.show(end="\n")
    if failures:
        raise failures[0]
    return result


def describe_proof(proof: _Progress) -> str | None:
    """The nodes, the bounds and any proven best move of an exact search, once it has begun."""
    if (state := proof.bounds()) is None:
        return None
    pit, lower, upper = state
    subject = "value" if pit is None else f"value of pit {pit}"
    bounds = f"{lower:+}" if lower == upper else f"{lower:+} to {upper:+}"
    by_move = "" if (move := proof.best_move()) is None else f" by pit {move}, proving the line"
    return f"{proof.count():,} nodes, {subject} {bounds}{by_move}"


class Meter:
    """Rewrites one line of stderr, which works in a terminal and in a notebook alike."""

    def __init__(self, describe: Callable[[], str | None]) -> None:
        self._describe = describe
        self._start = self._due = time.monotonic()
        self.width = 0  # The length of the line last shown; 0 before the first.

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
        print("\r" + text.ljust(self.width), end=end, file=sys.stderr, flush=True)
        self.width = len(text)
