"""The course of a game's last move, for pictures and words."""

from typing import NamedTuple

from awale._core import Game, Position, _Trace, _trace_move
from awale._values import Move


class Course(NamedTuple):
    """In the `trace` and in `swept`, row 0 is that of the side that moved."""

    move: Move
    before: Position
    trace: _Trace
    swept: list[list[int]]
    """What the final sweep took from each pit and added to each store; zeros if play goes on."""


def last_course(game: Game) -> Course:
    """The course of the last move of a game that has one."""
    earlier, now = game.copy(), game.position
    move = earlier.pop()
    trace = _trace_move(earlier.position, move.pit)
    rows = now.board if now.turn == move.side else now.board[::-1]
    swept = [
        [abs(end - sown) for end, sown in zip(ends, counts, strict=True)]
        for ends, counts in zip(rows, trace.rows, strict=True)
    ]
    return Course(move, earlier.position, trace, swept)
