"""One move on each of many boards."""

from __future__ import annotations

from typing import NamedTuple

from awale import _core, _hints
from awale._games import Rules


class Transition(NamedTuple):
    """What `step_batch` gives, in new arrays.

    `boards` is (n, 2, pits + 1), with the row of the side now to move first, and `legal` is
    (n, pits). `replay` is true where the same side is to move. `margin` is the store of the side
    that was to move, less the other; where `done` is true, that is the final margin.
    """

    boards: _hints.NDArray[_hints.np.uint8]
    legal: _hints.NDArray[_hints.np.bool_]
    replay: _hints.NDArray[_hints.np.bool_]
    done: _hints.NDArray[_hints.np.bool_]
    margin: _hints.NDArray[_hints.np.int16]


Transition.__module__ = "awale"


def step_batch(rules: Rules, boards: _hints.ArrayLike, pits: _hints.ArrayLike) -> Transition:
    """`Position.play` on each of n boards, with one pit or n of them.

    A pit of -1 leaves its board as it is. There is no history, so Oware never ends by repetition.

    >>> step_batch(Kalah(3, 2), [[[2, 2, 2, 0], [2, 2, 2, 0]]] * 2, [1, 2]).boards.tolist()
    [[[2, 0, 3, 1], [2, 2, 2, 0]], [[3, 2, 2, 0], [2, 2, 0, 1]]]
    """
    from awale._batch.arrays import BYTE, FLAG, as_pits, integers, np
    from awale._batch.boards import as_boards, as_bytes, position_in, refusal

    before, moves = as_boards("boards", boards, rules), integers("pits", pits)
    size = len(before)
    if moves.shape not in ((), (size,)):
        place = f"row {min(size, len(moves))}: " if moves.ndim == 1 else ""
        raise ValueError(
            f"{place}pits must be one integer or have shape ({size},), not {moves.shape}"
        )
    after, margin = np.empty(before.shape, BYTE), np.empty(size, np.int16)
    legal = np.empty((size, rules.pits), FLAG)
    replay, done = np.empty(size, FLAG), np.empty(size, FLAG)
    arrays = after, legal.view(BYTE), replay.view(BYTE), done.view(BYTE), margin
    if (row := _core._step_batch(rules, as_bytes(before), as_pits(moves.ravel()), arrays)) is None:
        return Transition(after, legal, replay, done, margin)
    position = position_in("boards", before, row, rules)
    raise refusal(f"row {row}", position, moves.item(row % moves.size))
