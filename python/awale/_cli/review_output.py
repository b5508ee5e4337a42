"""The file that `awale review --output` writes, which may change while the review runs."""

import os
import tempfile
from collections import defaultdict, deque
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from awale import _core, _files
from awale._cli.streams import remark
from awale._core import Game
from awale._paths import absolute
from awale._records import check_size, game_of


class Reviewed(NamedTuple):
    """A game's record without the review's notes, and with them."""

    before: str
    after: str

    @staticmethod
    def of(text: str, game: Game, annotated: Game) -> "Reviewed":
        """`game` was read from `text`."""
        return Reviewed(_record(game, text), _record(annotated, text))


class Output:
    """Neither the file's games nor the review are ever lost."""

    def __init__(self, name: str, source: str, *, force: bool) -> None:
        """Refuses a file that must not or cannot be written, and changes none."""
        self._name, self._path = name, absolute("--output", name).resolve()
        _files.check_writable(self._path)
        self._is_source = self._path.exists() and self._path.samefile(source)
        if self._path.exists() and not (self._is_source or force):
            raise ValueError(f"{name!r} exists; add --force to replace it")
        self._old = b"" if self._is_source else _files.read(self._path)
        self._changed: list[str] = []

    def write(self, games: list[Reviewed]) -> None:
        """Writes the reviewed games, or else keeps them in another file and names that."""
        records = [game.after for game in games]
        try:
            if self._is_source:
                _files.update(self._path, lambda data: self._merged(data, games))
            elif not _files.write(self._path, _joined(records), expected=self._old):
                raise ValueError("it changed during the review")
        except (ValueError, OSError) as error:
            kept = _keep(records, self._path)
            message = f"{self._name!r} was not written: {error}. The review is in {kept!r}"
            raise ValueError(message) from None
        if self._changed:
            kept = _keep(self._changed, self._path)
            remark(f"awale: some games changed during the review, so their notes are in {kept!r}")

    def _merged(self, data: bytes, games: list[Reviewed]) -> bytes:
        """The games that the file has now, with the notes on those that are as they were."""
        waiting: defaultdict[str, deque[str]] = defaultdict(deque)
        for game in games:
            waiting[game.before].append(game.after)
        current = [_record(game_of(text), text) for text in _core._split_games(data)]
        records = [waiting[each].popleft() if waiting.get(each) else each for each in current]
        self._changed = [after for left in waiting.values() for after in left]
        return _joined(records)


def _record(game: Game, text: str) -> str:
    """The record of a game, under any `%` lines of its `text`, which the reader passes over."""
    record = game.ogn()
    lines = [line.strip() for line in text.splitlines()]
    return "".join(f"{line}\n" for line in lines if line[:1] == "%" and line not in record) + record


def _joined(records: list[str]) -> bytes:
    data = "\n".join(records).encode()
    check_size(len(data))
    return data


def _keep(records: list[str], beside: Path) -> str:
    """Writes a new file beside another, or else in the temporary folder, and returns its path."""

    def write_in(folder: Path | None) -> str:
        handle, path = tempfile.mkstemp(".ogn", f"{beside.stem}-review-", folder)
        try:
            with open(handle, "wb") as file:
                file.write("\n".join(records).encode())
        except OSError:
            os.remove(path)
            raise
        return path

    with suppress(OSError):
        return write_in(beside.parent)
    return write_in(None)
