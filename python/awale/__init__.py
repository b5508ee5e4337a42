"""Mancala for Python.

>>> play([5, 1, 0, 6, 2, 2, 3], [3, 4, 0, 3, 3, 2, 2], 0)
([5, 1, 0, 6, 2, 2, 3], [0, 5, 1, 4, 3, 2, 2], False)
"""

from importlib import import_module
from typing import TYPE_CHECKING

from awale import rl as rl
from awale._batch import Step, Transition, VectorGame, play_batch, step_batch
from awale._bot import Bot
from awale._core import Game, IllegalMoveError, Kalah, Oware, Position, __version__, play
from awale._engine import Engine
from awale._pictures import Svg, draw
from awale._records import read_games, write_games
from awale._review import Review, Verdict
from awale._tablebase import Tablebase
from awale._values import Analysis, Move, Outcome, Side

__all__ = [
    "Analysis",
    "Bot",
    "Engine",
    "Game",
    "IllegalMoveError",
    "Kalah",
    "Move",
    "Outcome",
    "Oware",
    "Position",
    "Review",
    "Side",
    "Step",
    "Svg",
    "Tablebase",
    "Transition",
    "VectorGame",
    "Verdict",
    "__version__",
    "draw",
    "play",
    "play_batch",
    "read_games",
    "step_batch",
    "write_games",
]

if TYPE_CHECKING:
    from awale import cluster as cluster
    from awale import widget as widget
else:

    def __getattr__(name: str) -> object:
        # These import much that most programs never need, so they load on first use.
        if name in ("cluster", "widget"):
            return import_module(f"awale.{name}")
        raise AttributeError(f"module 'awale' has no attribute {name!r}")
