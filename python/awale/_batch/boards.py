"""Whatever a caller passes as boards, in the form that the core reads."""

from typing import Any, NamedTuple

from awale._batch.arrays import Array, integers, np
from awale._core import Kalah, Oware
from awale._games.classes import Position

_MAX_COUNT = np.iinfo(np.uint8).max


class Boards(NamedTuple):
    """An argument that holds boards. Both arrays have the shape (n, 2, pits + 1)."""

    name: str
    given: Array
    """For an error to quote from."""
    bytes: Array
    """For the core. A board with a count outside 0 to 255 is made too full, so it is refused."""


def as_boards(name: str, value: Any, rules: Kalah | Oware) -> Boards:
    """The argument `name`. Its type and shape are checked here, and its counts by the core."""
    if isinstance(value, list | tuple) and Position in set(map(type, value)):
        raise TypeError(f"{name} must hold boards; for a Position, pass its .board")
    given = fitting = integers(name, value, (2, Position(rules).rules.pits + 1))
    if given.dtype != np.uint8 and given.size and (given.min() < 0 or given.max() > _MAX_COUNT):
        is_bad = ((given < 0) | (given > _MAX_COUNT)).any(axis=(1, 2), keepdims=True)
        fitting = np.where(is_bad, np.uint8(_MAX_COUNT), given)
    return Boards(name, given, np.ascontiguousarray(fitting, np.uint8))
