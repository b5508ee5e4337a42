"""A player as users give it: a level, or a function from a `Game` to a pit."""

import reprlib
from collections.abc import Callable
from typing import SupportsIndex

from awale._engine.bot import Bot, as_level
from awale._games import Game
from awale._support.arguments import is_flag
from awale._support.chance import new_seed, seeded_random

Chooser = Callable[[Game], SupportsIndex | str]
Player = SupportsIndex | Chooser


def as_chooser(name: str, player: Player) -> Chooser:
    """The argument `name` as a function."""
    # A class is callable too, but `Bot` in place of `Bot(3)` is a mistake.
    if not isinstance(player, type):
        if callable(player):
            return player
        if isinstance(player, SupportsIndex) and not is_flag(player):
            return Bot(as_level(name, player, lowest=0))
    raise TypeError(f"{name} must be a level or a function of a Game, not {reprlib.repr(player)}")


def for_one_game(chooser: Chooser, seed: int) -> Chooser:
    """A `Bot` is made anew from the game's `seed`, so that no other game can affect its moves."""
    if not isinstance(chooser, Bot):
        return chooser
    return chooser._with_seed(new_seed(seeded_random(seed, chooser._seed or 0)))
