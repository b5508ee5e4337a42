"""Whatever a caller passes as an array of integers, in the form that the core reads.

This is the module that imports NumPy, so the package imports it only when a call needs it.
"""

from collections.abc import Mapping, MutableSequence, Set
from operator import index
from typing import Any

from awale._core import _MAX_PITS
from awale._support.extras import needs

with needs("a batch", "numpy", "numpy"):
    import numpy as np

__all__ = ["Array", "as_pits", "integers", "np", "readable", "unsigned"]

Array = np.ndarray[Any, Any]
Shape = tuple[int, ...]
# NumPy is quicker with these than with the types that they stand for.
BYTE, FLAG, _WORD = np.dtype(np.uint8), np.dtype(np.bool_), np.dtype(np.int64)
_UNSIGNED = {size: np.dtype(f"u{size}") for size in (1, 2, 4, 8)}


def integers(name: str, value: Any, row_shape: Shape = ()) -> Array:
    """`value` as an array of an integer dtype, or of Python's integers if none holds them all.

    With a `row_shape`, the result has any number of rows of that shape.
    """
    array = value if type(value) is np.ndarray else _converted(name, value, row_shape)
    if array.dtype.kind == "O":
        array = _unboxed(name, array)
    elif array.dtype.kind not in "iu":
        raise TypeError(f"{name} must hold integers, not {array.dtype}")
    if not row_shape or array.shape[1:] == row_shape:
        return array
    if array.shape == (0,):
        return array.reshape(0, *row_shape)
    place, sizes = "row 0: " if array.ndim and len(array) else "", ", ".join(map(str, row_shape))
    raise ValueError(f"{place}{name} must have shape (n, {sizes}), not {array.shape}")


def _converted(name: str, value: Any, row_shape: Shape) -> Array:
    """What NumPy makes of anything but a plain array."""
    _refuse_misreading(name, value, row_shape)
    if hasattr(value, "iloc") and value.ndim == 2:
        return _from_frame(name, value)
    try:
        array = np.asarray(value)
    except ValueError:
        _refuse_ragged_rows(name, value, row_shape)
        return np.asarray(value, object)
    # NumPy makes floats or booleans of some lists of integers, such as [2**63, -1] and [True].
    # As objects, those are kept, and any item that is no integer can be named.
    if array.dtype.kind not in "iu" and not hasattr(value, "__array__"):
        return np.asarray(value, object)
    return array


def _from_frame(name: str, frame: Any) -> Array:
    """Given a whole pandas frame, NumPy would box nullable integers and lose their dtype."""
    columns = [
        integers(f"{name}.iloc[:, {at}]", np.asarray(column, object if column.hasnans else None))
        for at, (_, column) in enumerate(frame.items())
    ]
    array = np.asarray(columns)
    # No integer dtype holds both uint64 and a signed one.
    return (np.asarray(columns, object) if array.dtype.kind == "f" else array).T


def _refuse_misreading(name: str, value: Any, row_shape: Shape) -> None:
    """NumPy would read a mapping's keys, drop a mask, and turn a listed row of dates into integers.

    This looks at `value` and at the rows inside it, but never at single counts.
    """
    if isinstance(value, Mapping | Set | str | bytes):
        raise TypeError(f"{name} must hold integers, not {value!r:.60}")
    if isinstance(value, np.ndarray) and value.dtype.kind not in "iuO":
        raise TypeError(f"{name} must hold integers, not {value.dtype}")
    if isinstance(value, np.ma.MaskedArray) and np.ma.is_masked(value):
        raise ValueError(f"{name}[{np.argwhere(np.atleast_1d(value.mask))[0, 0]}] is masked")
    if not row_shape or not isinstance(value, MutableSequence | tuple):
        return
    size, inner_shape = row_shape[0], row_shape[1:]
    for at, part in enumerate(value):
        # NumPy would spell out `range(10**12)` before it saw that it is too long.
        if type(part) is range and part[size:]:
            raise ValueError(f"{name}[{at}] must hold {size} items, not {part!r:.60}")
        if inner_shape or type(part) not in (list, tuple):
            _refuse_misreading(f"{name}[{at}]", part, inner_shape)


def _refuse_ragged_rows(name: str, rows: Any, shape: Shape) -> None:
    """Names the first row of another shape, which NumPy does not."""
    for row, item in enumerate(rows if shape else []):
        if (found := np.asarray(item, object).shape) != shape:
            error = ValueError if found else TypeError
            raise error(f"row {row}: {name}[{row}] must have shape {shape}, not {item!r:.60}")


def _unboxed(name: str, objects: Array) -> Array:
    """An array of objects as `int64`, or as Python's integers if they do not all fit."""
    numbers = np.empty(objects.shape, object)
    for place, item in np.ndenumerate(objects):
        try:
            numbers[place] = index(item)
        except TypeError:
            where = (
                f"{name}{list(place)} must be an integer" if place else f"{name} must hold integers"
            )
            raise TypeError(f"{where}, not {item!r:.60}") from None
    try:
        return numbers.astype(np.int64)
    except OverflowError:
        return numbers


def readable(array: Array, dtype: Any) -> Array:
    """`array` as `dtype`, aligned and contiguous. It is copied only if it must be."""
    array = np.ascontiguousarray(array, dtype)
    return array if array.flags.aligned else array.copy()


def unsigned(array: Array, dtype: Any) -> Array:
    """`array` made `readable` as `dtype`, then seen as unsigned.

    A number that is negative, or beyond `int64`, comes out above the dtype's largest.
    """
    if array.dtype.kind == "O":
        array = np.where((array < 0) | (array >> 63 > 0), -1, array)
    array = readable(array, dtype)
    return array.view(_UNSIGNED[array.itemsize])


def as_pits(pits: Array) -> Array:
    """Pits for the core. One that is too large for 64 signed bits must not wrap to a valid one."""
    if pits.dtype != _WORD and not np.can_cast(pits.dtype, _WORD):
        pits = np.where((pits < -1) | (pits > _MAX_PITS), _MAX_PITS, pits)
    return readable(pits, _WORD)
