"""`awale play`."""

from collections.abc import Callable

from awale._cli.dialogue import QUIT, UNDO, ask, choices, diagram, report, saving
from awale._cli.moves import push_typed, split_moves
from awale._cli.options import add_board, add_rules, add_save, rules_text, setup_of
from awale._cli.streams import Parser, write_stdout
from awale._engine import Engine
from awale._engine.advice import hint
from awale._engine.bot import Bot
from awale._games import Game, Side
from awale._games.game import todays_game
from awale._games.setups import doubts_about

_HELP = "Type a pit's letter, or undo, hint or quit."
_HINT_SECONDS = 0.5


def run(arguments: list[str]) -> str:
    """Plays a game, which leaves no text to return."""
    parser = Parser(prog="awale play", description=f"Play a game against the computer. {_HELP}")
    add_board(parser)
    add_rules(parser, "Kalah")
    add = parser.add_argument
    add("--level", type=int, default=3, metavar="N", help="0 (random) to 8 (strongest); default: 3")
    add("--side", choices=["south", "north"], default="south", type=str.lower, help="your side")
    add_save(parser)
    options = parser.parse_args(arguments)
    rules = rules_text(options.rules, None)
    game = todays_game(setup_of(options.board, rules).position())
    side, bot = Side[options.side.upper()], Bot(options.level)
    you, level = side.name.title(), bot._name()
    game.tags[side.other.name.title()] = f"awale {level}"
    with saving(options.save, game) as save:
        write_stdout(f"{game.rules._title()}: you are {you}, against {level}.\n{_HELP}\n")
        write_stdout(doubts_about(game.start, rules))
        _play(game, side, bot, save)
    return ""


def _play(game: Game, side: Side, bot: Bot, save: Callable[[], None]) -> None:
    engine = Engine()
    while not game.outcome:
        if game.turn == side:
            write_stdout(f"\n{diagram(game)}")
            if not _take_turn(game, engine):
                return
            save()
            continue
        before = len(game.moves)
        while not game.outcome and game.turn != side:
            game.push(bot(game))
            save()
        write_stdout(report(game, len(game.moves) - before))
    write_stdout(f"\n{diagram(game)}")


def _take_turn(game: Game, engine: Engine) -> bool:
    """Asks until a move is played or taken back, or returns False if the player leaves."""
    side = game.turn
    while (words := ask(f"{side.name.title()}> ").lower()) not in QUIT:
        if words in ("hint", "h"):
            write_stdout(hint(engine, game, _HINT_SECONDS).words + "\n")
        elif words in UNDO:
            if any(move.side == side for move in game.moves):
                while game.pop().side != side:
                    pass
                return True
            write_stdout("You have no move to take back.\n")
        elif moves := split_moves(words):
            try:
                push_typed(game, moves, only=side)
            except ValueError as error:
                write_stdout(f"{error}.\n")
            else:
                write_stdout(report(game, len(moves)))
                return True
        else:
            write_stdout(f"{_HELP}\n{choices(game)}")
    return False
