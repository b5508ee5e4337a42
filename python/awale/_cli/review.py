"""`awale review`."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from awale import _core
from awale._cli.options import add_rules
from awale._cli.review_output import Output, Reviewed
from awale._cli.streams import (
    Parser,
    print_stderr,
    stderr_is_terminal,
    terminal_width,
    write_stdout,
    write_utf8_stdout,
)
from awale._engine import Engine
from awale._games import Game, Side
from awale._games.rules import parse_rules
from awale._games.words import player, short_name
from awale._records import all_games, read_bytes
from awale._review.review import TOTALS_HEADINGS
from awale._review.verdict import Totals
from awale._support import tables


def run(arguments: list[str]) -> str:
    """Prints each game's table as it is ready, which leaves no text to return."""
    parser = Parser(
        prog="awale review",
        description="Find the mistakes in each game of an OGN file. A move marked ?! lowers its "
        "player's winning chances a little, and one marked ? clearly. One marked ?? lowers them a "
        "lot, or throws away the result.",
    )
    add = parser.add_argument
    add("file", metavar="FILE", help="the games")
    add_rules(parser, "Oware", "the rules of the games that have no Variant tag: ")
    add(
        "--seconds",
        type=float,
        default=0.1,
        metavar="S",
        help="average time for a move (default: 0.1)",
    )
    add(
        "--output",
        metavar="FILE",
        help="write the games with notes added: to a new file, to the input, or - for stdout",
    )
    add("--force", action="store_true", help="let --output replace another file")
    options = parser.parse_args(arguments)
    seconds = _core._check_seconds(options.seconds)
    # A bad game or a bad output is found before any time is spent.
    rules = None if options.rules is None else parse_rules(options.rules)
    games = all_games(read_bytes(options.file), rules)
    if not games:
        raise ValueError(f"{options.file!r} holds no game")
    if options.output is None:
        for _ in _review_each(games, seconds, write_stdout):
            pass
    elif options.output == "-":
        tables_to_stderr = _review_each(games, seconds, lambda text: print_stderr(text, end=""))
        for number, reviewed in enumerate(tables_to_stderr):
            write_utf8_stdout("\n" * (number > 0) + reviewed.output())
    else:
        output = Output(options.output, options.file, rules, force=options.force)
        output.write(list(_review_each(games, seconds, write_stdout)))
    return ""


def _review_each(
    games: list[Game], seconds: float, show: Callable[[str], None]
) -> Iterator[Reviewed]:
    engine, by_player = Engine(), defaultdict[str, list[Totals]](list)
    for number, game in enumerate(games, 1):
        players = " against ".join(player(side, game.tags) for side in Side)
        show("\n" * (number > 1) + f"Game {number} of {len(games)}: {players}, {game.result}\n")
        if stderr_is_terminal():
            print_stderr(f"Rules: {game.rules._title()}")
        review = engine.review(game, seconds=seconds, progress=stderr_is_terminal())
        show(f"{review._text(terminal_width())}\n")
        for side, totals in review.totals.items():
            name = " ".join(game.tags.get(side.name.title(), "").split())
            by_player[name or f"{side.name.title()}, unnamed"].append(totals)
        yield Reviewed(game, review.annotated().ogn())
    if len(games) > 1:
        show(f"\nAll {len(games)} games:\n{_table_by_player(by_player)}\n")


def _table_by_player(by_player: dict[str, list[Totals]]) -> str:
    """Adds up each player's totals, of which there is one for each game."""
    rows: list[tables.Row] = [("Player", "Games", *TOTALS_HEADINGS)]
    for name, games in by_player.items():
        sums = (sum(counts) for counts in zip(*games, strict=True))
        rows.append((short_name(name), str(len(games)), *map(str, sums)))
    return tables.as_text(rows)
