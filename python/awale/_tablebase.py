"""`Tablebase`. Stored pickles name this module."""

import os
from pathlib import Path
from typing import NoReturn, SupportsIndex, final

from awale import _core
from awale._games import Rules
from awale._support.arguments import user_path
from awale._support.progress import run_with_meter


@final
class Tablebase(_core._Tablebase):
    """The exact value of every position with up to `seeds` seeds left in the pits.

    Make one with `build` or `open`. For Oware it assumes `cycle="split"` and
    `end_at_majority=False`.

    >>> tablebase = Tablebase.build(Oware(), 6)
    >>> tablebase.probe(Position.from_fen("0-0-0-0-1-2-1-1-0-0-1-0-21-21-S", tablebase.rules))
    4
    """

    __module__ = "awale"
    __slots__ = ("_path",)

    _path: Path | None

    def __new__(cls, *args: NoReturn, **kwargs: NoReturn) -> "Tablebase":
        raise TypeError("use Tablebase.build(rules, seeds) or Tablebase.open(path)")

    @staticmethod
    def build(
        rules: Rules,
        seeds: SupportsIndex,
        path: str | os.PathLike[str] | None = None,
        *,
        threads: SupportsIndex | None = None,
        progress: bool = False,
    ) -> "Tablebase":
        """Build one in memory, or in the file `path`. `threads=None` uses every core.

        It writes to `path` + ".partial", and renames that file when it is whole. If a build is
        stopped, the next one goes on from that file. It never replaces a tablebase of other rules
        or with more seeds. `progress=True` shows how far it is on stderr.
        """
        progress = _core._check_flag("progress", progress)
        named = None if path is None else user_path("path", path)
        target = named and named.target()
        total = Tablebase._positions(rules, seeds)

        def describe(state: _core._Progress) -> str | None:
            done = state.count()
            return f"{done:,} of {total:,} positions, {100 * done // total}%" if done else None

        built = run_with_meter(
            lambda state: Tablebase._build(rules, seeds, target, threads, state),
            describe if progress else None,
        )
        built._path = named.file if named else None
        return built

    @staticmethod
    def open(path: str | os.PathLike[str], *, verify: bool = True) -> "Tablebase":
        """Open a file that `build` wrote. `verify=False` skips the check for damaged values."""
        named = user_path("path", path)
        opened = Tablebase._open(named, _core._check_flag("verify", verify))
        opened._path = named.file
        return opened

    @property
    def path(self) -> Path | None:
        """Its file's absolute path, or None if it is in memory alone."""
        return self._path

    def __repr__(self) -> str:
        place = "memory" if self._path is None else repr(str(self._path))
        return f"<awale.Tablebase of up to {self.seeds} seeds for {self.rules}, in {place}>"

    def __copy__(self) -> "Tablebase":
        return self

    def __deepcopy__(self, memo: object) -> "Tablebase":
        return self

    def __reduce__(self) -> tuple[object, ...]:
        return Tablebase.open, (self._pickled_path(),)

    def _pickled_path(self) -> str:
        if self._path is None:
            raise TypeError(
                "a Tablebase pickles as its path, and this one has none: give build a path"
            )
        return str(self._path)
