"""`awale solve`."""

import argparse
import sys

from awale import _core
from awale._cli.streams import Parser, remark
from awale._core import Kalah, Oware, Position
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
    add("--rules", metavar="TEXT", help='as in "Kalah capture=none relay=true" (default: Kalah)')
    add("--pits", type=int, metavar="N", help="pits a side (default: the FEN's, or 6)")
    add("--seeds", type=int, metavar="N", help="seeds a pit at the start (default: 4)")
    add("--capture", metavar="RULE", help="standard (the default), empty or none")
    add(
        "--memory-mb",
        type=int,
        default=512,
        metavar="N",
        help="the most memory for tables (default: 512)",
    )
    add("--threads", type=int, metavar="N", help="default: every core")
    options = parser.parse_args(arguments)

    rules = _rules(options)
    position = Position(rules) if options.fen is None else Position.from_fen(options.fen, rules)
    engine = Engine(memory_mb=options.memory_mb, threads=options.threads)
    if isinstance(rules, Oware):
        raise ValueError(f"only Kalah can be solved exactly, not {rules}")
    at_terminal = sys.stderr is not None and sys.stderr.isatty()
    if at_terminal:
        remark(
            f"Solving {rules}"
            + (" (for other rules, see --rules)" if options.rules is None else "")
        )
    best = engine.solve(position, progress=at_terminal)
    return (
        f"value: {best.value:+} for {position.turn.name.title()}\n"
        f"move: {'none' if best.move is None else best.move}\n"
        f"line: {' '.join(map(str, best.line)) or 'none'}\n"
    )


def _rules(options: argparse.Namespace) -> Kalah | Oware:
    """`--rules`, with the other flags as more of its settings."""
    text = "Kalah" if options.rules is None else options.rules
    if options.capture is not None:
        text += f" capture={Kalah(capture=options.capture).capture}"
    for name in ("pits", "seeds"):
        if (number := getattr(options, name)) is not None:
            text += f" {name}={number}"
    if options.fen is not None and "pits=" not in text.lower():
        text += f" pits={min(max((options.fen.count('-') - 1) // 2, 1), _core._MAX_PITS)}"
    return _core._read_rules(text)
