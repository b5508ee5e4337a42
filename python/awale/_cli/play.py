"""`awale play`."""

import re
import sys
from collections.abc import Callable
from datetime import date

from awale._cli.options import rules_for
from awale._cli.saving import Saver
from awale._cli.streams import Parser, answer
from awale._core import IllegalMoveError
from awale._engine import Engine
from awale._engine.advice import hint
from awale._engine.bot import Bot
from awale._games.classes import Game, Position
from awale._games.values import Side, letter
from awale._games.words import last_turn, notes_on, standing

_HELP = "Type a pit's letter or number, or undo, hint or quit."
_HINT_SECONDS = 0.5
_LONGEST_LINE = 4096


def run(arguments: list[str]) -> str:
    """Plays a game, which leaves no text to return."""
    parser = Parser(prog="awale play", description=f"Play a game against the computer. {_HELP}")
    add = parser.add_argument
    add("fen", nargs="?", metavar="FEN", help="the position (default: the start)")
    add(
        "--rules",
        default="Kalah",
        metavar="TEXT",
        help='Kalah (the default), Oware, or with options: "Kalah relay=true"',
    )
    add("--level", type=int, default=3, metavar="N", help="from 1, for a child, to 8 (default: 3)")
    add("--side", choices=["south", "north"], default="south", type=str.lower, help="your side")
    add("--save", metavar="FILE", help="add the game to this file of games, after every move")
    options = parser.parse_args(arguments)
    if options.fen is not None and "-" not in options.fen:
        parser.error(f"{options.fen!r} is no FEN; to choose the game, give --rules Oware or Kalah")
    rules, bot = rules_for(options.rules, options.fen), Bot(options.level)
    game = Game(rules if options.fen is None else Position.from_fen(options.fen, rules))
    side = Side[options.side.upper()]
    game.tags["Date"] = f"{date.today():%Y.%m.%d}"
    game.tags[Side(1 - side).name.title()] = f"awale {bot._name()}"
    saver = None if options.save is None else Saver(options.save, game)
    save: Callable[[], None] = saver.save if saver else lambda: None
    answer(f"{rules}: you are {side.name.title()}, against {bot._name()}.\n{_HELP}\n")
    try:
        _play(game, side, bot, save)
    except KeyboardInterrupt:
        answer("\n")
        raise
    finally:
        # Ctrl-C may have come between a move and its saving.
        save()
        answer(f"Saved in {saver.name}\n" if saver and game.moves else "")
    return ""


def _play(game: Game, side: Side, bot: Bot, save: Callable[[], None]) -> None:
    engine = Engine()
    while not game.outcome:
        if game.position.turn != side:
            game.push(bot(game))
            answer(_last_move(game))
        else:
            answer(_board(game))
            if not _take_turn(game, engine):
                return
        save()
    answer(_board(game))


def _take_turn(game: Game, engine: Engine) -> bool:
    """Asks until a move is played or taken back, or returns False if the player leaves."""
    side = game.position.turn
    while (words := _ask(f"{side.name.title()}> ")) not in ("quit", "q", "exit"):
        if words in ("hint", "h"):
            answer(hint(engine, game, _HINT_SECONDS).words + "\n")
        elif words in ("undo", "u"):
            if any(move.side == side for move in game.moves):
                while game.pop().side != side:
                    pass
                return True
            answer("You have no move to take back.\n")
        elif pit := _pit(words, side):
            try:
                game.push(int(pit) if pit.isdigit() else pit)
                answer(_last_move(game))
                return True
            except IllegalMoveError as error:
                answer(f"{error}.\n")
        else:
            moves = ", ".join(f"{letter(side, pit)} or {pit}" for pit in game.legal_moves())
            answer(f"{_HELP}\nYou can play {moves}.\n")
    return False


def _pit(words: str, side: Side) -> str | None:
    """A letter, a number, or both together as the board shows them."""
    if (both := re.fullmatch(r"([a-g]) ?([0-9])", words)) is not None:
        return both[1] if letter(side, int(both[2])).lower() == both[1] else None
    return words if re.fullmatch(r"[a-g]|[0-9]{1,2}", words) else None


def _ask(prompt: str) -> str:
    """The next line in lower case; the end of the input quits."""
    answer(prompt)
    line = sys.stdin.buffer.readline(_LONGEST_LINE) if sys.stdin else b""
    if not (line and sys.stdin.isatty()):
        answer("\n")
    return line.decode("utf-8-sig", "replace").strip().lower() if line else "quit"


def _last_move(game: Game) -> str:
    """The last move in words."""
    notes = "".join(f" {note}." for note in notes_on(game))
    return f"{game.moves[-1].letter}: {last_turn(game)[-1]}{notes}\n"


def _board(game: Game) -> str:
    """The diagram, with each pit's letter before its number."""
    return f"\n{game._lettered_board()}\n{standing(game)}\n"
