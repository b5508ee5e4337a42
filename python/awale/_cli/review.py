"""`awale review`."""

from collections.abc import Callable, Iterator

from awale import _core
from awale._cli.options import add_rules
from awale._cli.review_output import Output, Reviewed
from awale._cli.streams import (
    Parser,
    print_stderr,
    stderr_is_terminal,
    write_stdout,
    write_utf8_stdout,
)
from awale._engine import Engine
from awale._games import Game, Side
from awale._games.rules import parse_rules
from awale._games.words import player
from awale._records import all_games, read_bytes


def run(arguments: list[str]) -> str:
    """Prints each game's table as it is ready, which leaves no text to return."""
    parser = Parser(
        prog="awale review",
        description="Find the mistakes in each game of an OGN file. A move marked ? lowers its "
        "player's winning chances. One marked ?? lowers them a lot, or throws away the result.",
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
    engine = Engine()
    for number, game in enumerate(games, 1):
        players = " against ".join(player(side, game.tags) for side in Side)
        show("\n" * (number > 1) + f"Game {number} of {len(games)}: {players}, {game.result}\n")
        if stderr_is_terminal():
            print_stderr(f"Rules: {game.rules._title()}")
        review = engine.review(game, seconds=seconds, progress=stderr_is_terminal())
        show(f"{review}\n")
        yield Reviewed(game, review.annotated().ogn())
