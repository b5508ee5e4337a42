"""The `awale` command."""

import os
import sys

from awale._cli import play, puzzle, review, solve, tablebase
from awale._cli.streams import answer, remark

_COMMANDS = {"play": play.run, "review": review.run, "tablebase": tablebase.run}


def main() -> int:
    """Run the command and return its exit status."""
    try:
        answer(_run(sys.argv[1:]))
    except BrokenPipeError:
        return 1
    except (ValueError, OSError, MemoryError) as error:
        if isinstance(error, OSError) and error.filename is not None:
            remark(f"awale: cannot open {error.filename!r}: {error.strerror}")
        else:
            remark(f"awale: {error}")
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


def _run(arguments: list[str]) -> str:
    match arguments:
        case ["solve", *rest]:
            return solve.run(rest)
        # Alone, the name may be that of a puzzle's file.
        case [name, *rest] if name in _COMMANDS and (rest or not _could_be_read(name)):
            return _COMMANDS[name](rest)
    return puzzle.run(arguments)


def _could_be_read(name: str) -> bool:
    return os.path.exists(name) and not os.path.isdir(name)
