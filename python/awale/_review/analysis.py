"""Analyses a game from its end backwards, so that each search builds on the one before."""

import time
from collections.abc import Iterator

from awale._core import Kalah, _Engine
from awale._games.classes import Game, Position
from awale._games.values import Analysis
from awale._review.review import Review
from awale._review.verdict import Verdict, seen_by, verdict
from awale._support.progress import Meter

# The fraction of its time that each move is guaranteed. Later moves, which are analysed first, may
# use the rest for exact solving.
_RESERVED_FRACTION = 0.3


def review_game(engine: _Engine, game: Game, seconds: float, *, progress: bool) -> Review:
    """Reviews `game`. The result holds on to `game` without copying it."""
    found: list[tuple[Verdict, list[int]]] = []
    total = len(game.moves)
    meter = Meter(lambda: f"{len(found)} of {total} positions" if progress else None)
    try:
        for judged in _backwards(engine, game.copy(), seconds):
            found.append(judged)
            meter.update()
    finally:
        meter.show(end="\n")
    found.reverse()
    return Review(game, [each for each, _ in found], [line for _, line in found])


def _backwards(engine: _Engine, game: Game, seconds: float) -> Iterator[tuple[Verdict, list[int]]]:
    """Each move's verdict and the best line instead of it, from the last move to the first.

    The moves share one time budget.
    """
    # The time for all the moves must stay finite.
    left, seconds = len(game.moves), min(seconds, 1e9)
    deadline = time.monotonic() + seconds * left

    def solve(position: Position) -> Analysis | None:
        spare = deadline - time.monotonic() - _RESERVED_FRACTION * seconds * left
        try:
            return engine.solve(position, max(spare, 0), None)
        except TimeoutError:
            return None

    # The exact solution of the position after the move, until one times out. This is for Kalah
    # only: in Oware a position's value depends on the repetition history.
    after = solve(game.position) if left and isinstance(game.start.rules, Kalah) else None
    while left:
        next_turn = game.position.turn
        move = game.pop()
        best = solve(game.position) if after else None
        if after and best:
            value, exact = seen_by(move.side, seen_by(next_turn, after.value)), True
            after = best
        else:
            move_seconds = max(deadline - time.monotonic(), 0) / left
            options = engine.search_moves(game, move_seconds, None)
            value = next(each.value for each in options if each.move == move.pit)
            best, exact, after = options[0], all(each.exact for each in options), None
        yield verdict(move, value, best.line[0], best.value, exact=exact), best.line
        left -= 1
