"""The menu of opponents."""

from typing import NamedTuple

from awale._agents.players import Chooser, Player, as_chooser
from awale._engine.bot import LEVELS, Bot


class Opponent(NamedTuple):
    """An entry of the menu. `choose` picks a move, and is None for two human players."""

    name: str
    choose: Chooser | None


def menu(given: Player | None, engine: Chooser | None) -> tuple[list[Opponent], int]:
    """The entries, with each level at its own number, and the index of the initial choice."""
    entries = [Opponent("two players", None)]
    entries += [Opponent(bot._name(), bot) for bot in map(Bot, LEVELS)]
    choose = None if given is None else as_chooser("opponent", given)
    if isinstance(choose, Bot) and choose._level in LEVELS:
        entries[choose._level] = Opponent(choose._name(), choose)
        return entries, choose._level
    if isinstance(choose, Bot):
        entries.append(Opponent(choose._name(), choose))
    elif choose is not None:
        name = str(getattr(choose, "__name__", type(choose).__name__))
        entries.append(Opponent("your function" if name == "<lambda>" else name, choose))
    elif engine is not None:
        entries.append(Opponent("engine", engine))
    else:
        return entries, 0
    return entries, len(entries) - 1
