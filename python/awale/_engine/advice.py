"""The engine's advice on a whole turn."""

from typing import NamedTuple

from awale._engine import Engine
from awale._games.classes import Game, Position
from awale._games.values import Side, letter


class Hint(NamedTuple):
    """The pit to play now, and the turn with its value in words."""

    pit: int
    words: str


def hint(engine: Engine, game: Game, seconds: float) -> Hint:
    """The advice in a game that goes on."""
    best, side = engine.search(game, seconds=seconds), game.position.turn
    pits = whole_turn(engine, game.position, best.line)
    turn = ", then ".join(f"{letter(side, pit)} (pit {pit})" for pit in pits)
    leader, margin = Side(side ^ (best.value < 0)).name.title(), abs(best.value)
    if best.exact:
        value = f"With best play, {f'{leader} wins by {margin}' if margin else 'it is a draw'}"
    else:
        value = f"{leader} is about {margin} ahead" if margin else "The game is about level"
    return Hint(pits[0], f"Hint: {turn}. {value}.")


def whole_turn(engine: Engine, position: Position, line: list[int]) -> list[int]:
    """The mover's pits, replays included. A turn of many relays can outlast the `line`."""
    game, pits = Game(position), iter(line)
    while not game.outcome and game.position.turn == position.turn:
        pit = next(pits, None)
        game.push(engine.search(game, seconds=0).line[0] if pit is None else pit)
    return [move.pit for move in game.moves]
