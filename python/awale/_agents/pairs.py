"""The unit of a match: one opening, played by two players from both sides."""

import traceback
from copy import copy
from typing import NamedTuple

from awale._agents.players import Chooser, for_one_game
from awale._games.classes import Game
from awale._games.values import Side


class Entrant(NamedTuple):
    """A player of a match."""

    name: str
    choose: Chooser


class Played(NamedTuple):
    """A game with its result, and what went wrong if a player forfeited it."""

    game: Game
    error: str | None = None


class Pair:
    """Two games that are still to be played. It pickles if both players do."""

    def __init__(self, first: Entrant, second: Entrant, opening: Game, seed: int) -> None:
        self._entrants, self._opening, self._seed = (first, second), opening, seed
        self._is_cancelled = False

    def play(self, _task_name: str = "") -> list[Played]:
        """Both games. A task's own name keeps Dask from merging it with an equal one."""
        first, second = self._entrants
        return [self._play(first, second, self._seed), self._play(second, first, self._seed + 2)]

    def cancel(self) -> None:
        """Makes any thread that is playing these games give up after its move."""
        self._is_cancelled = True

    def _play(self, south: Entrant, north: Entrant, seed: int) -> Played:
        game = copy(self._opening)
        game.tags = {"South": south.name, "North": north.name}
        choosers = for_one_game(south.choose, seed), for_one_game(north.choose, seed + 1)
        while not game.outcome and not self._is_cancelled:
            side = game.position.turn
            try:
                pit = choosers[side](copy(game))
            except Exception as error:
                # The traceback starts in the player's own code.
                frames = error.__traceback__ and error.__traceback__.tb_next
                details = "".join(traceback.format_exception(type(error), error, frames))
                summary = "".join(traceback.format_exception_only(error))
                return _forfeit(game, side, f"it raised {summary}", f"it raised this:\n{details}")
            try:
                game.push(pit)
            except (TypeError, ValueError) as error:
                reason = f"its move was refused: {error}"
                return _forfeit(game, side, reason, reason)
        return Played(game)


def _forfeit(game: Game, side: Side, reason: str, details: str) -> Played:
    """Ends the game as a loss for `side`. The `reason` goes in the record."""
    name = game.tags[side.name.title()]
    game.tags["Result"] = "1-0" if side == Side.NORTH else "0-1"
    game.tags["Termination"] = "forfeit"
    game.comments[len(game.moves)] = f"{name} forfeits, because {reason.strip():.500}"
    return Played(game, f"{name!r} lost at {game.position.fen()}, because {details.strip()}")
