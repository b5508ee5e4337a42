"""What one move was worth, and when it earns a mark."""

import math
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from awale._games import Analysis, Kalah, Mangala, Move, Oware, Position, Rules, Side

_Value = TypeVar("_Value", int, float)
# The scale of the logistic curve from a value to winning chances. tests/bench/chances.py fits it.
_CURVE_SCALE = {Kalah: 7, Mangala: 3, Oware: 5}
# The least loss of seeds and of winning chances that earns each mark, from the worst mark down. A
# loss of fewer seeds may be an estimate's noise.
_THRESHOLDS = {"??": (3, 0.28), "?": (3, 0.1), "?!": (2, 0.05)}


@dataclass(frozen=True)
class Verdict:
    """The engine's judgement of a `move`.

    `best` is the pit that it prefers, and `value` is South's final lead after the move. `loss` is
    how many seeds the move cost its player. `exact` tells whether these are proven. `mark` is "?!"
    if the move lowers its player's winning chances a little, "?" if it lowers them clearly, and
    "??" if it lowers them a lot or is proven to throw away the result. Otherwise it is "".
    """

    __module__ = "awale"

    move: Move
    best: int
    value: int
    loss: int
    exact: bool
    mark: str


class Totals(NamedTuple):
    """How many of a player's moves are marked "?!", "?" and "??", and what all of them lost."""

    inaccuracies: int
    mistakes: int
    blunders: int
    seeds_lost: int


def totals(verdicts: list[Verdict]) -> Totals:
    marks, lost = [each.mark for each in verdicts], sum(each.loss for each in verdicts)
    return Totals(marks.count("?!"), marks.count("?"), marks.count("??"), lost)


def verdict(
    position: Position, move: Move, value: int, at_most: int, best: Analysis, *, exact: bool
) -> Verdict:
    """Compares the `best` move with one whose `value` for its player is proven to be `at_most`."""
    loss, lost = max(best.value - value, 0), lost_chances(position.rules, best.value, value)
    earned = (
        mark for mark, (seeds, chances) in _THRESHOLDS.items() if loss >= seeds and lost >= chances
    )
    if position._has_majority():
        mark = ""
    elif best.bounds[0] >= 0 >= at_most and best.bounds[0] != at_most:
        mark = "??"
    else:
        mark = next(earned, "")
    better = best.line[0] if loss else move.pit
    return Verdict(move, better, seen_by(move.side, value), loss, exact, mark)


def lost_chances(rules: Rules, before: int, after: int) -> float:
    """How far a player's winning chances, from 0 to 1, fall between these two values."""
    return winning_chances(rules, before) - winning_chances(rules, after)


def winning_chances(rules: Rules, value: float) -> float:
    return 1 / (1 + math.exp(-value / _CURVE_SCALE[type(rules)]))


def value_before(verdict: Verdict) -> int:
    """South's value with the best move instead."""
    return verdict.value + seen_by(verdict.move.side, verdict.loss)


def seen_by(side: Side, value: _Value) -> _Value:
    """Converts South's value to that of `side`, or the reverse."""
    return value if side == Side.SOUTH else -value
