"""A position that is being set up. It may be invalid until it is done."""

from contextlib import suppress
from typing import Any

from awale._core import _MAX_SEEDS
from awale._games import Game, Position, Side
from awale._games.values import letter
from awale._games.words import player, plural
from awale._pictures.scenes import rows_scene
from awale._pictures.svg import Scene

EDITS = ("add", "remove", "count", "turn", "text", "clear", "start")


class Editor:
    """The counts and the side to move. Input that cannot be read changes neither."""

    def __init__(self, position: Position) -> None:
        self._rules = position.rules
        self._load(position)
        # Why the latest input could not be read.
        self._refusal = ""
        # That input, by its place, if it was a count. It stays in its box to be corrected.
        self._bad_count: dict[int, str] = {}
        # Whether the latest input was a FEN or a typed board.
        self._is_from_text = False

    def _load(self, position: Position) -> None:
        self._rows, self._turn = [list(position.south), list(position.north)], position.turn

    def position(self) -> Position:
        """The position to play from, or a `ValueError` that says why there is none."""
        if self._refusal:
            raise ValueError(self._refusal)
        position = Position(self._rules, self._rows[0], self._rows[1], self._turn)
        if position.is_over:
            raise ValueError(f"the game would be over, because {Game(position)._why_over()}")
        return position

    def edit(self, action: str, place: int, text: str) -> None:
        """`place` counts through South's row and then North's, each with its store last."""
        side, index = divmod(place % (2 * len(self._rows[0])), len(self._rows[0]))
        row, self._refusal, self._bad_count = self._rows[side], "", {}
        self._is_from_text = action == "text"
        try:
            match action:
                case "add":
                    row[index] = min(row[index] + 1, _MAX_SEEDS)
                case "remove":
                    row[index] = max(row[index] - 1, 0)
                case "count":
                    row[index] = _count(text)
                case "turn":
                    self._turn = Side(place == Side.NORTH)
                case "text" if text.strip():
                    south, north, turn = Position._setup_in(text, self._rules)
                    self._rows, self._turn = [south, north], Side(turn)
                case "clear":
                    self._rows = [[0] * len(row) for _ in Side]
                case "start":
                    self._load(Position(self._rules))
        except ValueError as error:
            self._refusal = str(error)
            self._bad_count = {place: text} if action == "count" else {}

    def scene(self, near: Side) -> Scene:
        return rows_scene(self._rules, self._rows, near, [player(side, {}) for side in Side])

    def view(self, near: Side) -> dict[str, Any]:
        """What the browser shows of its boxes, with the side `near` at the bottom."""
        fen: str | None
        try:
            fen, problem = self.position().fen(), ""
        except ValueError as error:
            # None leaves the text box as it is, so that what was typed can be corrected.
            fen = None if self._refusal or self._is_from_text else ""
            problem = f"This cannot be played: {error}."
        return {
            "total": plural(sum(map(sum, self._rows)), "seed"),
            "problem": problem,
            "fields": [self._fields(near), self._fields(near.other)],
            "turn": int(self._turn),
            "fen": fen,
        }

    def _fields(self, side: Side) -> list[dict[str, Any]]:
        row, name = self._rows[side], side.name.title()
        labels = [f"pit {letter(side, pit)}" for pit in range(self._rules.pits)] + ["store"]
        return [
            {"place": at, "label": f"{name}, {label}", "count": self._bad_count.get(at, count)}
            for at, (label, count) in enumerate(zip(labels, row, strict=True), side * len(row))
        ]


def _count(text: str) -> int:
    """An empty box holds no seeds."""
    with suppress(ValueError):
        if 0 <= (count := int(text.strip() or 0)) <= _MAX_SEEDS:
            return count
    raise ValueError(f"a count must be from 0 to {_MAX_SEEDS}, not {text!r:.20}")
