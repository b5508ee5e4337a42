"""The `awale` command."""

import sys

from awale._cli import puzzle, solve
from awale._cli.streams import answer, remark


def main() -> int:
    """Run the command and return its exit status."""
    arguments = sys.argv[1:]
    try:
        answer(solve.run(arguments[1:]) if arguments[:1] == ["solve"] else puzzle.run(arguments))
    except BrokenPipeError:
        return 1
    except (ValueError, OSError, MemoryError) as error:
        remark(f"awale: {error}")
        return 2
    except KeyboardInterrupt:
        return 130
    return 0
