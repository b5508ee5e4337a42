"""Files of games."""

import os
import reprlib
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, BinaryIO, Literal

from awale import _core
from awale._core import Game, Kalah, Oware
from awale._paths import absolute

_CHUNK = 1 << 20


def read_games(
    source: str | os.PathLike[str] | IO[str] | IO[bytes],
    rules: Kalah | Oware | None = None,
    *,
    errors: Literal["raise", "skip"] = "raise",
) -> Iterator[Game]:
    """The games of an OGN file, one at a time. `source` is a path or an open file.

    `rules` stand in for a missing Variant tag. A bad game raises `ValueError` with its number and
    its line; with `errors="skip"` that is a warning, and the next game follows.

    >>> import io
    >>> [len(game.moves) for game in read_games(io.StringIO("1. F f 2. B *  1. A a"))]
    [3, 2]
    """
    if not isinstance(errors, str):
        raise TypeError(f"errors must be a str, not {reprlib.repr(errors)}")
    if errors not in ("raise", "skip"):
        raise ValueError(f"errors must be 'raise' or 'skip', not {reprlib.repr(errors)}")
    if isinstance(source, str | bytes | os.PathLike):
        with open(source, "rb") as file:
            _check_size(os.fstat(file.fileno()).st_size)
            text = _read(file)
    elif hasattr(source, "read"):
        text = _read(source)
    else:
        raise TypeError(f"source must be a path or an open file, not {reprlib.repr(source)}")
    return _games(_core._Reader(text, rules), skip=errors == "skip")


def _read(file: IO[str] | IO[bytes]) -> bytes:
    data = bytearray()
    while chunk := file.read(_CHUNK):
        # The bytes that an open file could not decode are given back as they were.
        data += chunk.encode(errors="surrogateescape") if isinstance(chunk, str) else chunk
        _check_size(len(data))
    return bytes(data)


def _check_size(size: int) -> None:
    if size > _core._OGN_MAX_BYTES:
        raise ValueError(f"the games are over the limit of {_core._OGN_MAX_BYTES >> 20} MiB a file")


def _games(reader: _core._Reader, *, skip: bool) -> Iterator[Game]:
    while True:
        try:
            game = reader.next()
        except ValueError as error:
            if not skip:
                raise
            warnings.warn(f"skipped {error}", stacklevel=2)
            continue
        if game is None:
            return
        yield game


def write_games(path: str | os.PathLike[str], games: Iterable[Game]) -> None:
    """Write `games` to an OGN file in UTF-8.

    The file is replaced only once all is written, so `games` may be read from it.
    """
    target = absolute("path", path).resolve()
    if not isinstance(games, Iterable):
        raise TypeError(f"games must be an iterable of Games, not {reprlib.repr(games)}")
    with _replacement(target) as file:
        for number, game in enumerate(games, 1):
            if not isinstance(game, Game):
                raise TypeError(f"game {number} must be a Game, not {reprlib.repr(game)}")
            try:
                text = game.ogn()
            except (TypeError, ValueError) as error:
                raise type(error)(f"game {number}: {error}") from None
            file.write(("\n" * (number > 1) + text).encode())
            _check_size(file.tell())


@contextmanager
def _replacement(target: Path) -> Iterator[BinaryIO]:
    """A new file, which takes the place of `target` if the block ends well."""
    draft = target.parent / f".{os.urandom(8).hex()}.ogn"
    if target.exists():
        if not target.is_file():
            raise ValueError(f"path must name a file, unlike {str(target)!r}")
        # Replacing a file would pass over its own permissions.
        target.open("r+b").close()
    try:
        draft.touch(exist_ok=False)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(target)) from None
    try:
        with draft.open("wb") as file:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
