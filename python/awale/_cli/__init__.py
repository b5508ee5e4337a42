"""The `awale` command."""

import os
import sys
from importlib import import_module

from awale._cli import puzzle
from awale._cli.streams import print_stderr, write_stdout

# Each is a module with a function `run`. Only the one that is asked for is imported.
_COMMANDS = ("analyse", "board", "play", "review", "solve", "tablebase", "uci")
_SPELLINGS = {"analyze": "analyse"}


def main() -> int:
    """Run the command and return its exit status."""
    try:
        write_stdout(_run(sys.argv[1:]))
    except BrokenPipeError:
        return 1
    except (ValueError, OSError, MemoryError, ImportError) as error:
        if isinstance(error, OSError) and error.filename is not None:
            print_stderr(f"awale: cannot open {error.filename!r}: {error.strerror}")
        else:
            print_stderr(f"awale: {error}")
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


def _run(arguments: list[str]) -> str:
    word = arguments[0] if arguments else ""
    if (name := _SPELLINGS.get(word, word)) in _COMMANDS:
        return str(import_module(f"awale._cli.{name}").run(arguments[1:]))
    if word.isalpha() and not os.path.exists(word):
        from difflib import get_close_matches

        if close := get_close_matches(word.lower(), _COMMANDS, 1):
            raise ValueError(f"there is no command or file {word!r}; did you mean {close[0]}?")
    return puzzle.run(arguments)
