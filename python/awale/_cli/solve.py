"""`awale solve`."""

import sys
from typing import Any

from awale import _core
from awale._cli.streams import Parser
from awale._engine import Engine


def run(arguments: list[str]) -> str:
    """The text to print."""
    parser = Parser(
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
    best = Engine(**given("memory_mb", "threads")).solve(position, progress=at_terminal)
    return (
        f"value: {best.value:+} for {position.turn.name.title()}\n"
        f"move: {'none' if best.move is None else best.move}\n"
        f"line: {' '.join(map(str, best.line)) or 'none'}\n"
    )
