"""Whatever a caller passes as an array of integers, in the form that the core reads.

This is the module that imports NumPy, so the package imports it only when a call needs it.
"""

from operator import index
from typing import Any

from awale._extras import needs

with needs("a batch", "numpy", "numpy"):
    import numpy as np

__all__ = ["as_moves", "integers", "np", "unsigned"]

Array = np.ndarray[Any, Any]
_UNSIGNED = {size: np.dtype(f"u{size}") for size in (1, 2, 4, 8)}


def integers(name: str, value: Any, width: int | None = None) -> Array:
    """`value` as an array of an integer dtype, or of Python's integers if none holds them all.

    With `width`, it has that many columns.
    """
    if isinstance(value, np.ma.MaskedArray) and np.ma.is_masked(value):
        raise ValueError(f"{name} is masked in row {np.argwhere(np.atleast_1d(value.mask))[0, 0]}")
    if hasattr(value, "iloc") and value.ndim == 2:
        value = _unboxed(name, value)
    try:
        array = np.asarray(value)
    except ValueError:
        array = _ragged(name, value, width)
    if array.dtype.kind not in "iu":
        array = _exact(name, value, array)
    if width and array.shape == (0,):
        return array.reshape(0, width)
    if width and array.shape[1:] != (width,):
        place = "row 0: " if array.ndim and len(array) else ""
        raise ValueError(f"{place}{name} must have shape (n, {width}), not {array.shape}")
    return array


def _unboxed(name: str, frame: Any) -> Any:
    """A pandas frame in its columns' common dtype: NumPy would box nullable and Arrow integers."""
    dtypes = [getattr(dtype, "numpy_dtype", dtype) for dtype in frame.dtypes]
    for column, dtype in enumerate(dtypes):
        if dtype.kind not in "iuO":
            raise TypeError(f"{name} must hold integers, not {dtype} as in column {column}")
    if all(dtype.kind != "O" for dtype in dtypes):
        common = np.result_type(*dtypes or [np.int64])
        if common.kind != "f" and not frame.isna().any(axis=None):
            return frame.to_numpy(common)
    return frame.astype(object).to_numpy()


def _ragged(name: str, value: Any, width: int | None) -> Array:
    """Refuses a row of the wrong length, or else boxes the cells so that `_exact` names one."""
    rows = np.fromiter(value, object)
    if not width:
        return rows
    for row, item in enumerate(rows):
        if np.asarray(item, object).shape[:1] != (width,):
            error = TypeError if isinstance(item, str | bytes) else ValueError
            raise error(f"row {row}: {name} must hold {width} counts, not {item!r:.60}") from None
    return np.array([np.fromiter(item, object) for item in rows])


def _exact(name: str, value: Any, array: Array) -> Array:
    """NumPy makes floats, booleans or objects of some lists that hold only integers."""
    if array.dtype.kind != "O":
        if hasattr(value, "__array__"):
            raise TypeError(f"{name} must hold integers, not {array.dtype}")
        array = np.asarray(value, object)
    numbers = np.empty(array.shape, object)
    for place, item in np.ndenumerate(array):
        try:
            numbers[place] = index(item)
        except TypeError:
            where = f"{name}{list(place) if place else ''}"
            expected = "an integer" if place else "made of integers"
            raise TypeError(f"{where} must be {expected}, not {item!r:.60}") from None
    try:
        return numbers.astype(np.int64)
    except OverflowError:
        return numbers


def unsigned(array: Array, dtype: Any) -> Array:
    """`array` as `dtype`, aligned and contiguous, then seen as unsigned.

    A number that is negative, or beyond `int64`, comes out above the dtype's largest.
    """
    if array.dtype.kind == "O":
        array = np.where((array < 0) | (array >> 63 > 0), -1, array)
    array = np.ascontiguousarray(array, dtype)
    return (array if array.flags.aligned else array.copy()).view(_UNSIGNED[array.itemsize])


def as_moves(array: Array) -> Array:
    """Bowls or pits to play, in one of the two widths that the core reads."""
    return unsigned(array, array.dtype if array.itemsize == 1 else np.int64)
