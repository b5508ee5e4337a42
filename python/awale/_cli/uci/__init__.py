"""`awale uci`: the dialect of UCI that Aualé and Samurai speak.

Only its notation differs from chess's: a move is one letter, and a line of moves is one word.
"""

import sys
from collections.abc import Callable

from awale import _core
from awale._cli.moves import push_letter
from awale._cli.options import add_rules, add_tablebase, check_serves, open_tablebase
from awale._cli.streams import Parser
from awale._cli.uci.search import Go, Search, integer, send
from awale._engine import Engine
from awale._engine.bot import LEVELS, Bot, as_level
from awale._games import Game, Position, Rules, Side
from awale._games.rules import parse_rules
from awale._tablebase import Tablebase

_MAX_HASH_MB, _MAX_THREADS = 1 << 20, 1024
# A chess client may ask for more lines than there are pits.
_MAX_LINES = 1024


def run(arguments: list[str]) -> str:
    """Serves a client, which leaves no text to return."""
    parser = Parser(
        prog="awale uci",
        description='Be the engine of a program that speaks UCI, as in: auale --engine "awale uci"',
    )
    add_rules(parser, "Oware")
    add_tablebase(parser)
    options = parser.parse_args(arguments)
    rules = parse_rules("Oware" if options.rules is None else options.rules)
    tablebase = open_tablebase(options.tablebase)
    check_serves(tablebase, rules)
    server = _Server(rules, tablebase)
    try:
        for line in sys.stdin.buffer if sys.stdin else ():
            words = line.decode("utf-8-sig", "replace").split()
            if words[:1] == ["quit"]:
                break
            if words:
                server.obey(words[0], words[1:])
    finally:
        server.stop()
    return ""


class _Server:
    """The state between two commands. No refused command changes it, except `position`."""

    def __init__(self, rules: Rules, tablebase: Tablebase | None) -> None:
        self._rules, self._tablebase = rules, tablebase
        # None after a refused `position`: a move for the one before it would be wrong.
        self._game: Game | None = Game(rules)
        self._engine, self._level, self._lines = Engine(tablebase=tablebase), LEVELS[-1], 1
        self._search: Search | None = None

    def obey(self, command: str, words: list[str]) -> None:
        commands: dict[str, Callable[[], None]] = {
            "uci": self._identify,
            "isready": lambda: send("readyok"),
            # The engine's tables stay, since they are as true in the next game.
            "ucinewgame": lambda: self._set_position(["startpos"]),
            "debug": lambda: None,
            "setoption": lambda: self._set_option(words),
            "position": lambda: self._set_position(words),
            "go": lambda: self._go(words),
            "stop": self.stop,
            "ponderhit": self._ponderhit,
        }
        try:
            if command not in commands:
                raise ValueError("there is no such command")
            commands[command]()
        except (ValueError, MemoryError) as error:
            send(f"info string {command!r:.40} was ignored: {error}")

    def _identify(self) -> None:
        send(f"id name awale {_core.__version__}")
        send("id author the awale project")
        spin = "option name {} type spin default {} min 1 max {}"
        memory_mb, threads = self._engine._core.resources()
        send(spin.format("Hash", memory_mb, _MAX_HASH_MB))
        send(spin.format("Threads", threads, _MAX_THREADS))
        send(spin.format("MultiPV", 1, self._rules.pits))
        send(spin.format("Level", LEVELS[-1], LEVELS[-1]))
        send("option name Ponder type check default false")
        send("uciok")

    def _set_option(self, words: list[str]) -> None:
        if words[:1] != ["name"]:
            raise ValueError("it must be setoption name NAME value VALUE")
        name_words, value_words = _split_at("value", words[1:])
        name, value = " ".join(name_words).title(), " ".join(value_words)
        if name == "Level":
            self._level = as_level(name, integer(name, value))
        elif name == "Multipv":
            self._lines = _core._check_integer("MultiPV", integer("MultiPV", value), 1, _MAX_LINES)
        elif name in ("Hash", "Threads"):
            old, number = self._engine, integer(name, value)
            self._engine = Engine(
                memory_mb=number if name == "Hash" else old._memory_mb,
                threads=number if name == "Threads" else old._threads,
                tablebase=self._tablebase,
            )

    def _set_position(self, words: list[str]) -> None:
        self._game = None
        start, move_words = _split_at("moves", words)
        moves = "".join(move_words)
        if start == ["startpos"]:
            # Aualé says startpos for the usual board even if North moves first.
            game = Game(Position(self._rules, turn=Side(moves[:1].islower())))
        elif start[:1] == ["fen"]:
            game = Game(Position.from_fen(" ".join(start[1:]), self._rules))
        else:
            raise ValueError("it needs startpos or fen, and then any moves")
        for move in moves:
            if not (move.isascii() and move.isalpha()):
                raise ValueError(f"a move is a letter, not {move!r}")
            push_letter(game, move, check_case=True)
        self._game = game

    def _go(self, words: list[str]) -> None:
        go = Go.parse(words, self._game)
        self.stop()
        # A level cannot be kept to some of the moves.
        is_full = self._level == LEVELS[-1] or go.pits is not None
        self._search = Search(
            self._engine if is_full else Bot(self._level), self._game, go, self._lines
        )

    def _ponderhit(self) -> None:
        if self._search is not None:
            self._search.ponderhit()

    def stop(self) -> None:
        """Ends any search, and waits until it has sent its move."""
        if self._search is not None:
            self._search.stop()
            self._search = None


def _split_at(keyword: str, words: list[str]) -> tuple[list[str], list[str]]:
    """The words before a keyword, and those after it."""
    at = words.index(keyword) if keyword in words else len(words)
    return words[:at], words[at + 1 :]
