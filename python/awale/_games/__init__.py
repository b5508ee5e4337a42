"""`Position` and `Game`, with the parts that are written in Python.

Import both from here and not from `_core`: until this module has run, they cannot draw themselves
or return a `Move`. The core cannot import these parts, as it runs none of the package's code.
"""

from collections.abc import Callable
from typing import SupportsIndex

from awale._core import Game, Position
from awale._games.values import Side
from awale._pictures.svg import Svg

__all__ = ["Game", "Position"]


def _position_svg(self: Position, *, orientation: SupportsIndex = Side.SOUTH) -> Svg:
    """A picture of the board, with the side `orientation` at the bottom."""
    from awale._pictures.scenes import position_svg

    return position_svg(self, orientation)


def _game_svg(self: Game, *, orientation: SupportsIndex = Side.SOUTH) -> Svg:
    """A picture of the board and the last move, with the side `orientation` at the bottom."""
    from awale._pictures.scenes import game_svg

    return game_svg(self, orientation)


def _repr_svg_(self: Position | Game) -> str:
    return str(self.svg())


def _add_method(owner: type, name: str, function: Callable[..., str]) -> None:
    # Under its own name, a bound method pickles and `help` shows it.
    function.__name__, function.__qualname__ = name, f"{owner.__name__}.{name}"
    function.__module__ = "awale"
    setattr(owner, name, function)


for _owner, _svg in ((Position, _position_svg), (Game, _game_svg)):
    _add_method(_owner, "svg", _svg)
    _add_method(_owner, "_repr_svg_", _repr_svg_)
