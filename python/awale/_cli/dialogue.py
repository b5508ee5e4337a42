"""What `awale play` and `awale analyse` ask of a player, and show and save in return."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from awale._cli.streams import print_stderr, write_stdout
from awale._games import Game
from awale._games.words import last_moves, notes_on, spell, state_of_play
from awale._records.saver import Saver

QUIT, UNDO = ("quit", "q", "exit"), ("undo", "u")
_LONGEST_LINE = 4096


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


@contextmanager
def saving(name: str | None, game: Game) -> Iterator[Callable[[], None]]:
    """Gives a function that saves the game to the file `name`, if any, and saves it at the end."""
    saver = None if name is None else Saver(name, game, lambda text: print_stderr(f"awale: {text}"))
    if saver:
        saver.check()
    try:
        yield saver.save if saver else lambda: None
    except KeyboardInterrupt:
        write_stdout("\n")
        raise
    finally:
        if saver:
            # Ctrl-C may have come between a move and its saving.
            saver.save()
            write_stdout(f"Saved in {saver.name}\n" if game.moves else "")
