"""Writing a file that other users and programs may be writing too."""

import errno
import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType

from awale import _core
from awale._support.arguments import UserPath


def check_writable(path: UserPath) -> None:
    """Refuses a file that `write` could not write, before any time is spent on its content."""
    name, file = path
    try:
        if file.exists():
            if not file.is_file():
                raise ValueError(f"path must name a file, not {name!r}")
            file.open("r+b").close()
            if not file.stat().st_mode & 0o222:
                raise PermissionError(errno.EACCES, "it is read-only")
        if not file.parent.is_dir():
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT))
        # Every write makes a whole copy in the folder first.
        if not os.access(file.parent, os.W_OK):
            raise PermissionError(errno.EACCES, "you may not write to its folder")
    except OSError as error:
        error.filename = name
        raise


def read(path: UserPath) -> bytes:
    """A file's bytes, at a moment when nobody is writing it. A missing file has none."""
    try:
        return _core._read_file(path)
    except FileNotFoundError:
        return b""


def write(path: UserPath, data: bytes, *, expected: bytes | None = None) -> bool:
    """Makes `data` the file's content, unless it no longer holds the `expected` bytes.

    `path` is no link. The file keeps its owner, group and mode.
    """
    with _finishing_before_exit():
        return _core._write_file(path, expected, data)


def update(path: UserPath, change: Callable[[bytes], bytes]) -> None:
    """Applies `change` to a file's bytes, and starts again if someone else wrote meanwhile."""
    while True:
        old = read(path)
        if write(path, change(old), expected=old):
            return


class _Terminated(BaseException):
    """Its argument is the signal that was about to kill the process."""


def _interrupt(number: int, _frame: FrameType | None) -> None:
    raise _Terminated(number)


@contextmanager
def _finishing_before_exit() -> Iterator[None]:
    """Treats SIGTERM and SIGHUP like Ctrl-C, which lets a write end, and then dies of them."""
    is_main = threading.current_thread() is threading.main_thread()
    ending = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]
    fatal = [number for number in ending if is_main and signal.getsignal(number) == signal.SIG_DFL]
    try:
        try:
            for number in fatal:
                signal.signal(number, _interrupt)
            yield
        finally:
            for number in fatal:
                signal.signal(number, signal.SIG_DFL)
    except _Terminated as terminated:
        signal.signal(terminated.args[0], signal.SIG_DFL)
        signal.raise_signal(terminated.args[0])
        raise
