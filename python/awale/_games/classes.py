"""`Position` and `Game`, with the parts that are written in Python.

A module that may hand either to a user imports it from here, and not from `_core`. Until this has
run, they cannot draw themselves or return a `Move`. The core cannot import these parts itself,
because it runs none of the package's Python code.
"""

from collections.abc import Callable

from awale._core import Game, Position
from awale._pictures.scenes import game_svg, position_svg

__all__ = ["Game", "Position"]


def _repr_svg_(self: Position | Game) -> str:
    return str(self.svg())


def _repr_html_(self: Position | Game) -> str:
    return self.svg()._repr_html_()


def _add_method(owner: type, name: str, function: Callable[..., str]) -> None:
    # Under its own name, a bound method pickles and `help` shows it.
    function.__name__, function.__qualname__ = name, f"{owner.__name__}.{name}"
    function.__module__ = "awale"
    setattr(owner, name, function)


for _owner, _svg in ((Position, position_svg), (Game, game_svg)):
    _add_method(_owner, "svg", _svg)
    _add_method(_owner, "_repr_svg_", _repr_svg_)
    _add_method(_owner, "_repr_html_", _repr_html_)
