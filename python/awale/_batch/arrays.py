"""Whatever a caller passes as an array of integers, in the form that the core reads.

This is the module that imports NumPy, so the package imports it only when a call needs it.
"""

from collections.abc import MutableSequence, Sized
from itertools import islice
from operator import index
from typing import Any

from awale._core import _check_bowls
from awale._extras import needs

with needs("a batch", "numpy", "numpy"):
    import numpy as np

__all__ = ["Array", "as_moves", "integers", "np", "readable", "unsigned"]

Array = np.ndarray[Any, Any]
# NumPy takes these sooner than the types that they stand for.
BYTE, FLAG, _WORD = np.dtype(np.uint8), np.dtype(np.bool_), np.dtype(np.int64)
_LISTS = (MutableSequence, tuple)
_UNSIGNED = {size: np.dtype(f"u{size}") for size in (1, 2, 4, 8)}


def integers(name: str, value: Any, width: int | None = None) -> Array:
    """`value` as an array of an integer dtype, or of Python's integers if none holds them all.

    With `width`, it has that many columns, and each of its rows is one of `play`'s.
    """
    plain = type(value) is np.ndarray
    array = value if plain else _converted(name, value, width)
    if array.dtype.kind not in "iu":
        array = _exact(name, value, array)
    if width and array.shape == (0,):
        return array.reshape(0, width)
    if width and array.shape[1:] != (width,):
        place = "row 0: " if array.ndim and len(array) else ""
        raise ValueError(f"{place}{name} must have shape (n, {width}), not {array.shape}")
    if not plain and isinstance(value, _LISTS) and (width or array.ndim == 1):
        _check_items(name, value, width)
    return array


def _converted(name: str, value: Any, width: int | None) -> Array:
    """Anything but a plain array as an array, of any dtype and shape."""
    if isinstance(value, np.ma.MaskedArray) and np.ma.is_masked(value):
        raise ValueError(f"{name} is masked in row {np.argwhere(np.atleast_1d(value.mask))[0, 0]}")
    if hasattr(value, "iloc") and value.ndim == 2:
        value = _unboxed(name, value)
    elif hasattr(value, "keys") and not hasattr(value, "__array__"):
        raise TypeError(f"{name} must be made of integers, not {value!r:.60}")
    # NumPy would spell out a row such as `range(10**12)` before it saw that it is too long.
    if isinstance(value, _LISTS) and any(map(_may_be_lazy, set(map(type, value)))):
        _check_items(name, value, width)
    try:
        return np.asarray(value)
    except ValueError:  # It is ragged, so some item is wrong.
        _check_items(name, value, width)
        return np.array([list(row) for row in value] if width else list(value), object)


def _may_be_lazy(kind: type) -> bool:
    return issubclass(kind, Sized) and not issubclass(kind, (list, tuple, np.ndarray))


def _unboxed(name: str, frame: Any) -> Any:
    """A pandas frame in its columns' common dtype: NumPy would box nullable and Arrow integers."""
    dtypes = [getattr(dtype, "numpy_dtype", dtype) for dtype in frame.dtypes]
    # A sparse column's dtype wraps that of its values.
    dtypes = [dtype.subtype if hasattr(dtype, "fill_value") else dtype for dtype in dtypes]
    for column, dtype in enumerate(dtypes):
        if dtype.kind not in "iuO":
            raise TypeError(f"{name} must hold integers, not {dtype} as in column {column}")
    if all(dtype.kind != "O" for dtype in dtypes):
        common = np.result_type(*dtypes or [np.int64])
        if common.kind != "f" and not frame.isna().any(axis=None):
            return frame.to_numpy(common)
    return frame.astype(object).to_numpy()


def _check_items(name: str, items: Any, width: int | None) -> None:
    """Refuses an item of a type or a length that `play` refuses. Counts are left for later.

    Inside a list, NumPy would drop a row's mask, and read booleans, dates or keys as integers.
    """
    if not width:
        if set(map(type, items)) != {int}:
            for place, item in enumerate(items):
                _integer(name, (place,), item)
        return
    for row, item in enumerate(items):
        try:
            _check_bowls(name, item)
        except TypeError as error:
            raise TypeError(f"row {row}: {error}") from None
        except ValueError as error:
            if len(list(islice(item, width + 1))) != width:
                raise ValueError(f"row {row}: {error}") from None


def _exact(name: str, value: Any, array: Array) -> Array:
    """NumPy makes floats, booleans or objects of some lists that hold only integers."""
    if array.dtype.kind != "O":
        if hasattr(value, "__array__"):
            raise TypeError(f"{name} must hold integers, not {array.dtype}")
        array = np.asarray(value, object)
    numbers = np.empty(array.shape, object)
    for place, item in np.ndenumerate(array):
        numbers[place] = _integer(name, place, item)
    try:
        return numbers.astype(np.int64)
    except OverflowError:
        return numbers


def _integer(name: str, place: tuple[int, ...], item: Any) -> int:
    try:
        return index(item)
    except TypeError:
        where = f"{name}{list(place) if place else ''}"
        expected = "an integer" if place else "made of integers"
        raise TypeError(f"{where} must be {expected}, not {item!r:.60}") from None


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


def as_moves(array: Array) -> Array:
    """Bowls or pits to play, in one of the two widths that the core reads."""
    return unsigned(array, array.dtype if array.itemsize == 1 else _WORD)
