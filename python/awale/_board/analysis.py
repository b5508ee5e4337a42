"""The analysis of the position on a board, which deepens in a thread while a browser watches."""

import threading
from typing import Any

from awale._board.engine import BoardEngine
from awale._board.view import bar, pictures
from awale._engine.analyses import Analyses, AnalysisStream
from awale._games import Analysis, Game, Side
from awale._pictures.svg import value_labels
from awale._review.verdict import seen_by

# A browser cannot always say that it has closed, so the work stops when it no longer asks.
UNWATCHED_SECONDS = 3.0
_LINE_MOVES = 16


class LiveAnalysis:
    """The analysis of one game's last position. Its thread touches no widget."""

    def __init__(self, game: Game, engine: BoardEngine) -> None:
        self._game, self._engine, self._is_done = game, engine, False
        # None whenever no work is wanted, so that it does not keep an old engine alive.
        self._results: AnalysisStream | None = None
        self._timer = threading.Timer(0, self._close)
        self._thread: threading.Thread | None = None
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
            # After a pause, the last thread may still be on its way out.
            self.stop()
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
        if self._thread:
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
        is_done, moves, game = self._is_done, self._moves, self._game
        depth = max((each.depth for each in moves if not each.exact), default=None)
        scene = moves._scene(near)
        return {
            "labels": pictures(scene, value_labels),
            "lines": [
                {
                    "value": value,
                    "is_best": location in scene.best,
                    "proof": _proof(each),
                    "moves": game.position.spell(each.line[:_LINE_MOVES]).split(),
                }
                for each, (location, value) in zip(moves, scene.values.items(), strict=True)
            ],
            "summary": moves._forecast(),
            "depth": f"for {game.turn.name.title()}"
            + ("" if depth is None else f", depth {depth}"),
            "bar": bar(game.rules, seen_by(game.turn, moves[0].estimate), exact=moves[0].exact),
            "done": is_done,
        }


def _proof(analysis: Analysis) -> str:
    """What is proven of a move's result, in little room."""
    low, high = analysis.bounds
    if analysis.exact:
        return "exact"
    return f"≥ {low:+}" if low > 0 else f"≤ \N{MINUS SIGN}{-high}" if high < 0 else ""
