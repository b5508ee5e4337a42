"""The lists that `search_moves` and `analyse` give, and the iterator of `analyse`."""

from collections.abc import Iterable, Iterator

from awale._core import _Analyser, _Engine, _Progress
from awale._games import Analysis, Game, Position, Side
from awale._games.values import letter
from awale._games.words import forecast, player, signed
from awale._pictures.notebook import as_image
from awale._pictures.scenes import position_scene
from awale._pictures.svg import Scene, render
from awale._support import tables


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
        return tables.as_text(self._rows()) if self else "There is no move."

    def _repr_html_(self) -> str:
        picture = as_image(render(self._scene(Side.SOUTH)))
        return f"<div>{picture}{tables.as_html(self._rows()) if self else ''}</div>"

    def _rows(self) -> list[tables.Row]:
        """The table, with its headings first."""
        side = self._position.turn
        rows = [
            (
                letter(side, each.line[0]),
                _value(each),
                _certainty(each),
                self._position._line(each.line),
            )
            for each in self
        ]
        return [("Move", f"Value for {side.name.title()}", "Certainty", "Line"), *rows]

    def _forecast(self) -> str:
        """How the game will end, if these are all the legal moves."""
        low, high = (max(each.bounds[end] for each in self) for end in (0, 1))
        return forecast(self._position.turn, self[0].estimate, (low, high))

    def _scene(self, near: Side) -> Scene:
        """The board with a value on each pit, and the side `near` at the bottom."""
        scene = position_scene(self._position, near, [player(side, {}) for side in Side])
        row = self._position.turn ^ near
        scene.values = {(row, each.line[0]): _signed_value(each) for each in self}
        scene.best = [(row, each.line[0]) for each in self if _is_as_good(each, self[0])]
        return scene


def _value(analysis: Analysis) -> str:
    return signed(analysis.value if analysis.exact else analysis.estimate)


def _signed_value(analysis: Analysis) -> str:
    """On a board even a draw has a sign, or it would look like a count."""
    value = _value(analysis)
    return value.replace("-", "\N{MINUS SIGN}") if value[0] in "+-" else f"±{value}"


def _is_as_good(analysis: Analysis, best: Analysis) -> bool:
    """Two estimates that round alike are not known to be equal."""
    return analysis is best or (analysis.exact and best.exact and analysis.value == best.value)


def _certainty(analysis: Analysis) -> str:
    low, high = analysis.bounds
    if analysis.exact:
        return "exact"
    if low > 0:
        return f"wins by at least {low}"
    return f"loses by at least {-high}" if high < 0 else "estimated"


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
