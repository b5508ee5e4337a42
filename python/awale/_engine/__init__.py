"""`Engine`. The core does the work, and this adds the progress line and pickling."""

from __future__ import annotations

import os
import reprlib
from contextlib import suppress
from functools import partial
from operator import index
from typing import Any, SupportsIndex, final

from awale import _core, _hints
from awale._core import _Engine
from awale._engine import dask
from awale._engine.analyses import Analyses, AnalysisStream
from awale._games import Analysis, Game, Position, Rules
from awale._review.analysis import review_game
from awale._review.review import Review
from awale._support.progress import describe_proof, run_with_meter
from awale._tablebase import Tablebase

DEFAULT_MEMORY_MB = 512


@final
class Engine:
    """Solves Kalah, Mangala and the endings of Oware, and plays all three.

    Its tables grow with the work, up to `memory_mb`, and stay between calls. The default is 512, or
    half of what the process may use if that is less. `threads=None` uses every core. A `tablebase`
    gives it the exact values of endgames. An engine pickles as these settings, so it can be sent to
    other processes.

    >>> Engine().solve(Position(Kalah(4, 3))).value
    6
    """

    __module__ = "awale"
    __slots__ = ("_memory_mb", "_started", "_tablebase", "_threads")

    def __init__(
        self,
        *,
        memory_mb: SupportsIndex | None = None,
        threads: SupportsIndex | None = None,
        tablebase: Tablebase | None = None,
    ) -> None:
        if not isinstance(tablebase, Tablebase | None):
            shown = reprlib.repr(tablebase)
            raise TypeError(f"tablebase must be a Tablebase, as from Tablebase.open, not {shown}")
        # An unpickled engine has only the path of its tablebase, and starts when it is first used.
        self._started: _Engine | None = _Engine(memory_mb, threads, tablebase)
        self._tablebase: Tablebase | str | None = tablebase
        self._memory_mb = None if memory_mb is None else index(memory_mb)
        self._threads = None if threads is None else index(threads)

    @property
    def _core(self) -> _Engine:
        """Dask's scheduler unpickles every task, and must need neither the file nor the memory."""
        if self._started is None:
            memory_mb, path = self._memory_mb, self._tablebase_path()
            room = dask.room_for_tables(memory_mb, path)
            if memory_mb is None and room is not None and room < DEFAULT_MEMORY_MB:
                memory_mb = room
            tablebase = Tablebase.open(path) if path else None
            self._started = _Engine(memory_mb, self._threads, tablebase)
        return self._started

    def _tablebase_path(self) -> str | None:
        given = self._tablebase
        return given._pickled_path() if isinstance(given, Tablebase) else given

    def solve(
        self, position: Position | Game, *, progress: bool = False, seconds: float | None = None
    ) -> Analysis:
        """The exact value of a `Position`, or a `Game`'s current one, with perfect play to the end.

        Oware needs `cycle="split"`, `end_at_majority=False`, and few seeds in play. In a `Game`, a
        return to one of its earlier positions counts as a repetition.
        `progress=True` shows the time, the nodes and the bounds so far on stderr. After `seconds`
        it raises `TimeoutError` with those bounds; a later call goes on from the work done.
        """
        describe = describe_proof if _core._check_flag("progress", progress) else None
        return run_with_meter(lambda state: self._core.solve(position, seconds, state), describe)

    def move_values(
        self, position: Position | Game, *, progress: bool = False, seconds: float | None = None
    ) -> dict[int, int]:
        """A dict from each legal pit to the mover's final lead after it, with perfect play.

        The arguments are those of `solve`.

        >>> Engine().move_values(Position(Kalah(3, 2)))
        {0: -8, 1: 4, 2: 0}
        """
        describe = describe_proof if _core._check_flag("progress", progress) else None
        work = partial(self._core.move_values, position, seconds)
        return dict(run_with_meter(work, describe))

    def move_values_batch(
        self,
        rules: Rules,
        boards: _hints.ArrayLike,
        *,
        depth: SupportsIndex | None = None,
        seconds: float | None = None,
        progress: bool = False,
    ) -> tuple[_hints.NDArray[_hints.np.int16], _hints.NDArray[_hints.np.bool_]]:
        """The value of every move on n boards, as two (n, pits) arrays: `(values, known)`.

        With a `depth`, the values are the estimates of `search_moves`, for any rules. `seconds` is
        the time for each board. `known` is false for an illegal move, and for a board that ran out
        of time. Those values are 0.

        >>> Engine().move_values_batch(Kalah(3, 2), [[[2, 2, 2, 0], [2, 2, 2, 0]]])[0].tolist()
        [[-8, 4, 0]]
        """
        from awale._batch.arrays import np
        from awale._batch.boards import checked_boards

        shown = _core._check_flag("progress", progress)
        given = checked_boards("boards", boards, rules)
        values = run_with_meter(
            lambda state: self._core.move_values_batch(rules, given, depth, seconds, state),
            (lambda state: f"{state.count():,} of {len(given):,} boards") if shown else None,
        ).reshape(len(given), rules.pits)
        known = values != np.iinfo(np.int16).min
        values *= known
        return values, known

    def search(
        self,
        game: Position | Game,
        *,
        seconds: float | None = None,
        depth: SupportsIndex | None = None,
    ) -> Analysis:
        """An `Analysis` of the best move that a search finds in a `Position` or a `Game`.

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
    ) -> Analyses:
        """An `Analysis` of every legal move, best first. Values are for the side to move now.

        `seconds` is for all the moves together. The list prints as a table.

        >>> [(each.move, each.value) for each in Engine().search_moves(Position(Kalah(3, 2)))]
        [(1, 4), (2, 0), (0, -8)]
        """
        return Analyses(self._core.search_moves(game, seconds, depth), game)

    def analyse(
        self,
        game: Position | Game,
        *,
        seconds: float | None = None,
        lines: SupportsIndex | None = None,
    ) -> AnalysisStream:
        """Yields the best `lines` moves (all by default) each time that the search knows more.

        Each result is a list like that of `search_moves`, and there is always at least one. It ends
        when the values are exact or after `seconds`; with no `seconds`, it may go on without end.
        Leaving the loop stops it.

        >>> for moves in Engine().analyse(Position(Kalah(3, 2)), seconds=10):
        ...     pass
        >>> print(moves)
        Move  Value for South  Certainty  Line
        B     +4               exact      B C, then a c B b C B c
        C     0                exact      C, then b a c C A C B b c a C
        A     -8               exact      A, then b a B b C
        """
        return AnalysisStream(self._core, _core._Analyser(game, seconds, lines, None, None), game)

    def greedy_turn(self, position: Position | Game, *, seconds: float | None = None) -> list[int]:
        """The pits of the whole turn that leaves the most in the mover's store.

        It need not be the best turn. After `seconds` it raises `TimeoutError`, whose `best` holds
        the pits of the whole turn that stored the most so far.

        >>> Engine().greedy_turn(Position(Kalah()))
        [2, 5]
        """
        pits, is_exact = self._core.greedy_turn(position, seconds)
        if is_exact:
            return pits
        error = TimeoutError(
            f"no exact answer within seconds={seconds}: there are too many ways to play the turn. "
            "This error's `best` is the best one found"
        )
        vars(error)["best"] = pits
        raise error

    def review(self, game: Game, *, seconds: float = 0.1, progress: bool = False) -> Review:
        """A `Verdict` on each move of a `Game`. It is exact where there is time to prove it.

        It takes up to `seconds` a move on average, and spends most on the moves that look doubtful.

        >>> [each.mark for each in Engine().review(Game.from_ogn("A", Kalah(3, 2)))]
        ['??']
        """
        if not isinstance(game, Game):
            raise TypeError(f"game must be a Game, not {reprlib.repr(game)}")
        seconds, progress = _core._check_seconds(seconds), _core._check_flag("progress", progress)
        return review_game(self._core, game.copy(), seconds, progress=progress)

    def __copy__(self) -> Engine:
        return self

    def __deepcopy__(self, memo: object) -> Engine:
        return self

    def __reduce__(self) -> tuple[object, ...]:
        settings = {
            "memory_mb": None if self._memory_mb == DEFAULT_MEMORY_MB else self._memory_mb,
            "threads": self._threads,
            "tablebase": self._tablebase_path(),
        }
        return unpickle, ({name: value for name, value in settings.items() if value is not None},)


_unpickled: dict[tuple[object, ...], Engine] = {}


def unpickle(settings: dict[str, Any]) -> Engine:
    """This process's one engine with these settings. Stored pickles name this function."""
    engine = object.__new__(Engine)
    engine._memory_mb, engine._threads = settings.get("memory_mb"), settings.get("threads")
    engine._tablebase, engine._started, built = None, None, None
    if "tablebase" in settings:
        engine._tablebase = os.path.abspath(settings["tablebase"])
        # A file that was built anew is another tablebase.
        with suppress(OSError):
            built = os.stat(engine._tablebase).st_mtime_ns
    key = engine._memory_mb, engine._threads, engine._tablebase, built
    return _unpickled.setdefault(key, engine)
