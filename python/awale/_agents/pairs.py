"""The unit of a match: one opening, played by two players from both sides."""

import time
import traceback
from concurrent.futures import CancelledError
from dataclasses import dataclass, field
from typing import NamedTuple

from awale._agents.players import Chooser, for_one_game
from awale._games import Game, Side

_stopped_matches: set[str] = set()


class Entrant(NamedTuple):
    """A player of a match, and the most seconds that it may take for a move."""

    name: str
    choose: Chooser
    limit: float


@dataclass
class Played:
    """A game with its result, and what went wrong if the side to move forfeited it."""

    game: Game
    error: str | None = None
    # For each side, how many moves it has answered with, and how long they took in all.
    moves: list[int] = field(default_factory=lambda: [0, 0])
    seconds: list[float] = field(default_factory=lambda: [0.0, 0.0])


@dataclass(frozen=True)
class Pair:
    """Two games that are still to be played. It pickles if both players do."""

    match: str  # A name that no other match has.
    entrants: tuple[Entrant, Entrant]
    opening: Game
    seed: int

    def play(self) -> list[Played]:
        first, second = self.entrants
        try:
            return [self._play(first, second, self.seed), self._play(second, first, self.seed + 2)]
        except KeyboardInterrupt:
            # A worker process may already hold more of the match's tasks.
            self.stop_match()
            raise

    def stop_match(self) -> None:
        """Makes every game of the match in this process give up after its current move."""
        _stopped_matches.add(self.match)

    def _play(self, south: Entrant, north: Entrant, seed: int) -> Played:
        game = self.opening.copy()
        game.tags = {"South": south.name, "North": north.name}
        choosers = for_one_game(south.choose, seed), for_one_game(north.choose, seed + 1)
        played = Played(game)
        while not (game.outcome or played.error):
            if self.match in _stopped_matches:
                raise CancelledError("the match was stopped")
            side = game.turn
            _play_move(played, choosers[side], (south, north)[side].limit)
        return played


def _play_move(played: Played, choose: Chooser, limit: float) -> None:
    """Plays the move of the side to move, or else makes it forfeit."""
    side, own_copy = played.game.turn, played.game.copy()
    start = time.perf_counter()
    try:
        pit = choose(own_copy)
    except Exception as error:
        # The traceback starts in the player's own code.
        frames = error.__traceback__ and error.__traceback__.tb_next
        details = "".join(traceback.format_exception(type(error), error, frames))
        summary = "".join(traceback.format_exception_only(error))
        _forfeit(played, f"it raised {summary}", f"it raised this:\n{details}")
        return
    seconds = time.perf_counter() - start
    played.moves[side] += 1
    played.seconds[side] += seconds
    if seconds > limit:
        _forfeit(played, f"it took {seconds:.3g} s for a move, and the limit is {limit:g} s")
        return
    try:
        played.game.push(pit)
    except (TypeError, ValueError) as error:
        _forfeit(played, f"its move was refused: {error}")


def _forfeit(played: Played, reason: str, details: str = "") -> None:
    """Ends the game as a loss for the side to move. The `reason` goes in the record."""
    game = played.game
    name = game.tags[game.turn.name.title()]
    game.tags["Result"] = "1-0" if game.turn == Side.NORTH else "0-1"
    game.tags["Termination"] = "forfeit"
    game.comments[len(game.moves)] = f"{name} forfeits, because {reason.strip():.500}"
    played.error = f"{name!r} forfeited at {game.fen()}, because {(details or reason).strip()}"
