"""The arguments that several subcommands share."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from awale import _core
from awale._cli.streams import Parser
from awale._games import Position, Rules
from awale._games.rules import parse_rules
from awale._games.words import plural
from awale._tablebase import Tablebase

_GIVES_PITS = re.compile(r"pits=|\(\s*[0-9]", re.IGNORECASE)


def add_board(parser: Parser) -> None:
    """BOARD, which the shell splits into words unless it is quoted."""
    parser.add_argument(
        "board",
        nargs="*",
        metavar="BOARD",
        help="a FEN, or the opponent's row and then yours, with the stores in brackets: "
        '"[7] 4 4 6 2 5 0 / 3 5 2 0 4 1 [5]" (default: the start)',
    )


def add_rules(parser: Parser, default: str, purpose: str = "") -> None:
    """`--rules`, which is None unless it is given. `default` and `purpose` are for the help."""
    parser.add_argument(
        "--rules",
        metavar="TEXT",
        help=f"{purpose}Kalah, avalanche, Congkak, Oware or awari, with any settings, as in "
        f'"Kalah seeds=6" (default: {default})',
    )


def add_tablebase(parser: Parser) -> None:
    parser.add_argument("--tablebase", metavar="FILE", help="a file from awale tablebase")


def add_save(parser: Parser) -> None:
    parser.add_argument(
        "--save", metavar="FILE", help="add the game to this file of games, after every move"
    )


def rules_text(given: str | None, tablebase: Tablebase | None, omit: Collection[str] = ()) -> str:
    """The text of `--rules`. The default is the tablebase's rules, or else Kalah.

    The tablebase's settings that are named in `omit` are left out.
    """
    if given is not None or tablebase is None:
        return "Kalah" if given is None else given
    rules = tablebase.rules
    settings = {"pits": rules.pits, "seeds": rules.seeds} | rules._options()
    words = (f"{name}={value}" for name, value in settings.items() if name not in omit)
    return " ".join([type(rules).__name__, *words])


class Setup(NamedTuple):
    """A board as it was given. It is not swept, so it can still get another side to move."""

    rules: Rules
    south: Sequence[int]
    north: Sequence[int]
    turn: int

    @classmethod
    def parse(cls, text: str, rules: Rules) -> "Setup":
        return cls(rules, *Position._setup_in(text, rules))

    def position(self) -> Position:
        return Position(*self)


def setup_of(words: list[str], rules: str) -> Setup:
    """The argument BOARD."""
    board = " ".join(words) if words else Position(parse_rules(rules)).fen()
    if board.isalpha():
        raise ValueError(f"{board!r} is not a board; to choose the game, give --rules {board}")
    return Setup.parse(board, rules_for(board, rules))


def rules_for(board: str, rules: str) -> Rules:
    """Unless the `rules` give the pits, they are those of the typed `board`."""
    if not _GIVES_PITS.search(rules) and (pits := Position._pits_in(board)) is not None:
        rules += f" pits={min(max(pits, 1), _core._MAX_PITS)}"
    return parse_rules(rules)


def doubts_about(position: Position, rules: str) -> str:
    """A line for each number in which a typed board differs from the `rules` as they were given."""
    try:
        given = parse_rules(rules)
    except ValueError:
        # They hold too many seeds for any board but a small one.
        given = position.rules
    sizes = [
        (position.rules.pits, given.pits, "pit", " a side"),
        (sum(position.south + position.north), 2 * given.pits * given.seeds, "seed", ""),
    ]
    differences = [
        f"Check the board: it has {plural(typed, noun)}{where}, not the usual {usual}.\n"
        for typed, usual, noun, where in sizes
        if typed != usual
    ]
    return "".join(differences)


def open_tablebase(path: str | None) -> Tablebase | None:
    return None if path is None else Tablebase.open(path)


def check_serves(tablebase: Tablebase | None, rules: Rules) -> None:
    """An engine would pass over a tablebase of another game without a word."""
    if tablebase is not None:
        tablebase._check_serves(rules)
