"""Random openings, which keep deterministic players from playing one game again and again."""

import random
from collections.abc import Iterator
from itertools import cycle
from typing import SupportsIndex

from awale._core import _check_integer
from awale._games import Game, Position, Rules
from awale._support.chance import choice

MAX_TRIES = 1000
"""After this many random openings in a row that are of no use, no other is likely to exist."""
_MAX_MOVES = 1000


def as_start(rules: Rules | Position) -> Position:
    """The argument `rules`, as the position that games start from."""
    start = rules if isinstance(rules, Position) else Position(rules)
    if start.is_over:
        raise ValueError("rules is a finished position, so no game can be played from it")
    return start


def as_opening(opening: SupportsIndex) -> int:
    return _check_integer("opening", opening, 0, _MAX_MOVES)


def random_opening(start: Position, moves: int, rng: random.Random) -> Game:
    """A game of this many random `moves`, or of fewer if it ends first."""
    game = Game(start)
    for _ in range(moves):
        if game.outcome:
            break
        game.push(choice(rng, game.legal_moves()))
    return game


def varied_openings(start: Position, moves: int, rng: random.Random) -> Iterator[Game]:
    """Endless unfinished openings. A position comes again only when no new one can be found."""
    found: dict[Position, Game] = {}
    tries = 0
    while tries < MAX_TRIES:
        game, tries = random_opening(start, moves, rng), tries + 1
        if not game.outcome and game.position not in found:
            found[game.position], tries = game, 0
            yield game
    if not found:
        raise ValueError(f"opening is too long: the game is over within {moves} random moves")
    yield from cycle(found.values())
