"""The arguments that several subcommands share."""

from collections.abc import Collection

from awale._cli.streams import Parser
from awale._games import Position, Rules
from awale._games.rules import parse_rules
from awale._games.setups import Setup, rules_for, rules_in_words
from awale._tablebase import Tablebase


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
        help=f"{purpose}Kalah, avalanche, Congkak, Mangala, Oware or awari, with any settings, as "
        f'in "Kalah seeds=6" (default: {default})',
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
    return rules_in_words(tablebase.rules, omit)


def setup_of(words: list[str], rules: str) -> Setup:
    """The argument BOARD."""
    board = " ".join(words) if words else Position(parse_rules(rules)).fen()
    if board.isalpha():
        raise ValueError(f"{board!r} is not a board; to choose the game, give --rules {board}")
    return Setup.parse(board, rules_for(board, rules))


def open_tablebase(path: str | None) -> Tablebase | None:
    return None if path is None else Tablebase.open(path)


def check_serves(tablebase: Tablebase | None, rules: Rules) -> None:
    """An engine would pass over a tablebase of another game without a word."""
    if tablebase is not None:
        tablebase._check_serves(rules)
