"""`awale board`."""

import os
import re
import signal
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from awale._board.controller import Controller
from awale._board.engine import BoardEngine
from awale._board.opening import Opener
from awale._board.opponents import menu
from awale._board.session import Session
from awale._board.shelf import Shelf
from awale._cli.options import (
    add_rules,
    add_tablebase,
    check_serves,
    open_tablebase,
    rules_text,
    setup_of,
)
from awale._cli.streams import Parser, print_stderr, write_stdout
from awale._engine.bot import Bot
from awale._games import Game, Rules, Side
from awale._games.game import todays_game
from awale._games.rules import parse_rules
from awale._games.setups import doubts_about
from awale._records import files
from awale._records.rescue import rescue
from awale._records.saver import games_in
from awale._support.arguments import user_path

_LEVEL, _SECONDS = 3, 0.5
_FILE_NAME = re.compile(r".*\.[A-Za-z]+")


def run(arguments: list[str]) -> str:
    """Serves the board until it is interrupted, which leaves no text to return."""
    options = _parser().parse_args(arguments)
    # Only now, so that --help works without the extra.
    from awale._board.server import Server

    tablebase = open_tablebase(options.tablebase)
    rules, words = rules_text(options.rules, tablebase), options.source
    is_file = len(words) == 1 and (os.path.exists(words[0]) or _FILE_NAME.fullmatch(words[0]))
    file, board = (words[0], []) if is_file else (None, words)
    untagged = None if options.rules is None else parse_rules(options.rules)
    saved = [] if file is None else _games_in(file, untagged)
    start = saved[0].start if saved else setup_of(board, rules).position()
    check_serves(tablebase, start.rules)
    level = _LEVEL if options.level is None and not (saved or board) else options.level
    engine = BoardEngine(tablebase)
    opponents, chosen = menu(None if level is None else Bot(level), None, engine)
    side = Side.NORTH if chosen else None

    shelf = Shelf(file, untagged, lambda warning: print_stderr(f"awale: {warning}"))
    opener = Opener(
        shelf, lambda game: Session(game, Side.SOUTH, engine, _SECONDS, opponents, chosen, side)
    )
    opener.open_file(saved) if saved else opener.open_game(todays_game(start))
    try:
        server = Server(options.host, options.port)
    except (OSError, OverflowError, TypeError) as error:
        raise OSError(f"cannot listen on {options.host!r}, port {options.port}: {error}") from None
    controller = Controller(opener, server.publish)
    _on_signals(_stop)
    try:
        with suppress(KeyboardInterrupt):
            write_stdout(f"{server.address}\n")
            doubts = doubts_about(start, rules) if board else ""
            print_stderr(f"{doubts}The board is at this address until you press Ctrl-C.")
            if not options.no_browser:
                threading.Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
            server.serve(controller)
    finally:
        if games := shelf.unsaved():
            kept = rescue("\n".join(game.ogn() for game in games), Path("awale"), "unsaved")
            write_stdout(f"The games with unsaved notes are in {kept}\n")
        controller.close()
    return ""


def _on_signals(handler: Callable[[int, object], None] | signal.Handlers) -> None:
    """For Ctrl-C, `kill` and the closing of the terminal, unless `nohup` hides that."""
    for number in signal.Signals:
        is_hangup = number.name == "SIGHUP" and signal.getsignal(number) != signal.SIG_IGN
        if is_hangup or number.name in ("SIGINT", "SIGTERM"):
            signal.signal(number, handler)


def _stop(_number: int, _frame: object) -> None:
    """A closing terminal sends two signals, and the second must not stop the last save."""
    _on_signals(signal.SIG_IGN)
    raise KeyboardInterrupt


def _games_in(file: str, untagged: Rules | None) -> list[Game]:
    """A file that does not exist yet has none, but it must be possible to make it."""
    path = user_path("FILE", file).target()
    if not path.file.is_file():
        files.check_writable(path)
        print_stderr(f"{file} does not exist yet. It is made at the first move.")
    return games_in(repr(file), files.read(path), untagged)


def _parser() -> Parser:
    parser = Parser(prog="awale board", description="Play, analyse and study games in a browser.")
    add = parser.add_argument
    add(
        "source",
        nargs="*",
        metavar="FILE | BOARD",
        help="a file of games, in which every change is saved; or a FEN or a typed board",
    )
    add_rules(parser, "Kalah; for a game in FILE with no Variant tag, Oware")
    add(
        "--level",
        type=int,
        metavar="N",
        help=f"North's level, from 0 to 8 (default: {_LEVEL} in a new game, or else two players)",
    )
    add_tablebase(parser)
    add("--port", type=int, default=0, metavar="N", help="default: 0, which takes any free port")
    add(
        "--host",
        default="127.0.0.1",
        metavar="ADDRESS",
        help="where to listen; 0.0.0.0 lets a phone on your network join (default: this machine)",
    )
    add("--no-browser", action="store_true", help="only print the address")
    return parser
