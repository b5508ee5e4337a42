"""Keeps a command's games when their own file cannot be written."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path


def rescue(text: str, beside: Path, label: str) -> str:
    """Writes a new file beside another, or else in the temporary folder, and returns its path."""

    def write_in(folder: Path | None) -> str:
        handle, path = tempfile.mkstemp(".ogn", f"{beside.stem}-{label}-", folder)
        try:
            with open(handle, "wb") as file:
                file.write(text.encode())
        except OSError:
            os.remove(path)
            raise
        return path

    with suppress(OSError):
        return write_in(beside.parent)
    return write_in(None)
