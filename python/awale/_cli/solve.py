"""`awale solve`."""

import argparse
import threading
from collections.abc import Iterable, Sequence

from awale import _core
from awale._cli.options import (
    add_board,
    add_rules,
    add_tablebase,
    check_serves,
    open_tablebase,
    position_of,
    rules_text,
)
from awale._cli.streams import Parser, answer, is_watched, remark
from awale._core import Kalah
from awale._engine import Engine
from awale._engine.advice import whole_turn
from awale._games.classes import Position
from awale._games.values import Analysis
from awale._support.paths import absolute
from awale._support.progress import describe_proof, run_with_meter
from awale._tablebase import Tablebase

_SECONDS_BEFORE_TIP = 4
_TIP = "This can take very long. For quick values of every move, use awale analyse."


def run(arguments: list[str]) -> str:
    """The text to print."""
    options = _parser().parse_args(arguments)
    if options.seconds is not None:
        _core._check_seconds(options.seconds)
    tablebase = open_tablebase(options.tablebase)
    position = position_of(options.board, _rules(options, tablebase))
    check_serves(tablebase, position.rules)
    engine = Engine(memory_mb=options.memory_mb, threads=options.threads, tablebase=tablebase)
    hint = " (for other rules, see --rules)" if options.rules is None else ""
    remark(f"{'Solving' if options.seconds is None else 'Searching'} {position.rules}{hint}")
    if is_watched():
        # Its pits have numbers, as those of the answer do.
        remark(str(position))
    report = _Report(position)
    if options.seconds is None:
        return report.rest(_solve(engine, position, options.journal, report))
    best = engine.search(position, seconds=options.seconds)
    turn = whole_turn(engine, position, best.whole_turn).values()
    return f"{report.rest(best)}exact: {'yes' if best.exact else 'no'}\nturn: {_pits(turn)}\n"


class _Report:
    """The answer's lines. The value and the move are printed as soon as they are proven."""

    def __init__(self, position: Position) -> None:
        self._side = position.turn.name.title()
        self._printed = 0

    def show_proven(self, proof: _core._Progress) -> None:
        """Prints the lines that are newly proven."""
        # The move is read first, because it is proven last.
        move, bounds = proof.best_move(), proof.bounds()
        if bounds is None or bounds[1] != bounds[2]:
            return
        lines = self._lines(bounds[1], [] if move is None else [move])[: 1 if move is None else 2]
        if len(lines) > self._printed and is_watched():
            # The progress line stays above them.
            remark("")
        for line in lines[self._printed :]:
            answer(line)
            self._printed += 1

    def rest(self, best: Analysis) -> str:
        """The lines that have not been printed yet."""
        return "".join(self._lines(best.value, best.line)[self._printed :])

    def _lines(self, value: int, line: Sequence[int]) -> list[str]:
        return [
            f"value: {value:+} for {self._side}\n",
            f"move: {_pits(line[:1])}\n",
            f"line: {_pits(line)}\n",
        ]


def _solve(engine: Engine, position: Position, journal: str | None, report: _Report) -> Analysis:
    """As `engine.solve`, but a refusal names this command's flags."""

    def work(proof: _core._Progress | None) -> Analysis:
        if journal is None:
            return engine._core.solve(position, None, proof, ("use --seconds", "--memory-mb "))
        return engine._core.solve_with_journal(position, absolute("--journal", journal), proof)

    def describe(proof: _core._Progress) -> str | None:
        report.show_proven(proof)
        return describe_proof(proof) if is_watched() else None

    # At a terminal the tip takes the place of the progress line, which goes on below it.
    tip = threading.Timer(_SECONDS_BEFORE_TIP, remark, ["\r" * is_watched() + _TIP])
    tip.daemon = True
    if journal is None:
        tip.start()
    try:
        return run_with_meter(work, describe)
    finally:
        tip.cancel()


def _parser() -> Parser:
    parser = Parser(
        prog="awale solve",
        description="Solve a position: print the final margin of the side to move, its best "
        "move, and perfect play to the end. Moves are pits, from 0. With --seconds, print the "
        "best that a search finds under any rules, whether it is exact, and the whole turn.",
    )
    add_board(parser)
    add_rules(parser, "the tablebase's, or Kalah")
    add, add_either = parser.add_argument, parser.add_mutually_exclusive_group().add_argument
    add_either("--seconds", type=float, metavar="S", help="search for this long (default: solve)")
    add_either(
        "--journal", metavar="FILE", help="save the work here, and go on from it when run again"
    )
    add_tablebase(parser)
    add("--pits", type=int, metavar="N", help="pits a side (default: the board's, or 6)")
    add("--seeds", type=int, metavar="N", help="seeds a pit at the start (default: 4)")
    add("--capture", metavar="RULE", help="standard (the default), empty or none")
    add(
        "--memory-mb", type=int, metavar="N", help="the most memory for tables (default: up to 512)"
    )
    add("--threads", type=int, metavar="N", help="default: every core")
    return parser


def _pits(pits: Iterable[int]) -> str:
    return " ".join(map(str, pits)) or "none"


def _rules(options: argparse.Namespace, tablebase: Tablebase | None) -> str:
    """`--rules`, with the other flags as more of its settings."""
    # A tablebase serves any number of seeds at the start.
    text = rules_text(options.rules, tablebase, with_seeds=options.seeds is None)
    if options.capture is not None:
        text += f" capture={Kalah(capture=options.capture).capture}"
    for name in ("pits", "seeds"):
        if (number := getattr(options, name)) is not None:
            text += f" {name}={number}"
    return text
