"""The arguments of `VectorGame.reset`."""

from collections.abc import Sequence
from typing import Any

from awale._batch.arrays import Array, np
from awale._batch.boards import Boards, as_boards
from awale._core import Kalah, Oware
from awale._games.classes import Position


def as_mask(where: Any, size: int) -> Array:
    """A copy of a mask over `size` games. Integers are refused: they could be games' numbers."""
    mask = np.array(where)
    if mask.dtype != np.bool_ and mask.shape != (0,):
        raise TypeError(f"where must hold booleans, not {mask.dtype}")
    if mask.shape != (size,):
        raise ValueError(f"where must have shape ({size},), not {mask.shape}")
    if np.ma.is_masked(where):
        raise ValueError(f"where is masked in row {np.argmax(where.mask)}")
    return mask.astype(np.bool_)


def as_starts(starts: Any, rules: Kalah | Oware, size: int) -> tuple[Boards, Array]:
    """A board and a side to move for each of `size` games."""
    turns = np.zeros(size, np.uint8)
    if isinstance(starts, Position):
        turns[:], board = starts.turn, np.array(_board_of(starts, 0, rules), np.uint8)
        starts = np.broadcast_to(board, (size, *board.shape))
    elif getattr(starts, "dtype", None) == np.object_:
        starts = list(starts)
    if isinstance(starts, Sequence) and Position in set(map(type, starts)):
        turns = np.array([getattr(start, "turn", 0) for start in starts], np.uint8)
        starts = [_board_of(start, row, rules) for row, start in enumerate(starts)]
    boards = as_boards("starts", starts, rules)
    if len(boards.bytes) != size:
        raise ValueError(
            f"starts must hold a start for each of the {size} games, not {len(boards.bytes)}"
        )
    return boards, turns


def _board_of(start: Any, row: int, rules: Kalah | Oware) -> Any:
    if not isinstance(start, Position):
        return start
    if start.rules != rules:
        raise ValueError(f"row {row}: starts[{row}] is a position of {start.rules}, not of {rules}")
    return start.board
