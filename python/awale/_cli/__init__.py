"""The `awale` command."""

import sys

from awale._cli import play, puzzle, review, solve, tablebase
from awale._cli.streams import answer, remark

_COMMANDS = {"play": play.run, "review": review.run, "solve": solve.run, "tablebase": tablebase.run}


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
    if arguments and arguments[0] in _COMMANDS:
        return _COMMANDS[arguments[0]](arguments[1:])
    return puzzle.run(arguments)
