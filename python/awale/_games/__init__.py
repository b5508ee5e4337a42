"""Rules, positions and games, and the plain values that they give.

The core runs none of the package's Python code, so this hands it what it cannot import.
"""

import os
import threading
from typing import get_args

from awale import _core
from awale._games.game import Game
from awale._games.position import Position
from awale._games.rules import Kalah, Mangala, Oware, Rules
from awale._games.values import Analysis, Move, Outcome, Side

__all__ = [
    "Analysis",
    "Game",
    "Kalah",
    "Mangala",
    "Move",
    "Outcome",
    "Oware",
    "Position",
    "Rules",
    "Side",
]

_core._use_classes(
    tuple(Side),
    {each.__name__: each for each in get_args(Rules)},
    (Position, Game, Move, Outcome, Analysis),
)
_core._set_main_thread(threading.main_thread().ident or 0)
if hasattr(os, "register_at_fork"):
    # The thread that forks is the child's main thread.
    os.register_at_fork(after_in_child=lambda: _core._set_main_thread(threading.get_ident()))
