"""Mancala for Python: the puzzle's `play`, and Kalah, Mangala and Oware with an engine.

>>> play([5, 1, 0, 6, 2, 2, 3], [3, 4, 0, 3, 3, 2, 2], 0)
([5, 1, 0, 6, 2, 2, 3], [0, 5, 1, 4, 3, 2, 2], False)
"""

# A script that only calls `play` imports nothing else, not even `typing` or `threading`.
import _thread
import os

from awale._core import IllegalMoveError, __version__, format_turn, play

__all__ = [
    "Analyses",
    "Analysis",
    "Bot",
    "Engine",
    "Game",
    "IllegalMoveError",
    "Kalah",
    "Mangala",
    "Match",
    "Move",
    "Outcome",
    "Oware",
    "Position",
    "Review",
    "Rules",
    "Side",
    "Standing",
    "Standings",
    "Step",
    "Svg",
    "Tablebase",
    "Transition",
    "VectorGame",
    "Verdict",
    "__version__",
    "draw",
    "format_turn",
    "match",
    "parse_rules",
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
    from awale._library import *
else:
    _loading = _thread.RLock()
    if hasattr(os, "register_at_fork"):
        # A fork in the middle of an import would leave the child with a locked, half-made module.
        os.register_at_fork(
            before=_loading.acquire,
            after_in_parent=_loading.release,
            after_in_child=_loading.release,
        )

    def __getattr__(name: str) -> object:
        """Imports the rest of the library, all at once, when any of it is first used."""
        is_module = name in ("cluster", "rl", "widget")
        if not is_module and name not in __all__:
            raise AttributeError(f"module 'awale' has no attribute {name!r}")
        with _loading:
            from importlib import import_module

            library = vars(import_module("awale._library"))
            globals().update({each: library[each] for each in __all__ if each in library})
            return import_module(f"awale.{name}") if is_module else library[name]

    def __dir__() -> list[str]:
        # Tools fetch every name that is listed, so this leaves out `widget`, which needs an extra.
        return sorted({*globals(), *__all__, "rl"})
