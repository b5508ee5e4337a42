"""`Engine`. It waits for the core in Python, so that it can show progress meanwhile."""

from typing import SupportsIndex, final

from awale import _core
from awale._core import Game, Position
from awale._progress import finish
from awale._values import Analysis


@final
class Engine:
    """Solves Kalah exactly, and searches both games. It keeps its tables between calls.

    The tables grow with the work, up to `memory_mb`. `threads=None` uses every core.

    >>> Engine().solve(Position(Kalah(4, 3))).value
    6
    """

    __module__ = "awale"
    __slots__ = ("_core",)

    def __init__(
        self, *, memory_mb: SupportsIndex = 512, threads: SupportsIndex | None = None
    ) -> None:
        self._core = _core._Engine(memory_mb, threads)

    def solve(
        self, position: Position | Game, *, progress: bool = False, seconds: float | None = None
    ) -> Analysis:
        """The exact value of a Kalah `Position` or `Game`, with perfect play to the end.

        `progress=True` shows the time, the nodes and the bounds so far on stderr. After `seconds`
        it raises `TimeoutError` with those bounds; a later call goes on from the work done.
        """
        progress = _core._check_flag("progress", progress)
        return finish(self._core.start_solve(position, seconds), progress=progress)

    def move_values(
        self, position: Position | Game, *, progress: bool = False, seconds: float | None = None
    ) -> dict[int, int]:
        """The exact value of each legal move of a Kalah `Position` or `Game`, for its mover.

        `progress` and `seconds` are those of `solve`.

        >>> Engine().move_values(Position(Kalah(3, 2)))
        {0: -8, 1: 4, 2: 0}
        """
        progress = _core._check_flag("progress", progress)
        return finish(self._core.start_move_values(position, seconds), progress=progress)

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
