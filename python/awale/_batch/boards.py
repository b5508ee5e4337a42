"""Whatever a caller passes as boards, in the form that the core reads."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any, NoReturn

from awale import _core
from awale._batch.arrays import Array, integers, np
from awale._core import Kalah, Oware, Position

_MOST = np.iinfo(np.uint8).max
_NOT_LISTS = (np.ndarray, memoryview, str, bytes)


def as_boards(name: str, value: Any, rules: Kalah | Oware) -> Array:
    """`value` as integers of shape (n, 2, pits + 1). Their counts are not checked yet."""
    shape = 2, Position(rules).rules.pits + 1
    if not isinstance(value, _NOT_LISTS) and isinstance(value, Sequence):
        return _from_lists(name, value, shape)
    array = integers(name, value)
    if array.shape[1:] != shape and array.shape != (0,):
        place = "row 0: " if array.ndim and len(array) else ""
        raise ValueError(f"{place}{name} must have shape (n, 2, {shape[1]}), not {array.shape}")
    return array if len(array) else array.reshape(0, *shape)


def _from_lists(name: str, boards: Sequence[Any], shape: tuple[int, int]) -> Array:
    """NumPy alone would name no bad row, and would read some things that are no rows."""
    sides = _parts(boards, shape[0], (f"row {row}: {name}[{row}]" for row in range(len(boards))))
    places = (
        f"row {row}: {name}[{row}][{side}]" for row in range(len(boards)) for side in range(2)
    )
    counts = _parts(sides, shape[1], places)
    try:
        return integers(name, counts).reshape(len(boards), *shape)
    except (TypeError, ValueError):
        at = next(at for at, count in enumerate(counts) if not _is_integer(count))
    row, side, pit = np.unravel_index(at, (len(boards), *shape))
    raise TypeError(
        f"row {row}: {name}[{row}][{side}][{pit}] must be an integer, not {counts[at]!r:.60}"
    )


def _parts(wholes: Sequence[Any], size: int, places: Iterable[str]) -> list[Any]:
    """The items of each of the `wholes`, which has to be a sequence or an array of that `size`."""
    if set(map(type, wholes)) <= {list, tuple} and set(map(len, wholes)) <= {size}:
        return list(chain.from_iterable(wholes))
    parts: list[Any] = []
    for whole, place in zip(wholes, places, strict=True):
        items = whole
        if hasattr(whole, "__array__") or isinstance(whole, memoryview):
            items = integers(place, whole).tolist()
        if not isinstance(items, Sequence) or isinstance(items, str | bytes):
            hint = "; pass its .board" if isinstance(whole, Position) else ""
            error = ValueError if _is_integer(items) else TypeError
            raise error(f"{place} must be a sequence of {size}, not {whole!r:.60}{hint}")
        if len(items) != size:
            raise ValueError(f"{place} must hold {size} items, not {len(items)}")
        parts += items
    return parts


def _is_integer(item: Any) -> bool:
    return hasattr(item, "__index__") and np.ndim(item) == 0


def as_bytes(boards: Array) -> Array:
    """Contiguous `uint8`. A board with a count that does not fit comes out far too full."""
    if boards.dtype != np.uint8 and boards.size and (boards.min() < 0 or boards.max() > _MOST):
        is_bad = ((boards < 0) | (boards > _MOST)).any(axis=(1, 2), keepdims=True)
        boards = np.where(is_bad, np.uint8(_MOST), boards)
    return np.ascontiguousarray(boards, np.uint8)


def read(
    name: str,
    boards: Array,
    rules: Kalah | Oware,
    *,
    turns: Array | None = None,
    rows: Array | None = None,
    unfinished: bool = False,
) -> "_core._Boards":
    """The positions of the boards, or of some `rows`, with these `turns` or South to move."""
    chosen = boards if rows is None else boards[rows]
    found = _core._read_boards(rules, as_bytes(chosen), turns, unfinished)
    if not isinstance(found, int):
        return found
    row = found if rows is None else int(rows[found])
    if position_at(name, boards, row, rules).is_over:
        raise ValueError(f"row {row}: {name}[{row}] is finished, so no game can be played from it")
    changed(row)


def position_at(name: str, boards: Array, row: int, rules: Kalah | Oware) -> Position:
    """The position of one board, or else the error that says what is wrong with it."""
    for (side, pit), count in np.ndenumerate(boards[row]):
        if not 0 <= int(count) <= _MOST:
            place = f"{name}[{row}][{side}][{pit}]"
            raise ValueError(f"row {row}: {place} must be from 0 to {_MOST}, not {count}")
    own, other = boards[row].tolist()
    if (total := sum(own + other)) > _MOST:
        raise ValueError(
            f"row {row}: {name}[{row}] holds {total} seeds, and a board holds up to {_MOST}"
        )
    return Position(rules, own, other)


def changed(row: int) -> NoReturn:
    """For a row that the core refused, and that is now in order."""
    raise ValueError(f"row {row} changed during the call")
