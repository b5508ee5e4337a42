"""`awale solve`."""

import argparse

from awale._cli.options import rules_for
from awale._cli.streams import Parser, is_watched, remark
from awale._core import Kalah, Oware
from awale._engine import Engine
from awale._engine.advice import whole_turn
from awale._games.classes import Position
from awale._support.progress import describe_proof, run_with_meter
from awale._tablebase import Tablebase


def run(arguments: list[str]) -> str:
    """The text to print."""
    options = _parser().parse_args(arguments)
    tablebase = None if options.tablebase is None else Tablebase.open(options.tablebase)
    rules = _rules(options, tablebase)
    position = Position(rules) if options.fen is None else Position.from_fen(options.fen, rules)
    if tablebase is not None:
        # An engine would pass over a tablebase of another game without a word.
        tablebase._core.check_serves(rules)
    engine = Engine(memory_mb=options.memory_mb, threads=options.threads, tablebase=tablebase)
    if is_watched():
        hint = " (for other rules, see --rules)" if options.rules is None else ""
        remark(f"{'Solving' if options.seconds is None else 'Searching'} {rules}{hint}")
    if options.seconds is not None:
        best = engine.search(position, seconds=options.seconds)
    else:
        # As `engine.solve`, but a refusal names this command's flags.
        advice = "use --seconds", "--memory-mb "
        best = run_with_meter(
            lambda progress: engine._core.solve(position, None, progress, advice),
            describe_proof if is_watched() else None,
        )
    text = (
        f"value: {best.value:+} for {position.turn.name.title()}\n"
        f"move: {_pits(best.line[:1])}\n"
        f"line: {_pits(best.line)}\n"
    )
    if options.seconds is not None:
        text += f"exact: {'yes' if best.exact else 'no'}\n"
        text += f"turn: {_pits(whole_turn(engine, position, best.line))}\n"
    return text


def _parser() -> Parser:
    parser = Parser(
        prog="awale solve",
        description="Solve a position: print the final margin of the side to move, its best "
        "move, and perfect play to the end. Moves are pits, from 0. With --seconds, print the "
        "best that a search finds under any rules, whether it is exact, and the whole turn.",
    )
    add = parser.add_argument
    add("fen", nargs="?", metavar="FEN", help="the position (default: the start)")
    add(
        "--rules",
        metavar="TEXT",
        help='as in Oware or "Kalah capture=none relay=true" (default: the tablebase\'s, or Kalah)',
    )
    add("--seconds", type=float, metavar="S", help="search for this long (default: solve)")
    add("--tablebase", metavar="FILE", help="endgames from awale tablebase")
    add("--pits", type=int, metavar="N", help="pits a side (default: the FEN's, or 6)")
    add("--seeds", type=int, metavar="N", help="seeds a pit at the start (default: 4)")
    add("--capture", metavar="RULE", help="standard (the default), empty or none")
    add(
        "--memory-mb", type=int, metavar="N", help="the most memory for tables (default: up to 512)"
    )
    add("--threads", type=int, metavar="N", help="default: every core")
    return parser


def _pits(pits: list[int]) -> str:
    return " ".join(map(str, pits)) or "none"


def _rules(options: argparse.Namespace, tablebase: Tablebase | None) -> Kalah | Oware:
    """`--rules`, with the other flags as more of its settings."""
    text = "Kalah" if options.rules is None else options.rules
    if options.rules is None and tablebase is not None:
        given = tablebase.rules
        # A tablebase serves any number of seeds at the start.
        settings = {"pits": given.pits} | ({"seeds": given.seeds} if options.seeds is None else {})
        words = (f"{name}={value}" for name, value in (settings | given._options()).items())
        text = " ".join([type(given).__name__, *words])
    if options.capture is not None:
        text += f" capture={Kalah(capture=options.capture).capture}"
    for name in ("pits", "seeds"):
        if (number := getattr(options, name)) is not None:
            text += f" {name}={number}"
    return rules_for(text, options.fen)
