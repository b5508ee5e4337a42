"""Checks of arguments. The core has those that it needs itself, such as `_check_integer`."""

import os
import reprlib
from operator import index
from pathlib import Path
from typing import SupportsIndex


def as_integer(name: str, value: SupportsIndex) -> int:
    """The argument `name`, which may be an integer of any size."""
    try:
        return index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {reprlib.repr(value)}") from None


def is_flag(value: object) -> bool:
    """Whether it is True or False, Python's or NumPy's."""
    return type(value).__name__ in ("bool", "bool_")


def absolute(name: str, path: str | os.PathLike[str]) -> Path:
    """The argument `name`, as a path that outlasts a change of directory."""
    if not isinstance(path, str | bytes | os.PathLike):
        raise TypeError(f"{name} must be a str or a Path, not {reprlib.repr(path)}")
    if not os.fspath(path):
        raise ValueError(f"{name} is empty, but it must name a file")
    return Path(os.fsdecode(path)).absolute()
