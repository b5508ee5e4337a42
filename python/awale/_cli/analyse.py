"""`awale analyse`."""

import re
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from awale import _core
from awale._cli.dialogue import QUIT, UNDO, ask, choices, diagram, report, saving
from awale._cli.moves import push_typed, split_moves, take_back
from awale._cli.options import (
    add_board,
    add_rules,
    add_save,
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
from awale._engine.analyses import Analyses
from awale._games import Game, Position, Rules, Side
from awale._games.game import todays_game
from awale._games.setups import Setup, doubts_about, rules_for
from awale._games.words import spell
from awale._support import tables

_HELP = "Type the moves that were played, as in C F b, or undo, board or quit."
_BOARD_HELP = (
    "Type the opponent's row and then yours, with the stores in brackets, or a FEN.\n"
    'Then type "North to move" if it is not your move. An empty line keeps the old board.\n'
)
_SECONDS = 2.0
# No line of moves has a bracket, a FEN's run of numbers, or numbers between slashes.
_BOARD = re.compile(r"\[|[0-9]-[0-9]+-|/[\s0-9]+/")
_TURNS = {f"{side.name.lower()} to move": side for side in Side}


def run(arguments: list[str]) -> str:
    """Follows a game, which leaves no text to return."""
    options = _parser().parse_args(arguments)
    seconds, tablebase = _core._check_seconds(options.seconds), open_tablebase(options.tablebase)
    rules = rules_text(options.rules, tablebase)
    start = setup_of(options.board, rules)
    check_serves(tablebase, start.rules)
    engine = Engine(tablebase=tablebase)
    setup: Setup | None = start
    while setup is not None:
        game = todays_game(setup.position())
        with saving(options.save, game) as save:
            write_stdout(f"Rules: {setup.rules._title()}\n{_HELP}\n")
            setup = _Follower(setup, game, engine, seconds, save, rules).follow()
    return ""


def _parser() -> Parser:
    parser = Parser(
        prog="awale analyse",
        description="Show what each move on a board is worth, and then follow the game. A value "
        f"is the final lead of the side to move. {_HELP}",
    )
    add_board(parser)
    add_rules(parser, "the tablebase's, or Kalah")
    parser.add_argument(
        "--seconds",
        type=float,
        default=_SECONDS,
        metavar="S",
        help=f"the most time for each position (default: {_SECONDS:g})",
    )
    add_tablebase(parser)
    add_save(parser)
    return parser


@dataclass
class _Follower:
    setup: Setup
    game: Game
    engine: Engine
    seconds: float
    save: Callable[[], None]
    # The text of --rules. The setup's rules may have another number of pits, to fit its board.
    rules: str
    # How many moves each line of input played. Undo takes back a whole line.
    entered: list[int] = field(default_factory=list)
    # The latest lines that were taken for moves, each with the length of `entered` before it.
    recent: deque[tuple[str, int]] = field(default_factory=lambda: deque(maxlen=3))

    def follow(self) -> Setup | None:
        """Goes on until the user gives a new board, which it returns, or quits."""
        self._show()
        while (line := ask(self._prompt())).lower() not in QUIT:
            command, _, rest = line.partition(" ")
            if command.lower() == "board" or _BOARD.search(line):
                typed = rest if command.lower() == "board" else line
                if (setup := _ask_board(typed, self.rules, self.setup.rules)) is not None:
                    return setup
            elif (side := _TURNS.get(line.lower().rstrip("."))) is not None and not self.entered:
                return self.setup._replace(turn=side)
            elif (setup := self._pasted_board(line)) is not None:
                return setup
            else:
                has_changed = self._undo() if line.lower() in UNDO else self._play(line)
                if has_changed:
                    self.save()
                    self._show()
        return None

    def _pasted_board(self, line: str) -> Setup | None:
        """The board of three lines that ends with this one, if it holds all the seeds of the game.

        Its first two lines look like moves, so any that were played are taken back.
        """
        self.recent.append((line, len(self.entered)))
        rules = self.setup.rules
        try:
            setup = Setup.parse("\n".join(text for text, _ in self.recent), rules)
        except ValueError:
            return None
        if sum(setup.south) + sum(setup.north) != 2 * rules.pits * rules.seeds:
            return None
        while len(self.entered) > self.recent[0][1]:
            self._undo()
        return setup

    def _prompt(self) -> str:
        return "> " if self.game.outcome else f"{self.game.turn.name.title()}> "

    def _play(self, line: str) -> bool:
        """Whether the line held legal moves."""
        if not (moves := split_moves(line)):
            write_stdout(f"{_HELP}\n{choices(self.game)}")
            return False
        try:
            push_typed(self.game, moves)
        except ValueError as error:
            write_stdout(f"{error}.\n")
            return False
        self.entered.append(len(moves))
        write_stdout(report(self.game, len(moves)))
        return True

    def _undo(self) -> bool:
        """Whether there was a line to take back."""
        if not self.entered:
            write_stdout("There is no move to take back.\n")
            return False
        write_stdout(f"Took back {take_back(self.game, self.entered.pop())}.\n")
        return True

    def _show(self) -> None:
        write_stdout(f"\n{diagram(self.game)}")
        if not self.game.outcome:
            moves = self._analyse()
            table = tables.as_text(moves._rows(), terminal_width())
            write_stdout(f"\n{table}\n{moves._forecast()}\n")
        write_stdout(doubts_about(self.game.start, self.rules))

    def _analyse(self) -> Analyses:
        """At a terminal it shows the best move so far, and Ctrl-C ends the search early."""
        results = self.engine.analyse(self.game, seconds=self.seconds)
        moves = next(results)
        if not stderr_is_terminal():
            return [moves, *results][-1]
        line = ""
        try:
            for moves in results:
                best = spell(self.game.turn, moves[0].line[:1])
                line = f"Thinking: {best} is best at depth {moves[0].depth}. Ctrl-C stops."
                print_stderr(f"\r{line}", end="")
        except KeyboardInterrupt:
            line += "^C"
        print_stderr(f"\r{' ' * len(line)}\r", end="")
        return moves


def _ask_board(text: str, rules: str, so_far: Rules) -> Setup | None:
    """Reads a board that starts with `text`, until it is valid or an empty line gives None.

    It may have other pits than the rules `so_far`. "quit" ends the whole command.
    """
    if not text:
        write_stdout(_BOARD_HELP)
    while True:
        try:
            while any(Position._wants_more(text, r) for r in (so_far, rules_for(text, rules))):
                line = ask("Next line> " if text else "Board> ")
                if line.lower() in QUIT:
                    raise SystemExit
                if not line:
                    write_stdout("The board is unchanged.\n")
                    return None
                text += f"\n{line}"
            return Setup.parse(text, rules_for(text, rules))
        except ValueError as error:
            write_stdout(
                f"That is not a valid board: {error}.\nType it again, or an empty line to stop.\n"
            )
            text = ""
