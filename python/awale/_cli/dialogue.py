"""What `awale play` and `awale analyse` ask of a player, and show in return."""

import sys
from datetime import date

from awale._cli.streams import write_stdout
from awale._games import Game, Position
from awale._games.words import last_moves, notes_on, spell, state_of_play

QUIT, UNDO = ("quit", "q", "exit"), ("undo", "u")
_LONGEST_LINE = 4096


def todays_game(start: Position) -> Game:
    game = Game(start)
    game.tags["Date"] = f"{date.today():%Y.%m.%d}"
    return game


def ask(prompt: str) -> str:
    """The next line. The end of the input gives "quit"."""
    write_stdout(prompt)
    line = sys.stdin.buffer.readline(_LONGEST_LINE) if sys.stdin else b""
    if not (line and sys.stdin.isatty()):
        write_stdout("\n")
    return line.decode("utf-8-sig", "replace").strip() if line else "quit"


def diagram(game: Game) -> str:
    """The board with letters for the pits, and the side to move or the result."""
    return f"{game._diagram(lettered=True)}\n{state_of_play(game)}\n"


def choices(game: Game) -> str:
    """A line that lists the legal moves, if there are any."""
    side, pits = game.turn, game.legal_moves()
    return f"{side.name.title()} can play {spell(side, pits).replace(' ', ', ')}.\n" if pits else ""


def report(game: Game, count: int) -> str:
    """A game's last `count` moves, and what the board does not show about the last one."""
    notes = "".join(f" {note}." for note in notes_on(game))
    return f"{last_moves(game, count)}{notes}\n"
