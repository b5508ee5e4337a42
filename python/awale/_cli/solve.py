"""`awale solve`."""

import argparse
import os
import threading
from collections.abc import Iterable
from typing import Any

from awale import _core
from awale._cli.options import (
    add_board,
    add_rules,
    add_tablebase,
    check_serves,
    open_tablebase,
    rules_text,
    setup_of,
)
from awale._cli.streams import (
    Parser,
    print_stderr,
    stderr_is_terminal,
    terminal_width,
    write_stdout,
)
from awale._engine import Engine
from awale._engine.advice import whole_turn
from awale._games import Analysis, Kalah, Position
from awale._games.setups import doubts_about
from awale._games.words import forecast
from awale._support.arguments import user_path
from awale._support.progress import describe_proof, run_with_meter
from awale._tablebase import Tablebase

_SECONDS_BEFORE_TIP = 4
_ERASE_LINE = "\r" + " " * 79 + "\r"
_TIP = "This can take very long. For quick values of every move, use awale analyse."


def run(arguments: list[str]) -> str:
    """Prints the answer as it is proven, which leaves no text to return."""
    options = _parser().parse_args(arguments)
    if options.seconds is not None:
        _core._check_seconds(options.seconds)
    tablebase = open_tablebase(options.tablebase)
    rules = _rules(options, tablebase)
    position = setup_of(options.board, rules).position()
    check_serves(tablebase, position.rules)
    engine = Engine(memory_mb=options.memory_mb, threads=options.threads, tablebase=tablebase)
    hint = " (for other rules, see --rules)" if options.rules is None else ""
    if options.journal is not None and os.path.isfile(options.journal):
        hint = f", going on from {options.journal}"
    verb = "Solving" if options.seconds is None else "Searching"
    print_stderr(f"{verb} {position.rules._title()}{hint}")
    if stderr_is_terminal():
        # Its pits have numbers, as those of the answer do.
        print_stderr(str(position))
    print_stderr(doubts_about(position, rules), end="")
    report = _Report(position, tablebase)
    if options.seconds is None:
        best = _solve(engine, position, options.journal, report)
        write_stdout(report.rest(best))
    else:
        best = engine.search(position, seconds=options.seconds)
        turn, exact = whole_turn(engine, position, best.whole_turn), "yes" if best.exact else "no"
        write_stdout(f"{report.rest(best)}exact: {exact}\nturn: {_pits(turn.values())}\n")
    if stderr_is_terminal() and best.line:
        print_stderr(f"Line: {position._line(best.line).text(terminal_width() - len('Line: '))}")
        print_stderr(forecast(position.turn, best.estimate, best.bounds))
    return ""


class _Report:
    """The answer's lines. A long solve prints the value and the move as soon as they are proven."""

    def __init__(self, position: Position, tablebase: Tablebase | None) -> None:
        self._side, self._tablebase = position.turn.name.title(), tablebase
        self.printed = 0

    def print_proven(self, proof: _core._Progress) -> None:
        """Prints the lines that are newly proven."""
        move, bounds = proof.best_move(), proof.bounds()
        if bounds is None:
            return
        if self._tablebase is not None:
            self._tablebase._check_unchanged()
        _, lower, upper = bounds
        lines = [self._value(lower)] if lower == upper else []
        if move is not None:
            lines.append(self._move([move]))
        for line in lines[self.printed :]:
            if stderr_is_terminal():
                print_stderr(_ERASE_LINE, end="")
            write_stdout(line)
            self.printed += 1

    def rest(self, best: Analysis) -> str:
        """The lines that have not been printed yet."""
        lines = [self._value(best.value), self._move(best.line[:1])]
        return "".join(lines[self.printed :]) + f"line: {_pits(best.line)}\n"

    def _value(self, value: int) -> str:
        return f"value: {value:+} for {self._side}\n"

    def _move(self, pits: Iterable[int]) -> str:
        return f"move: {_pits(pits)}\n"


def _solve(engine: Engine, position: Position, journal: str | None, report: _Report) -> Analysis:
    """As `engine.solve`, but a refusal names this command's flags."""
    is_solved = False

    def work(proof: _core._Progress | None) -> Analysis:
        nonlocal is_solved
        if journal is None:
            best = engine._core.solve(position, None, proof, ("use --seconds", "--memory-mb "))
        else:
            best = _solve_in_tasks(engine._core, position, journal, proof)
        is_solved = True
        return best

    def describe(proof: _core._Progress) -> str | None:
        # The last progress line of a short solve belongs above the whole answer.
        if not is_solved:
            report.print_proven(proof)
        if report.printed:
            tip.cancel()
        return describe_proof(proof) if stderr_is_terminal() else None

    # At a terminal the tip takes the place of the progress line, which goes on below it.
    tip = threading.Timer(_SECONDS_BEFORE_TIP, print_stderr, ["\r" * stderr_is_terminal() + _TIP])
    tip.daemon = True
    if journal is None:
        tip.start()
    try:
        return run_with_meter(work, describe)
    finally:
        tip.cancel()


def _solve_in_tasks(engine: _core._Engine, root: Position, journal: str, proof: Any) -> Analysis:
    """As a cluster of one worker would, with each finished task kept in the `journal`."""
    if not (plan := _core._Plan.start(root, engine, 1, user_path("--journal", journal), proof)):
        raise ValueError("Oware is solved by a tablebase alone, with no journal")
    while not isinstance(step := plan.next_step([]), Analysis):
        (test, *_), max_nodes = step
        plan.add(test, plan.run_task(engine, test, max_nodes))
    return step


def _parser() -> Parser:
    parser = Parser(
        prog="awale solve",
        description="Solve a position. It prints how many seeds the side to move will be ahead at "
        "the end, its best move, and perfect play from there. Pits are numbered from 0. With "
        "--seconds, it also prints whether the value is exact, and the whole turn.",
    )
    add_board(parser)
    add_rules(parser, "the tablebase's, or Kalah")
    add, add_either = parser.add_argument, parser.add_mutually_exclusive_group().add_argument
    add_either(
        "--seconds",
        type=float,
        metavar="S",
        help="search any rules for this long, and settle for an estimate",
    )
    add_either(
        "--journal", metavar="FILE", help="save the solve here, to resume it (not for Oware)"
    )
    add_tablebase(parser)
    add("--pits", type=int, metavar="N", help="pits a side (default: the board's, or 6)")
    add("--seeds", type=int, metavar="N", help="seeds a pit at the start (default: 4)")
    add("--capture", metavar="RULE", help="Kalah's capture: standard (the default), empty or none")
    add(
        "--memory-mb", type=int, metavar="N", help="the most memory for tables (default: up to 512)"
    )
    add("--threads", type=int, metavar="N", help="threads to use (default: every core)")
    return parser


def _pits(pits: Iterable[int]) -> str:
    return " ".join(map(str, pits)) or "none"


def _rules(options: argparse.Namespace, tablebase: Tablebase | None) -> str:
    """`--rules`, with the other flags as more of its settings."""
    capture = None if options.capture is None else Kalah(capture=options.capture).capture
    flags = {"capture": capture, "pits": options.pits, "seeds": options.seeds}
    settings = {name: value for name, value in flags.items() if value is not None}
    words = (f"{name}={value}" for name, value in settings.items())
    return " ".join([rules_text(options.rules, tablebase, omit=settings), *words])
