"""All that the command prints. Either stream may be closed, full, or a pipe that nobody reads."""

import argparse
import errno
import io
import shutil
import sys
from contextlib import suppress
from typing import Any, NoReturn, TextIO


class Parser(argparse.ArgumentParser):
    """Leaves its errors and its output to the command, where argparse would hide a failure."""

    def __init__(self, **options: Any) -> None:
        # An abbreviation could come to mean another flag when one is added.
        super().__init__(allow_abbrev=False, **options)

    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{message} (see {self.prog} --help)")

    def _print_message(self, message: str, file: object = None) -> None:
        write_stdout(message)


def write_stdout(text: str) -> None:
    """Prints `text` on stdout, or raises `OSError`."""
    try:
        _write(sys.stdout, text)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OSError(f"cannot write to standard output: {error.strerror}") from None


def write_utf8_stdout(text: str) -> None:
    """`write_stdout` for a record, which must not depend on the terminal's encoding."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    write_stdout(text)


def stderr_is_terminal() -> bool:
    """Whether stderr is a terminal, where progress is welcome."""
    return sys.stderr is not None and not sys.stderr.closed and sys.stderr.isatty()


def terminal_width() -> int:
    """The room for a line of text. It leaves the last column, where some terminals wrap."""
    return shutil.get_terminal_size().columns - 1


def print_stderr(line: str, end: str = "\n") -> None:
    """Prints `line` on stderr. There is nowhere to report a failure."""
    with suppress(OSError):
        _write(sys.stderr, line + end)


def _write(stream: TextIO | None, text: str) -> None:
    if stream is None or stream.closed:
        raise OSError(errno.EBADF, "it is closed")
    try:
        # A player's name may be outside the stream's encoding.
        encoding = stream.encoding or "utf-8"
        stream.write(text.encode(encoding, "replace").decode(encoding))
        stream.flush()
    except OSError:
        # Python would fail again, and change the exit status, when it flushes the stream at exit.
        with suppress(OSError):
            stream.close()
        raise
