"""The file that `awale review --output` writes, which may change while the review runs."""

import os
from collections import defaultdict, deque
from typing import NamedTuple

from awale._cli.streams import print_stderr
from awale._games import Game, Rules
from awale._records import all_games, check_size, files
from awale._records.rescue import rescue
from awale._support.arguments import user_path


class Reviewed(NamedTuple):
    """A game as it is in the input, and its record with the review's notes."""

    original: Game
    annotated: str

    def output(self) -> str:
        return self.original._with_escaped_lines(self.annotated)


class Output:
    """Neither the file's games nor the review are ever lost."""

    def __init__(self, name: str, source: str, rules: Rules | None, *, force: bool) -> None:
        """Refuses a file that must not or cannot be written, and changes none.

        `rules` are those of the games in `source` that have no Variant tag.
        """
        if os.path.exists(name) and not os.path.isfile(name):
            raise ValueError(f"--output must be a regular file, or - for stdout, not {name!r}")
        self._path = user_path("--output", name).target()
        files.check_writable(self._path)
        self._is_source = self._path.file.exists() and self._path.file.samefile(source)
        if self._path.file.exists() and not (self._is_source or force):
            raise ValueError(f"{name!r} exists; add --force to replace it")
        self._old = b"" if self._is_source else files.read(self._path)
        self._rules, self._changed = rules, list[str]()

    def write(self, games: list[Reviewed]) -> None:
        """Writes the reviewed games, or else keeps them in another file and names that."""
        records = [game.output() for game in games]
        try:
            if self._is_source:
                files.update(self._path, lambda data: self._merged(data, games))
            elif not files.write(self._path, _joined(records), expected=self._old):
                raise ValueError("it changed during the review")
        except (ValueError, OSError) as error:
            kept = rescue("\n".join(records), self._path.file, "review")
            message = f"{self._path.name!r} was not written: {error}. The review is in {kept!r}"
            raise ValueError(message) from None
        if self._changed:
            kept = rescue("\n".join(self._changed), self._path.file, "review")
            print_stderr(
                f"awale: some games changed during the review, so their notes are in {kept!r}"
            )

    def _merged(self, data: bytes, games: list[Reviewed]) -> bytes:
        """The games that the file has now, with the notes on those that are as they were."""
        waiting: defaultdict[str, deque[str]] = defaultdict(deque)
        for game in games:
            waiting[game.original.ogn()].append(game.annotated)
        records = []
        for current in all_games(data, self._rules):
            plain = current.ogn()
            record = waiting[plain].popleft() if waiting.get(plain) else plain
            records.append(current._with_escaped_lines(record))
        self._changed = [annotated for left in waiting.values() for annotated in left]
        return _joined(records)


def _joined(records: list[str]) -> bytes:
    data = "\n".join(records).encode()
    check_size(len(data))
    return data
