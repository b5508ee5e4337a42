"""The arguments of `VectorGame.reset`."""

from collections.abc import Sequence
from typing import Any

from awale._batch.arrays import Array, np
from awale._batch.boards import as_boards, checked_boards
from awale._batch.transitions import step_batch
from awale._games import Position, Rules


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


def as_starts(starts: Any, rules: Rules, mask: Array) -> tuple[Array, Array]:
    """A board and a side to move for each game that the `mask` chooses."""
    turns = np.zeros(size := len(mask), np.uint8)
    if isinstance(starts, Position):
        turns[:], board = starts.turn, np.array(_board_of(starts, 0, rules), np.uint8)
        starts = np.broadcast_to(board, (size, *board.shape))
    elif getattr(starts, "dtype", None) == np.object_:
        starts = list(starts)
    if isinstance(starts, Sequence) and Position in set(map(type, starts)):
        turns = np.array([getattr(start, "turn", 0) for start in starts], np.uint8)
        starts = [_board_of(start, row, rules) for row, start in enumerate(starts)]
    if (count := len(starts := as_boards("starts", starts, rules))) != size:
        raise ValueError(f"starts must hold a start for each of the {size} games, not {count}")
    chosen = checked_boards("starts", starts, rules, mask)[mask]
    if (finished := np.flatnonzero(mask)[step_batch(rules, chosen, -1).done]).size:
        place = f"row {finished[0]}: starts[{finished[0]}]"
        raise ValueError(f"{place} is finished, so no game can be played from it")
    return chosen, turns[mask]


def _board_of(start: Any, row: int, rules: Rules) -> Any:
    if not isinstance(start, Position):
        return start
    if start.rules != rules:
        raise ValueError(f"row {row}: starts[{row}] is a position of {start.rules}, not of {rules}")
    return start.board
