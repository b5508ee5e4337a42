"""`Engine`. It waits for the core in Python, so that it can show progress meanwhile."""

import reprlib
from typing import Any, SupportsIndex, final

from awale import _core
from awale._core import Game, Position
from awale._progress import finish
from awale._tablebase import Tablebase
from awale._values import Analysis


@final
class Engine:
    """Solves Kalah and Oware's endings exactly, and plays both games.

    Its tables grow with the work, up to `memory_mb`, and stay between calls. `threads=None` uses
    every core. A `tablebase` serves the positions of its own game.

    >>> Engine().solve(Position(Kalah(4, 3))).value
    6
    """

    __module__ = "awale"
    __slots__ = ("_core",)

    def __init__(
        self,
        *,
        memory_mb: SupportsIndex = 512,
        threads: SupportsIndex | None = None,
        tablebase: Tablebase | None = None,
    ) -> None:
        if not isinstance(tablebase, Tablebase | None):
            shown = reprlib.repr(tablebase)
            raise TypeError(f"tablebase must be a Tablebase, as from Tablebase.open, not {shown}")
        self._core = _core._Engine(memory_mb, threads, tablebase._core if tablebase else None)

    def solve(
        self, position: Position | Game, *, progress: bool = False, seconds: float | None = None
    ) -> Analysis:
        """The exact value of a `Position`, or a `Game`'s current one, with perfect play to the end.

        Oware needs `cycle="split"`, `end_at_majority=False`, and few seeds in play.
        `progress=True` shows the time, the nodes and the bounds so far on stderr. After `seconds`
        it raises `TimeoutError` with those bounds; a later call goes on from the work done.
        """
        describe = _describe if _core._check_flag("progress", progress) else None
        return finish(self._core.start_solve(position, seconds), describe)

    def move_values(
        self, position: Position | Game, *, progress: bool = False, seconds: float | None = None
    ) -> dict[int, int]:
        """The exact value of each legal move, for its mover: that of the position it leads to.

        It takes what `solve` takes.

        >>> Engine().move_values(Position(Kalah(3, 2)))
        {0: -8, 1: 4, 2: 0}
        """
        describe = _describe if _core._check_flag("progress", progress) else None
        return finish(self._core.start_move_values(position, seconds), describe)

    def search(
        self,
        game: Position | Game,
        *,
        seconds: float | None = None,
        depth: SupportsIndex | None = None,
    ) -> Analysis:
        """The best move found in a `Position` or `Game` of either kind.

        It stops after `seconds` or at `depth` turns, whichever comes first; with neither, after one
        second. Pass the `Game` for Oware, so that the search knows which positions would repeat.
        """
        return self._core.search(game, seconds, depth)

    def search_moves(
        self,
        game: Position | Game,
        *,
        seconds: float | None = None,
        depth: SupportsIndex | None = None,
    ) -> list[Analysis]:
        """`search` for every legal move, best first. Each value is the present mover's.

        `seconds` is for all the moves together.

        >>> [(each.move, each.value) for each in Engine().search_moves(Position(Kalah(3, 2)))]
        [(1, 4), (2, 0), (0, -8)]
        """
        return self._core.search_moves(game, seconds, depth)


def _describe(proof: "_core._Job[Any]") -> str | None:
    if (state := proof.bounds()) is None:
        return None
    pit, lower, upper = state
    subject = "value" if pit is None else f"value of pit {pit}"
    bounds = f"{lower:+}" if lower == upper else f"{lower:+} to {upper:+}"
    return f"{proof.count():,} nodes, {subject} {bounds}"
