"""`awale review`."""

from collections.abc import Iterator

from awale import _core
from awale._cli.streams import Parser, answer, is_watched
from awale._core import Game
from awale._engine import Engine
from awale._records import read_games, write_games
from awale._values import Side
from awale._words import player


def run(arguments: list[str]) -> str:
    """Prints each game's table as it is ready, which leaves no text to return."""
    parser = Parser(
        prog="awale review",
        description="Find the mistakes in each game of an OGN file. ?? throws away the result, "
        "and ? costs several seeds.",
    )
    add = parser.add_argument
    add("file", metavar="FILE", help="the games; one with no Variant tag is Oware")
    add("--seconds", type=float, default=0.1, metavar="S", help="for each move (default: 0.1)")
    add("--output", metavar="FILE", help="write the games here with the notes added; may be FILE")
    options = parser.parse_args(arguments)
    seconds = _core._check_seconds(options.seconds)
    # A bad game is found before any time is spent.
    games = list(read_games(options.file))
    if not games:
        raise ValueError(f"{options.file!r} holds no game")
    reviewed = _reviewed(games, seconds)
    if options.output is None:
        for _ in reviewed:
            pass
    else:
        write_games(options.output, reviewed)
    return ""


def _reviewed(games: list[Game], seconds: float) -> Iterator[Game]:
    engine = Engine()
    for number, game in enumerate(games, 1):
        players = " against ".join(player(side, game.tags) for side in Side)
        answer("\n" * (number > 1) + f"Game {number} of {len(games)}: {players}, {game.result}\n")
        review = engine.review(game, seconds=seconds, progress=is_watched())
        answer(f"{review}\n")
        yield review.annotated()
