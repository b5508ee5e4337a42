"""`awale [FILE | NUMBERS]`: one turn of the puzzle."""

import argparse
import os
import re
import sys
from typing import BinaryIO

from awale import _core
from awale._cli.streams import Parser, print_stderr

_EXAMPLE = """\
input:            output:
  5 1 0 6 2 2 3     5 1 0 6 2 2 [3]
  3 4 0 3 3 2 2     3 4 0 0 4 3 [3]
  3                 REPLAY

commands for Kalah, Mangala and Oware, each with its own --help:
  awale analyse     see what each move on your board is worth
  awale board       play and study on a board in your browser
  awale play        play a game against the computer
  awale solve       find the exact value of a position
  awale review      find the mistakes in a file of games
  awale tablebase   build a file of exact endgame values
  awale uci         be the engine of a program such as Auale
"""
_PROMPT = (
    "Type three lines: the opponent's 7 bowls, your 7 bowls, and the bowl to play (0 to 5).\n"
    "The reserve comes last in a row, as in: 5 1 0 6 2 2 3"
)
_STARTS_WITH_NUMBER = re.compile(r"-?[0-9]+([\s,;]|$)")


def run(arguments: list[str]) -> str:
    """The text to print."""
    parser = Parser(
        prog="awale",
        usage="%(prog)s [-h] [--version] [FILE | NUMBERS]",
        description="Play one turn of the puzzle Simple Awale: read the opponent's row, my row\n"
        "and the bowl to play; print both rows, and REPLAY if it is earned.",
        epilog=_EXAMPLE,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "words",
        nargs="*",
        metavar="FILE | NUMBERS",
        help="a file with the input, or its 15 numbers (default: stdin)",
    )
    parser.add_argument("--version", action="version", version=f"awale {_core.__version__}")
    path, *rest = words = parser.parse_args(arguments).words or ["-"]
    if _STARTS_WITH_NUMBER.match(path) and (rest or not os.path.exists(path)):
        return _core._puzzle_answer_to_arguments(" ".join(words))
    if rest:
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    if path == "-" and sys.stdin is None:
        raise ValueError("standard input is closed")
    try:
        with sys.stdin.buffer if path == "-" else open(path, "rb") as source:
            data = _read(source)
    except OSError as error:
        may_be_command = isinstance(error, FileNotFoundError) and path.isalpha()
        hint = " (for the commands, see awale --help)" if may_be_command else ""
        raise ValueError(f"cannot read {path!r}: {error.strerror}{hint}") from None
    return _core._puzzle_answer(data)


def _read(source: BinaryIO) -> bytes:
    """The input, or enough of it to show that it is too long. A typist need not end it."""
    most = _core._PUZZLE_MAX_BYTES + 1
    if not source.isatty():
        return source.read(most)
    print_stderr(_PROMPT)
    data = b""
    while _core._puzzle_wants_more(data) and (line := source.readline(most)):
        data += line
    return data
