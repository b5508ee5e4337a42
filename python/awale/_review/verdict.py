"""What one move was worth, and when it earns a mark."""

from dataclasses import dataclass

from awale._games.values import Move, Side

# The least loss that earns "?".
_MIN_MISTAKE_LOSS = 4
# An estimated loss is discounted by `_NOISE` seeds, and by the best move's value divided by
# `_NOISE_DIVISOR`, because the highest of several estimates tends to be too high.
_NOISE, _NOISE_DIVISOR = 3, 3


@dataclass(frozen=True)
class Verdict:
    """The engine's judgement of a `move`.

    `best` is the pit that it prefers, `value` South's margin after the move, and `loss` the seeds
    that the move cost its player. `exact` tells whether these are proven. `mark` is "??" if the
    move throws away the result, "?" if it only costs several seeds, and otherwise "".
    """

    __module__ = "awale"

    move: Move
    best: int
    value: int
    loss: int
    exact: bool
    mark: str


def verdict(move: Move, value: int, best: int, best_value: int, *, exact: bool) -> Verdict:
    """The verdict on a move of `value`, where `best` has `best_value`. Both are the mover's."""
    loss = max(best_value - value, 0)
    min_loss = loss if exact else loss - _NOISE - abs(best_value) // _NOISE_DIVISOR
    if min_loss > 0 and best_value >= 0 >= value:
        mark = "??"
    else:
        mark = "?" if min_loss >= _MIN_MISTAKE_LOSS else ""
    return Verdict(move, best if loss else move.pit, seen_by(move.side, value), loss, exact, mark)


def value_before(verdict: Verdict) -> int:
    """South's margin with the best move instead."""
    return verdict.value + seen_by(verdict.move.side, verdict.loss)


def seen_by(side: Side, margin: int) -> int:
    """Converts South's margin to that of `side`, or the reverse."""
    return margin if side == Side.SOUTH else -margin
