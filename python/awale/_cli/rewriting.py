"""What the commands that rewrite a file of games share."""

import os
import re
import tempfile
from contextlib import suppress
from pathlib import Path


def with_escaped_lines(record: str, text: str, newline: str = "\n") -> str:
    """A game's new `record`, with the `%` lines of its old `text`, which the reader passes over.

    Those that open the text stay above the game. The rest go below, as they may head the next one.
    """
    lines = [line.strip() for line in re.split(r"[\r\n]+", text) if line.strip()]
    first = next((at for at, line in enumerate(lines) if line[0] != "%"), len(lines))
    above = "".join(line + newline for line in lines[:first])
    # A line within a comment is in the record already.
    below = "".join(
        line + newline for line in lines[first:] if line[0] == "%" and line not in record
    )
    return above + record + (below and newline + below)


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
