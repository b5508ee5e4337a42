"""The menu of opponents."""

from typing import NamedTuple

from awale._agents.players import Chooser, Player, as_chooser
from awale._board.engine import BoardEngine
from awale._engine.bot import LEVELS, Bot


class Opponent(NamedTuple):
    """An entry of the menu. `choose` picks a move, and is None for two human players."""

    name: str
    choose: Chooser | None


def menu(
    given: Player | None, search: Chooser | None, engine: BoardEngine
) -> tuple[list[Opponent], int]:
    """The entries, with each level at its own number, and the index of the initial choice."""

    def entry(bot: Bot) -> Opponent:
        # The top level thinks with the board's engine, so that its tables are freed with that.
        with_engine = bot._engine and (lambda game: bot._choose(game, engine.get()._core))
        return Opponent(bot._name(), with_engine or bot)

    entries = [Opponent("two players", None), *(entry(Bot(level)) for level in LEVELS)]
    choose = None if given is None else as_chooser("opponent", given)
    if isinstance(choose, Bot) and choose._level in LEVELS:
        entries[choose._level] = entry(choose)
        return entries, choose._level
    if isinstance(choose, Bot):
        entries.append(entry(choose))
    elif choose is not None:
        name = str(getattr(choose, "__name__", type(choose).__name__))
        entries.append(Opponent("your function" if name == "<lambda>" else name, choose))
    elif search is not None:
        entries.append(Opponent("engine", search))
    else:
        return entries, 0
    return entries, len(entries) - 1
