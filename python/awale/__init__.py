"""Mancala for Python.

>>> play([5, 1, 0, 6, 2, 2, 3], [3, 4, 0, 3, 3, 2, 2], 0)
([5, 1, 0, 6, 2, 2, 3], [0, 5, 1, 4, 3, 2, 2], False)
"""

# A script that only calls `play` pays for nothing else, not even for importing `typing`.
from awale._core import IllegalMoveError, Kalah, Oware, __version__, play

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

TYPE_CHECKING = False
if TYPE_CHECKING:
    from awale import cluster as cluster
    from awale import rl as rl
    from awale import widget as widget
    from awale._batch.games import Step, VectorGame
    from awale._batch.transitions import Transition, step_batch
    from awale._batch.turns import play_batch
    from awale._engine import Engine
    from awale._engine.bot import Bot
    from awale._games import Game, Position
    from awale._games.values import Analysis, Move, Outcome, Side
    from awale._pictures.scenes import draw
    from awale._pictures.svg import Svg
    from awale._records import read_games, write_games
    from awale._review import Review, Verdict
    from awale._tablebase import Tablebase
else:
    # The same names again. Each is imported when it is first used.
    _NAMES_BY_MODULE = {
        "_batch.games": ["Step", "VectorGame"],
        "_batch.transitions": ["Transition", "step_batch"],
        "_batch.turns": ["play_batch"],
        "_engine": ["Engine"],
        "_engine.bot": ["Bot"],
        "_games": ["Game", "Position"],
        "_games.values": ["Analysis", "Move", "Outcome", "Side"],
        "_pictures.scenes": ["draw"],
        "_pictures.svg": ["Svg"],
        "_records": ["read_games", "write_games"],
        "_review": ["Review", "Verdict"],
        "_tablebase": ["Tablebase"],
    }

    def __getattr__(name: str) -> object:
        from importlib import import_module

        if name in ("cluster", "rl", "widget"):
            return import_module(f"awale.{name}")
        for module, names in _NAMES_BY_MODULE.items():
            if name in names:
                return globals().setdefault(name, getattr(import_module(f"awale.{module}"), name))
        raise AttributeError(f"module 'awale' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__, "rl"})
