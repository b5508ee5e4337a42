"""What one move was worth, and when it earns a mark."""

import math
from dataclasses import dataclass

from awale._games import Analysis, Kalah, Move, Oware, Rules, Side

# The scale of the logistic curve from a value to winning chances. tests/bench/chances.py fits it.
_CURVE_SCALE = {Kalah: 7, Oware: 5}
# The least loss of winning chances that earns "?", and "??".
_MISTAKE, _BLUNDER = 0.1, 0.28
# A loss of fewer seeds may be an estimate's noise, and earns no mark by the chances.
_MIN_LOSS = 3


@dataclass(frozen=True)
class Verdict:
    """The engine's judgement of a `move`.

    `best` is the pit that it prefers, and `value` is South's final lead after the move. `loss` is
    how many seeds the move cost its player. `exact` tells whether these are proven. `mark` is "?"
    if the move clearly lowers its player's winning chances, and "??" if it lowers them a lot or is
    proven to throw away the result. Otherwise it is "".
    """

    __module__ = "awale"

    move: Move
    best: int
    value: int
    loss: int
    exact: bool
    mark: str


def verdict(rules: Rules, move: Move, value: int, best: Analysis, *, exact: bool) -> Verdict:
    """The verdict on a move whose `value` for its player is compared with the `best` move's."""
    loss = max(best.value - value, 0)
    lost = lost_chances(rules, best.value, value) if loss >= _MIN_LOSS else 0
    if lost >= _BLUNDER or (exact and loss and best.value >= 0 >= value):
        mark = "??"
    else:
        mark = "?" if lost >= _MISTAKE else ""
    better = best.line[0] if loss else move.pit
    return Verdict(move, better, seen_by(move.side, value), loss, exact, mark)


def lost_chances(rules: Rules, before: int, after: int) -> float:
    """How far a player's winning chances, from 0 to 1, fall between these two values."""
    had, has = (1 / (1 + math.exp(-each / _CURVE_SCALE[type(rules)])) for each in (before, after))
    return had - has


def value_before(verdict: Verdict) -> int:
    """South's value with the best move instead."""
    return verdict.value + seen_by(verdict.move.side, verdict.loss)


def seen_by(side: Side, value: int) -> int:
    """Converts South's value to that of `side`, or the reverse."""
    return value if side == Side.SOUTH else -value
