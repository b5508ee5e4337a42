"""The unit of a match: one opening, played by two players from both sides."""

import traceback
from concurrent.futures import CancelledError
from copy import copy
from typing import NamedTuple

from awale._agents.players import Chooser, for_one_game
from awale._games.classes import Game
from awale._games.values import Side

_stopped_matches: set[str] = set()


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

    def __init__(
        self, match: str, entrants: tuple[Entrant, Entrant], opening: Game, seed: int
    ) -> None:
        """`match` is a name that no other match has."""
        self._match, self._entrants, self._opening, self._seed = match, entrants, opening, seed

    def play(self) -> list[Played]:
        """Both games."""
        first, second = self._entrants
        try:
            return [
                self._play(first, second, self._seed),
                self._play(second, first, self._seed + 2),
            ]
        except KeyboardInterrupt:
            # A worker process may already hold more of the match's tasks.
            self.stop_match()
            raise

    def stop_match(self) -> None:
        """Makes every game of the match in this process give up after its current move."""
        _stopped_matches.add(self._match)

    def _play(self, south: Entrant, north: Entrant, seed: int) -> Played:
        game = copy(self._opening)
        game.tags = {"South": south.name, "North": north.name}
        choosers = for_one_game(south.choose, seed), for_one_game(north.choose, seed + 1)
        while not game.outcome:
            if self._match in _stopped_matches:
                raise CancelledError("the match was stopped")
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
    return Played(game, f"{name!r} forfeited at {game.position.fen()}, because {details.strip()}")
