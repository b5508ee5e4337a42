"""Whom a board can set against its player."""

import reprlib
from collections.abc import Callable
from typing import NamedTuple, SupportsIndex

from awale._bot import LEVELS, Bot
from awale._core import Game, _is_flag
from awale._values import Side

Chooser = Callable[[Game], SupportsIndex | str]


class Opponent(NamedTuple):
    """An entry of the menu. Nobody chooses in a game of two players."""

    name: str
    choose: Chooser | None


def menu(
    given: SupportsIndex | Chooser | None, engine: Chooser | None
) -> tuple[list[Opponent], int]:
    """The entries, with each level at its own number, and the place of the first opponent."""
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
        if given.__index__() not in LEVELS:
            raise ValueError(f"opponent must be a level from 1 to {LEVELS[-1]}, not {given}")
        return entries, given.__index__()
    elif engine is None:
        return entries, 0
    else:
        entries.append(Opponent("engine", engine))
    return entries, len(entries) - 1


def as_side(value: SupportsIndex) -> Side:
    """The argument `engine_side`."""
    if not isinstance(value, SupportsIndex):
        raise TypeError(f"engine_side must be a Side or None, not {value!r:.60}")
    if value.__index__() not in list(Side):
        raise ValueError(f"engine_side must be Side.SOUTH, Side.NORTH or None, not {value!r}")
    return Side(value.__index__())
