"""The `awale` command."""

import argparse
import os
import sys
from typing import Any, BinaryIO, NoReturn

from awale import _core

_EXAMPLE = """\
input:            output:
  5 1 0 6 2 2 3     5 1 0 6 2 2 [3]
  3 4 0 3 3 2 2     3 4 0 0 4 3 [3]
  3                 REPLAY

To solve a position of Kalah, see: awale solve --help
"""
_PROMPT = (
    "Type three lines: the opponent's 7 bowls, your 7 bowls, and the bowl to play (0 to 5).\n"
    "The reserve comes last in a row, as in: 5 1 0 6 2 2 3"
)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{message} (see {self.prog} --help)")


def main() -> int:
    """Run the command and return its exit status."""
    arguments = sys.argv[1:]
    try:
        answer = _solve(arguments[1:]) if arguments[:1] == ["solve"] else _puzzle(arguments)
        print(answer, end="", flush=True)
    except BrokenPipeError:
        # Python would fail again when it flushes stdout at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (ValueError, OSError, MemoryError) as error:
        print(f"awale: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


def _puzzle(arguments: list[str]) -> str:
    parser = _Parser(
        prog="awale",
        description="Play one turn of the puzzle Simple Awale: read the opponent's row, my row\n"
        "and the bowl to play; print both rows, and REPLAY if it is earned.",
        epilog=_EXAMPLE,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("file", nargs="?", default="-", metavar="FILE", help="default: stdin")
    parser.add_argument("--version", action="version", version=f"awale {_core.__version__}")
    path = parser.parse_args(arguments).file
    if path == "-" and sys.stdin is None:
        raise ValueError("standard input is closed")
    try:
        with sys.stdin.buffer if path == "-" else open(path, "rb") as source:
            data = _read(source)
    except OSError as error:
        raise ValueError(f"cannot read {path!r}: {error.strerror}") from None
    return _core._puzzle_answer(data)


def _read(source: BinaryIO) -> bytes:
    """The input, or enough of it to show that it is too long. A typist need not end it."""
    most = _core._PUZZLE_MAX_BYTES + 1
    if not source.isatty():
        return source.read(most)
    print(_PROMPT, file=sys.stderr)
    data = b""
    while _core._puzzle_wants_more(data) and (line := source.readline(most)):
        data += line
    return data


def _solve(arguments: list[str]) -> str:
    parser = _Parser(
        prog="awale solve",
        description="Solve a position of Kalah: print the final margin of the side to move, "
        "its best move, and perfect play to the end. Moves are pits, from 0.",
    )
    add = parser.add_argument
    add("fen", nargs="?", metavar="FEN", help="the position (default: the start)")
    add("--pits", type=int, metavar="N", help="pits a side (default: the FEN's, or 6)")
    add("--seeds", type=int, metavar="N", help="seeds a pit at the start (default: 4)")
    add("--capture", metavar="RULE", help="standard (the default), empty or none")
    add("--memory-mb", type=int, metavar="N", help="the most memory for tables (default: 512)")
    add("--threads", type=int, metavar="N", help="default: every core")
    options = parser.parse_args(arguments)
    if options.fen is not None and options.pits is None:
        options.pits = min(max((options.fen.count("-") - 1) // 2, 1), _core.Kalah().pits)

    def given(*names: str) -> dict[str, Any]:
        return {name: value for name in names if (value := getattr(options, name)) is not None}

    rules = _core.Kalah(**given("pits", "seeds", "capture"))
    fen = options.fen
    position = _core.Position(rules) if fen is None else _core.Position.from_fen(fen, rules)
    at_terminal = sys.stderr is not None and sys.stderr.isatty()
    best = _core.Engine(**given("memory_mb", "threads")).solve(position, progress=at_terminal)
    return (
        f"value: {best.value:+} for {position.turn.name.title()}\n"
        f"move: {'none' if best.move is None else best.move}\n"
        f"line: {' '.join(map(str, best.line)) or 'none'}\n"
    )
