"""Whatever a caller passes as boards, in the form that the core reads."""

from typing import Any

from awale._batch.arrays import Array, integers, np
from awale._core import _MAX_SEEDS, IllegalMoveError, _check_integer
from awale._games import Position, Rules


def as_boards(name: str, value: Any, rules: Rules) -> Array:
    """The argument `name`, as integers of the shape (n, 2, pits + 1), with its counts unchecked."""
    if isinstance(value, list | tuple) and Position in set(map(type, value)):
        raise TypeError(f"{name} must hold boards; for a Position, pass its .board")
    return integers(name, value, (2, len(Position(rules).south)))


def as_bytes(boards: Array) -> Array:
    """The boards for the core. One with a count that fits no byte is made invalid, as too full."""
    if boards.dtype != np.uint8 and boards.size and (boards.min() < 0 or boards.max() > _MAX_SEEDS):
        is_bad = ((boards < 0) | (boards > _MAX_SEEDS)).any(axis=(1, 2), keepdims=True)
        boards = np.where(is_bad, np.uint8(_MAX_SEEDS), boards)
    return np.ascontiguousarray(boards, np.uint8)


def checked_boards(name: str, value: Any, rules: Rules, where: Any = True) -> Array:
    """The argument `name` as bytes, if each board is valid `where` that mask is true."""
    fitting = as_bytes(boards := as_boards(name, value, rules))
    for row in np.flatnonzero((fitting.sum((1, 2), np.uint16) > _MAX_SEEDS) & where):
        position_in(name, boards, int(row), rules)
    return fitting


def position_in(name: str, boards: Array, row: int, rules: Rules) -> Position:
    """The position in one `row` of the argument `name`, or an error that names the row."""
    place, (mover, other) = f"row {row}: {name}[{row}]", boards[row].tolist()
    for side, counts in enumerate([mover, other]):
        for pit, count in enumerate(counts):
            _check_integer(f"{place}[{side}][{pit}]", count, 0, _MAX_SEEDS)
    if (total := sum(mover + other)) > _MAX_SEEDS:
        raise ValueError(f"{place} holds {total} seeds, and a board holds up to {_MAX_SEEDS}")
    return Position(rules, mover, other)


def refusal(place: str, position: Position, pit: int) -> ValueError:
    """The error for a move that the core has refused."""
    try:
        position.play(pit)
    except IllegalMoveError as error:
        return IllegalMoveError(f"{place}: {error}")
    return ValueError(f"{place} was changed during the call")
