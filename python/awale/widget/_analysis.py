"""The analysis of the position on a board, which deepens in a thread while a browser watches."""

import threading
from typing import Any

from awale._engine.analyses import Analyses, AnalysisStream
from awale._games import Game, Side
from awale._pictures.svg import value_labels
from awale._support import tables
from awale.widget._engine import BoardEngine

# A browser cannot always say that it has closed, so the work stops when it no longer asks.
UNWATCHED_SECONDS = 3.0


class LiveAnalysis:
    """The analysis of one game's last position. Its thread touches no widget."""

    def __init__(self, game: Game, engine: BoardEngine) -> None:
        self._game, self._engine, self._is_done = game, engine, False
        # None whenever no work is wanted, so that it does not keep an old engine alive.
        self._results: AnalysisStream | None = None
        self._timer = threading.Timer(0, self._close)
        self._moves = Analyses([], game)
        self.watch()

    def is_of(self, game: Game) -> bool:
        return (game.start, game.moves) == (self._game.start, self._game.moves)

    def watch(self) -> None:
        """Lets the work go on for some more seconds, and starts it again if it has stopped."""
        self._timer.cancel()
        if self._is_done:
            return
        engine = self._engine.get()
        # The work may have just finished. Its thread sets `_is_done` first, so read that last.
        if self._results is None and not self._is_done:
            results = self._results = engine.analyse(self._game)
            self._take(next(results))
            self._thread = threading.Thread(target=self._deepen, args=[results], daemon=True)
            self._thread.start()
        self._timer = threading.Timer(UNWATCHED_SECONDS, self._close)
        self._timer.daemon = True
        self._timer.start()

    def stop(self) -> None:
        """Returns when the work has stopped."""
        self._timer.cancel()
        self._close()
        self._thread.join()

    def _close(self) -> None:
        results, self._results = self._results, None
        if results is not None:
            results.close()

    def _deepen(self, results: AnalysisStream) -> None:
        for moves in results:
            self._take(moves)
        if self._results is results:
            self._is_done, self._results = True, None

    def _take(self, moves: Analyses) -> None:
        """After a pause the search starts again, and the old values stay until it has caught up."""
        is_exact = all(each.exact for each in moves)
        if not self._moves or is_exact or moves[0].depth >= self._moves[0].depth:
            self._moves = moves

    def view(self, near: Side) -> dict[str, Any]:
        """What the browser shows of it, with the side `near` at the bottom."""
        is_done, moves = self._is_done, self._moves
        depth = max((each.depth for each in moves if not each.exact), default=None)
        return {
            "labels": value_labels(moves._scene(near)),
            "table": tables.as_html(moves._rows()),
            "summary": moves._forecast() + ("" if depth is None else f" Depth {depth}."),
            "done": is_done,
        }
