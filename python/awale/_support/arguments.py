"""Checks of arguments. The core has those that it needs itself, such as `_check_integer`."""

import os
import reprlib
from operator import index
from pathlib import Path
from typing import NamedTuple, SupportsIndex


def as_integer(name: str, value: SupportsIndex) -> int:
    """The argument `name`, which may be an integer of any size."""
    try:
        return index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {reprlib.repr(value)}") from None


def is_flag(value: object) -> bool:
    """Whether it is True or False, Python's or NumPy's."""
    return type(value).__name__ in ("bool", "bool_")


class UserPath(NamedTuple):
    """A file's `name` as a user gave it, and a path that outlasts a change of directory."""

    name: str
    file: Path

    def target(self) -> "UserPath":
        """The same with its links followed. A write replaces that file, and keeps the links."""
        return UserPath(self.name, Path(os.path.realpath(self.file)))


def user_path(name: str, path: str | os.PathLike[str]) -> UserPath:
    """The argument `name`, which must name a file."""
    if not isinstance(path, str | bytes | os.PathLike):
        raise TypeError(f"{name} must be a str or a Path, not {reprlib.repr(path)}")
    if not os.fspath(path):
        raise ValueError(f"{name} is empty, but it must name a file")
    return UserPath(os.fsdecode(path), Path(os.fsdecode(path)).absolute())
