"""Many turns of the puzzle."""

from __future__ import annotations

from typing import Any

from awale import _core, _hints


def play_batch(
    op_bowls: _hints.ArrayLike, my_bowls: _hints.ArrayLike, num: _hints.ArrayLike
) -> tuple[_hints.NDArray[Any], _hints.NDArray[Any], _hints.NDArray[_hints.np.bool_]]:
    """`play` on each row of two (n, 7) arrays, with one `num` or n of them.

    Returns new arrays: both rows in the inputs' common dtype, and the replay flags. A count that
    would not fit that dtype raises `ValueError`, like any other bad row.

    >>> op, my, replay = play_batch([[1] * 7] * 2, [[2] * 7] * 2, [0, 4])
    >>> my.tolist(), replay.tolist()
    ([[0, 3, 3, 2, 2, 2, 2], [2, 2, 2, 2, 0, 3, 3]], [False, True])
    """
    from awale._batch.arrays import integers, np, unsigned

    op, my = integers("op_bowls", op_bowls, (7,)), integers("my_bowls", my_bowls, (7,))
    nums, size = integers("num", num), len(op)
    if len(my) != size:
        raise ValueError(
            f"row {min(size, len(my))}: op_bowls has {size} rows, but my_bowls has {len(my)}"
        )
    if nums.shape not in ((), (size,)):
        raise ValueError(f"num must be one integer or have shape ({size},), not {nums.shape}")
    if not nums.shape:
        nums = np.full(size, _core._check_integer("num", nums.item(), 0, 5), np.uint8)

    dtype = np.promote_types(op.dtype, my.dtype)
    dtype = dtype if dtype.kind in "iu" else np.dtype(np.int64)
    op_after, my_after = np.empty((size, 7), dtype), np.empty((size, 7), dtype)
    replay = np.empty(size, np.bool_)
    rows = tuple(unsigned(array, dtype) for array in (op, my, op_after, my_after))
    # A bowl that fits no byte must not wrap to one that can be played.
    bowls = nums if nums.itemsize == 1 else np.minimum(unsigned(nums, np.int64), 6)
    max_count = np.iinfo(dtype).max
    row = _core._play_batch(rows, unsigned(bowls, np.uint8), replay.view(np.uint8), max_count)
    if row is None:
        return op_after, my_after, replay
    try:
        *after, _ = _core.play(op[row].tolist(), my[row].tolist(), nums.item(row))
    except ValueError as error:
        raise ValueError(f"row {row}: {error}") from None
    side, bowl = divmod(int(np.argmax(np.array(after, object) > max_count)), 7)
    place = f"{('op_bowls', 'my_bowls')[side]}[{bowl}]"
    raise ValueError(f"row {row}: {place} would reach {after[side][bowl]}, which overflows {dtype}")
