"""The menu of opponents."""

import reprlib
from collections.abc import Callable
from typing import NamedTuple, SupportsIndex

from awale._core import _is_flag
from awale._engine.bot import LEVELS, Bot, as_level
from awale._games.classes import Game

Chooser = Callable[[Game], SupportsIndex | str]


class Opponent(NamedTuple):
    """An entry of the menu. `choose` picks a move, and is None for two human players."""

    name: str
    choose: Chooser | None


def menu(
    given: SupportsIndex | Chooser | None, engine: Chooser | None
) -> tuple[list[Opponent], int]:
    """The entries, with each level at its own number, and the index of the initial choice."""
    entries = [Opponent("two players", None)]
    entries += [Opponent(bot._name(), bot) for bot in map(Bot, LEVELS)]
    if isinstance(given, Bot):
        entries[given._level] = Opponent(given._name(), given)
        return entries, given._level
    if callable(given):
        name = str(getattr(given, "__name__", type(given).__name__))
        entries.append(Opponent("your function" if name == "<lambda>" else name, given))
    elif given is not None:
        if not isinstance(given, SupportsIndex) or _is_flag(given):
            shown = reprlib.repr(given)
            raise TypeError(f"opponent must be a level or a function of a Game, not {shown}")
        return entries, as_level("opponent", given)
    elif engine is None:
        return entries, 0
    else:
        entries.append(Opponent("engine", engine))
    return entries, len(entries) - 1
