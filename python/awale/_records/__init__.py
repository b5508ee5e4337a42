"""Files of games."""

import os
import reprlib
import warnings
from collections.abc import Iterable, Iterator
from typing import IO, Literal

from awale import _core
from awale._games import Game, Rules
from awale._games.game import from_record
from awale._records import files
from awale._support.arguments import user_path

_CHUNK = 1 << 20


def read_games(
    source: str | os.PathLike[str] | IO[str] | IO[bytes],
    rules: Rules | None = None,
    *,
    errors: Literal["raise", "skip"] = "raise",
) -> Iterator[Game]:
    """The games of an OGN file, one at a time. `source` is a path or an open file.

    `rules` apply to each game that has no Variant tag. A bad game raises `ValueError` with its
    number and its line; with `errors="skip"` that is a warning, and the next game follows.

    >>> import io
    >>> [len(game.moves) for game in read_games(io.StringIO("1. F f 2. B *  1. A a"))]
    [3, 2]
    """
    if not isinstance(errors, str):
        raise TypeError(f"errors must be a str, not {reprlib.repr(errors)}")
    if errors not in ("raise", "skip"):
        raise ValueError(f"errors must be 'raise' or 'skip', not {reprlib.repr(errors)}")
    if isinstance(source, str | bytes | os.PathLike):
        text = read_bytes(source)
    elif hasattr(source, "read"):
        text = _read(source)
    else:
        raise TypeError(f"source must be a path or an open file, not {reprlib.repr(source)}")
    return _games(_core._Reader(text, rules, must_agree=True), skip=errors == "skip")


def read_bytes(path: str | os.PathLike[str]) -> bytes:
    """All of a file of games, which may be a pipe."""
    with open(path, "rb") as file:
        if not os.path.isfile(path):
            return _read(file)
        check_size(os.fstat(file.fileno()).st_size)
    return _core._read_file(user_path("source", path))


def _read(file: IO[str] | IO[bytes]) -> bytes:
    data = bytearray()
    while chunk := file.read(_CHUNK):
        # The bytes that an open file could not decode are given back as they were.
        data += chunk.encode(errors="surrogateescape") if isinstance(chunk, str) else chunk
        check_size(len(data))
    return bytes(data)


def check_size(size: int) -> None:
    """Refuses a file of games with more bytes than can be read."""
    if size > _core._OGN_MAX_BYTES:
        raise ValueError(f"the games are over the limit of {_core._OGN_MAX_BYTES >> 20} MiB a file")


def _games(reader: _core._Reader, *, skip: bool) -> Iterator[Game]:
    while True:
        try:
            record = reader.next()
        except ValueError as error:
            if not skip:
                raise
            warnings.warn(f"skipped {error}", stacklevel=2)
            continue
        if record is None:
            return
        yield from_record(record)


def write_games(path: str | os.PathLike[str], games: Iterable[Game]) -> None:
    """Write `games` to an OGN file in UTF-8.

    The file changes only once every game is ready, so `games` may be read from it. It keeps its
    owner, group and mode.
    """
    target = user_path("path", path).target()
    if not isinstance(games, Iterable):
        raise TypeError(f"games must be an iterable of Games, not {reprlib.repr(games)}")
    files.check_writable(target)
    data = bytearray()
    for number, game in enumerate(games, 1):
        if not isinstance(game, Game):
            raise TypeError(f"game {number} must be a Game, not {reprlib.repr(game)}")
        try:
            text = game._with_escaped_lines(game.ogn())
        except (TypeError, ValueError) as error:
            raise type(error)(f"game {number}: {error}") from None
        data += ("\n" * (number > 1) + text).encode()
        check_size(len(data))
    files.write(target, bytes(data))


def all_games(data: bytes, untagged: Rules | None = None) -> list[Game]:
    """A file's games, with the rules `untagged` where there is no Variant tag.

    Raises `ValueError` if any cannot be read.
    """
    return list(_games(_core._Reader(data, untagged, must_agree=False), skip=False))


def game_of(text: str, untagged: Rules | None) -> Game:
    """The game of one of the texts that `_core._split_games` gives."""
    return next(_games(_core._Reader(text.encode(), untagged, must_agree=False), skip=False))
