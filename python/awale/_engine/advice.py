"""The engine's advice on a whole turn."""

from typing import NamedTuple

from awale._engine import Engine
from awale._games import Game, Position
from awale._games.words import forecast, spell

_MOVES_AFTER_TURN = 8


class Hint(NamedTuple):
    """The pit to play in each position of the turn, and the turn with its value in words."""

    pits: dict[Position, int]
    words: str

    def words_at(self, position: Position) -> str:
        """The words, and after the turn's first position also what is left of it."""
        played = list(self.pits).index(position)
        rest = spell(position.turn, list(self.pits.values())[played:])
        return f"{self.words} Still to play: {rest}." if played else self.words


def hint(engine: Engine, game: Game, seconds: float) -> Hint:
    """The advice in a game that goes on."""
    best, side = engine.search(game, seconds=seconds), game.turn
    pits = whole_turn(engine, game.position, best.whole_turn)
    words = f"Hint: {spell(side, pits.values())}. {forecast(side, best.estimate, best.bounds)}"
    rest = game.position._line(best.line[: len(pits) + _MOVES_AFTER_TURN]).rest
    return Hint(pits, f"{words} The line goes on {rest}." if rest else words)


def whole_turn(engine: Engine, position: Position, start: list[int]) -> dict[Position, int]:
    """The pit for each position of a turn. With many relays, a search gives only its `start`."""
    side, planned, pits = position.turn, iter(start), {}
    while not position.is_over and position.turn == side:
        pit = next(planned, None)
        pits[position] = engine.search(position, seconds=0).line[0] if pit is None else pit
        position = position.play(pits[position])
    return pits
