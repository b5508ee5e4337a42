"""A board to play on in a notebook. It needs the extra `notebook`.

The kernel decides everything and sends a finished view. The browser only shows it, and sends back
what was clicked with the view's revision, so a click on anything but the latest view is ignored.
"""

from pathlib import Path
from typing import Any, SupportsIndex

from awale._core import Game, Kalah, Oware, Position, _check_seconds
from awale._engine import Engine
from awale._extras import needs
from awale._pictures import describe, game_scene, render
from awale._values import Side

with needs("awale.widget", "anywidget", "notebook"):
    import anywidget
    import traitlets

__all__ = ["Board"]


class Board(anywidget.AnyWidget):
    """Play or replay `game`: rules, a `Position`, or a `Game`, which is then played in place.

    With `engine_side`, the engine plays that side and thinks for up to `seconds` a move.
    """

    _esm = Path(__file__).with_name("board.js").read_text("utf-8")
    _css = Path(__file__).with_name("board.css").read_text("utf-8")
    _view = traitlets.Dict().tag(sync=True)
    # One for all boards: Jupyter keeps every board alive, also after its cell has run again.
    _engine = Engine(memory_mb=128)

    def __init__(
        self,
        game: Kalah | Oware | Position | Game,
        *,
        engine_side: SupportsIndex | None = None,
        seconds: float = 0.5,
    ) -> None:
        if not isinstance(game, Kalah | Oware | Position | Game):
            raise TypeError(f"game must be rules, a Position or a Game, not {game!r:.60}")
        self._engine_side = None if engine_side is None else _side(engine_side)
        self._game = game if isinstance(game, Game) else Game(game)
        self._seconds = _check_seconds(seconds)
        super().__init__()
        self.on_msg(self._receive)
        self._back = 0  # The moves between the position shown and the live one.
        if "Result" not in self._game.tags or self._game.result == "*":
            self._answer()
        else:
            self._show()

    @property
    def game(self) -> Game:
        """The live game. "New game" replaces it, and leaves the old one as it was."""
        return self._game

    def _repr_mimebundle_(self, **options: Any) -> Any:
        self._catch_up()
        return super()._repr_mimebundle_(**options)

    def _catch_up(self) -> None:
        """Shows what a cell has changed. The engine waits to be asked, or it would undo a `pop`."""
        if (self._game.moves, self._game.tags) != self._known:
            self._back = 0
            self._show()

    def _receive(self, _widget: object, message: object, _buffers: object) -> None:
        if not isinstance(message, dict) or type(message.get("revision")) is not int:
            return
        self._catch_up()
        action, pit = message.get("action"), message.get("pit")
        if message["revision"] != self._view["revision"]:
            return
        if action == "play" and type(pit) is int and pit in self._view["pits"]:
            self._game.tags.pop("Result", None)
            self._game.push(pit)
            self._answer()
        elif isinstance(action, str) and action in self._view["actions"]:
            self._act(action)

    def _act(self, action: str) -> None:
        if action == "hint":
            self._show(busy="Looking for a hint…")
            hint = None
            try:
                hint = self._engine.search(self._shown(), seconds=self._seconds).move
            finally:
                self._show(hint=hint)
        elif action == "undo":
            self._game.tags.pop("Result", None)
            while self._game.pop().side == self._engine_side:
                pass
            self._show()
        elif action == "go":
            self._game.tags.pop("Result", None)
            self._answer()
        elif action == "new":
            self._game, self._back = Game(self._game.start), 0
            self._answer()
        else:
            steps = {
                "first": len(self._game.moves),
                "back": self._back + 1,
                "forward": self._back - 1,
            }
            self._back = steps.get(action, 0)
            self._show()

    def _answer(self) -> None:
        """Shows the game, and each of the engine's moves for as long as it is to move."""
        try:
            while not self._game.outcome and self._game.position.turn == self._engine_side:
                self._show(busy="The engine is thinking…")
                self._game.push(self._engine.search(self._game, seconds=self._seconds).line[0])
        finally:
            self._show()

    def _shown(self) -> Game:
        shown = self._game.copy()
        for _ in range(self._back):
            shown.pop()
            shown.tags.pop("Result", None)
        return shown

    def _show(self, *, busy: str = "", hint: int | None = None) -> None:
        shown, moves = self._shown(), self._game.moves
        turn, near = shown.position.turn, Side(self._engine_side == Side.SOUTH)
        waits = turn == self._engine_side and not (self._back or shown.outcome)
        actions = {
            "first": shown.moves,
            "back": shown.moves,
            "forward": self._back,
            "last": self._back,
            "undo": not self._back and any(move.side != self._engine_side for move in moves),
            "hint": not (shown.outcome or waits),
            "go": waits,
            "new": True,
        }
        can_play = not (busy or self._back or waits)
        self._known = moves, dict(self._game.tags)
        self._view = {
            "revision": self._view.get("revision", 0) + 1,
            "svg": str(render(game_scene(shown, near))),
            "status": self._status(shown, busy, hint),
            "busy": bool(busy),
            "row": turn ^ near,
            "pits": shown.legal_moves() if can_play else [],
            "hint": hint,
            "actions": [action for action, allowed in actions.items() if allowed and not busy],
        }

    def _status(self, shown: Game, busy: str, hint: int | None) -> str:
        """The last turn with its replays, then what comes next."""
        moves = shown.moves
        start = max(len(moves) - 1, 0)
        while start and moves[start - 1].replay:
            start -= 1
        parts = [f"Move {len(moves)} of {len(moves) + self._back}."] if self._back else []
        parts += [
            describe(move) + (", earning a replay." if move.replay else ".")
            for move in moves[start:]
        ]
        if hint is not None:
            parts.append(f"Hint: pit {hint}.")
        parts.append(busy or f"{shown._status()}.")
        if shown.result != "*" and not (busy or shown.outcome or self._back):
            parts.append(f"{shown.position.turn.name.title()} may play on.")
        return " ".join(parts)


def _side(value: SupportsIndex) -> Side:
    if not isinstance(value, SupportsIndex):
        raise TypeError(f"engine_side must be a Side or None, not {value!r:.60}")
    if value.__index__() not in list(Side):
        raise ValueError(f"engine_side must be Side.SOUTH, Side.NORTH or None, not {value!r}")
    return Side(value.__index__())
