"""NumPy batches: many turns of the puzzle, and many games in step."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple, SupportsIndex

from awale import _core
from awale._core import IllegalMoveError, Kalah, Oware, Position

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray


def play_batch(
    op_bowls: ArrayLike, my_bowls: ArrayLike, num: ArrayLike
) -> tuple[NDArray[Any], NDArray[Any], NDArray[np.bool_]]:
    """`play` on each row of two (n, 7) arrays, with one `num` or n of them.

    Returns new arrays: both rows in the inputs' common dtype, and the replay flags. A count that
    would not fit that dtype raises `ValueError`, like any other bad row.

    >>> op, my, replay = play_batch([[1] * 7] * 2, [[2] * 7] * 2, [0, 4])
    >>> my.tolist(), replay.tolist()
    ([[0, 3, 3, 2, 2, 2, 2], [2, 2, 2, 2, 0, 3, 3]], [False, True])
    """
    from awale._arrays import as_moves, integers, np, unsigned

    op, my = integers("op_bowls", op_bowls, 7), integers("my_bowls", my_bowls, 7)
    nums, size = integers("num", num), len(op)
    if len(my) != size:
        raise ValueError(
            f"row {min(size, len(my))}: op_bowls has {size} rows, but my_bowls has {len(my)}"
        )
    if nums.shape not in ((), (size,)):
        raise ValueError(f"num must be one integer or have shape ({size},), not {nums.shape}")
    if nums.ndim == 0:
        _core.play([0] * 7, [0] * 7, nums.item())  # Raises for a bad bowl, even with no rows.

    dtype = np.promote_types(op.dtype, my.dtype)
    dtype = dtype if dtype.kind in "iu" else np.dtype(np.int64)
    op_after, my_after = np.empty((size, 7), dtype), np.empty((size, 7), dtype)
    replay = np.empty(size, np.bool_)
    rows = tuple(unsigned(array, dtype) for array in (op, my, op_after, my_after))
    row = _core._play_batch(rows, as_moves(nums), replay, np.iinfo(dtype).max)
    if row is None:
        return op_after, my_after, replay

    try:
        after = _core.play(op[row].tolist(), my[row].tolist(), nums.item(row if nums.ndim else 0))
    except ValueError as error:
        raise ValueError(f"row {row}: {error}") from None
    count, place = max(
        (count, f"{name}[{bowl}]")
        for name, counts in zip(("op_bowls", "my_bowls"), after[:2], strict=True)
        for bowl, count in enumerate(counts)
    )
    raise ValueError(f"row {row}: {place} would reach {count}, which overflows {dtype}")


class Step(NamedTuple):
    """What a `VectorGame` shows after a step, in new arrays.

    `boards` is (n, 2, pits + 1): the row of the side to move, then the other. `legal` is (n, pits).
    `rewards` is +1, 0 or -1 for the side that has just moved. Where `done` is true, the board,
    the legal moves and the turn are already those of the next game.
    """

    boards: NDArray[np.uint8]
    legal: NDArray[np.bool_]
    turn: NDArray[np.uint8]
    rewards: NDArray[np.int8]
    done: NDArray[np.bool_]


Step.__module__ = "awale"


class VectorGame:
    """`size` games from `start`, rules or a `Position`, played in step.

    >>> games = VectorGame(Kalah(), 3)
    >>> games.step([0, 2, 5]).turn.tolist()
    [1, 0, 1]
    """

    __module__ = "awale"
    # The slots leave `__dict__` to a caller's own attributes, which a pickle keeps.
    __slots__ = ("__dict__", "__weakref__", "_arrays", "_games", "_pits")

    def __init__(self, start: Kalah | Oware | Position, size: SupportsIndex) -> None:
        from awale import _arrays

        self._arrays = _arrays  # An import at every step would be felt.
        self._games = _core._Games(start, size)
        self._pits = self._games.start.rules.pits

    def reset(self) -> Step:
        """Put every game back at the start."""
        step, arrays = self._blank()
        self._games.reset(arrays)
        return step

    def step(self, pits: ArrayLike) -> Step:
        """Play one pit in each game. A game that ends starts again in the same step.

        An illegal move raises `IllegalMoveError`, and then no game advances.
        """
        moves, size = self._arrays.integers("pits", pits), self._games.size
        if moves.shape != (size,):
            raise ValueError(f"pits must have shape ({size},), not {moves.shape}")
        step, arrays = self._blank()
        refused = self._games.step(self._arrays.as_moves(moves), arrays)
        if refused:
            game, position = refused
            try:
                position.play(moves.item(game))
                raise IllegalMoveError("pits changed during the step")
            except IllegalMoveError as error:
                raise IllegalMoveError(f"game {game}: {error}") from None
        return step

    def _blank(self) -> tuple[Step, tuple[NDArray[Any], ...]]:
        """A new step, and its arrays as the core fills them."""
        np, size, pits = self._arrays.np, self._games.size, self._pits
        step = Step(
            np.empty((size, 2, pits + 1), np.uint8),
            np.empty((size, pits), np.bool_),
            np.empty(size, np.uint8),
            np.zeros(size, np.int8),
            np.zeros(size, np.bool_),
        )
        return step, (step.boards, step.legal.view(np.uint8), *step[2:])

    def __repr__(self) -> str:
        return f"<VectorGame of {self._games.size} games of {self._games.start.rules}>"

    def __getstate__(self) -> tuple[Position, int, str, dict[str, Any]]:
        return self._games.start, self._games.size, self._games.save(), vars(self)

    def __setstate__(self, state: tuple[Position, int, str, dict[str, Any]]) -> None:
        start, size, text, attributes = state
        VectorGame.__init__(self, start, size)
        self._games.restore(text)
        vars(self).update(attributes)
