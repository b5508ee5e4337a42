"""A game that is kept in a file of games while it is played."""

import os

from awale._core import Game
from awale._records import read_games, write_games


class Saver:
    """Others may change the file meanwhile, so it is read again for each saving."""

    def __init__(self, path: str, game: Game) -> None:
        """Refuses a file that could not take the game, and changes none."""
        self._path, self._game = path, game
        # What the file may hold of the game: two texts, after Ctrl-C during a saving.
        self._saved = {""}
        if os.path.exists(path):
            self._read()
            open(path, "r+b").close()
        else:
            write_games(path, [])
            os.remove(os.path.realpath(path))

    def save(self) -> None:
        """Puts the game in the place of its last saving, or else last. It needs a move."""
        text = self._game.ogn() if self._game.moves else ""
        if self._saved == {text}:
            return
        games = self._read() if os.path.exists(self._path) else []
        own = (at for at in reversed(range(len(games))) if games[at].ogn() in self._saved)
        at = next(own, len(games))
        games[at : at + 1] = [self._game] if text else []
        self._saved.add(text)
        write_games(self._path, games)
        self._saved = {text}

    def _read(self) -> list[Game]:
        try:
            games = list(read_games(self._path))
        except ValueError as error:
            raise ValueError(f"cannot add a game to {self._path!r}: {error}") from None
        if os.path.getsize(self._path) and not any(game.moves or game.tags for game in games):
            raise ValueError(f"cannot add a game to {self._path!r}: it is no file of games")
        return games
