"""The lists that `search_moves` and `analyse` give, and the iterator of `analyse`."""

import textwrap
from collections.abc import Iterable, Iterator

from awale._core import _Analyser, _Engine, _Progress
from awale._games import Analysis, Game, Position, Side
from awale._games.words import forecast, player, signed, spell
from awale._pictures.notebook import as_image
from awale._pictures.scenes import position_scene
from awale._pictures.svg import Scene, render
from awale._support import tables

_WIDTH = 79


class Analyses(list[Analysis]):
    """The best moves of a position. It prints as a table, and a notebook also draws the board."""

    __module__ = "awale"
    __slots__ = ("_position",)

    def __init__(self, found: Iterable[Analysis], game: Position | Game) -> None:
        super().__init__(found)
        self._position = game.position if isinstance(game, Game) else game

    def __reduce__(self) -> tuple[object, ...]:
        return list, (list(self),)

    def __str__(self) -> str:
        if not self:
            return "There is no move."
        # A long turn wraps within its column, where its end cannot be taken for another move.
        lines = tables.as_text(self._rows()).splitlines()
        indent = " " * lines[0].index("Whole turn")
        return "\n".join(textwrap.fill(line, _WIDTH, subsequent_indent=indent) for line in lines)

    def _repr_html_(self) -> str:
        picture = as_image(render(self._scene(Side.SOUTH)))
        return f"<div>{picture}{tables.as_html(self._rows()) if self else ''}</div>"

    def _rows(self) -> list[tuple[str, ...]]:
        """The table, with its headings first."""
        side = self._position.turn
        rows = [
            (
                spell(side, each.line[:1]),
                signed(each.value),
                self._certainty(place),
                self._turn(each),
            )
            for place, each in enumerate(self)
        ]
        return [("Move", f"Value for {side.name.title()}", "Certainty", "Whole turn"), *rows]

    def _certainty(self, place: int) -> str:
        """Only a certain win is listed above a higher value."""
        if self[place].exact:
            return "exact"
        is_promoted = any(each.value > self[place].value for each in self[place:])
        return "estimated, a certain win" if is_promoted else "estimated"

    def _turn(self, analysis: Analysis) -> str:
        """With very many relays, a search can end before the turn does."""
        end = self._position
        for pit in analysis.whole_turn:
            end = end.play(pit)
        goes_on = end.turn == self._position.turn and not end.is_over
        return spell(self._position.turn, analysis.whole_turn) + " ..." * goes_on

    def _forecast(self) -> str:
        """How the game will end. That is proven only if the value of every move is."""
        side, best, is_proven = self._position.turn, self[0], all(each.exact for each in self)
        if best.exact and best.value > 0 and not is_proven:
            return f"With best play, {side.name.title()} wins by at least {best.value}."
        return forecast(side, best.value, exact=is_proven)

    def _scene(self, near: Side) -> Scene:
        """The board with a value on each pit, and the side `near` at the bottom."""
        scene = position_scene(self._position, near, [player(side, {}) for side in Side])
        row = self._position.turn ^ near
        scene.values = {(row, each.line[0]): signed(each.value) for each in self}
        scene.best = (row, self[0].line[0]) if self else None
        return scene


class AnalysisStream(Iterator[Analyses]):
    """The results of `Engine.analyse`. The engine works only while the next one is awaited."""

    def __init__(self, engine: _Engine, analyser: _Analyser, game: Position | Game) -> None:
        self._engine, self._analyser, self._progress = engine, analyser, _Progress()
        self._position = game.position if isinstance(game, Game) else game

    def __next__(self) -> Analyses:
        if (found := self._analyser.next(self._engine, self._progress)) is None:
            raise StopIteration
        return Analyses(found, self._position)

    def close(self) -> None:
        """Ends the iteration, from any thread. The first result still comes."""
        self._progress.stop()
