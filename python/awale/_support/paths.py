"""Arguments that name a file."""

import os
import reprlib
from pathlib import Path


def absolute(name: str, path: str | os.PathLike[str]) -> Path:
    """The argument `name`, as a path that outlasts a change of directory."""
    if not isinstance(path, str | bytes | os.PathLike):
        raise TypeError(f"{name} must be a str or a Path, not {reprlib.repr(path)}")
    if not os.fspath(path):
        raise ValueError(f"{name} is empty, but it must name a file")
    return Path(os.fsdecode(path)).absolute()
