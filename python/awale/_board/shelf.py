"""The list of a board's games, and the file that keeps them."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from awale._board.session import Session
from awale._games import Game, Position, Rules, Side
from awale._games.words import short_name
from awale._records.saver import Saver


@dataclass
class Entry:
    """A game in the list."""

    session: Session
    is_record: bool = False  # It was opened or pasted, and not begun on this board.
    has_file: bool = False  # It came from a file, which need not be the shelf's.
    number_in_file: int | None = None  # Its place in the shelf's file.
    was_shown: bool = False
    kept: str = ""  # Its record as a file last had it.
    saver: Saver | None = None


class Shelf:
    """The games, of which one is shown. Each game that changes is saved in `file`, if there is one.

    `untagged` are the rules of a record with no Variant tag. `warn` gets the reason why a game is
    saved in another file.
    """

    def __init__(
        self, file: str | None, untagged: Rules | None, warn: Callable[[str], None]
    ) -> None:
        # A notebook may change its folder while the board is open.
        self._file = file and str(Path(file).absolute())
        self.untagged, self._warn = untagged, warn
        self._entries, self._titles, self.index = list[Entry](), list[str](), 0

    @property
    def current(self) -> Entry:
        return self._entries[self.index]

    def add(self, entries: list[Entry]) -> None:
        """Shows the first of these games. They replace a last one that nobody has begun."""
        if self._entries and _is_blank(self._entries[-1]):
            del self._entries[-1], self._titles[-1]
        first = len(self._entries)
        self._entries += entries
        self._titles += (_title(at, each.session.game) for at, each in enumerate(entries, first))
        for index, entry in enumerate(entries, first):
            if entry.is_record and not entry.has_file:
                self.pick(index)
                self.save()
        self.pick(first)

    def pick(self, index: int) -> None:
        self.index, entry = index, self._entries[index]
        game = entry.session.game
        if not entry.was_shown:
            entry.session.catch_up()
            if entry.is_record:
                entry.session.resume()
            entry.kept, entry.was_shown = game.ogn() if entry.has_file else "", True
        if self._file is not None and entry.saver is None:
            entry.saver = Saver(self._file, game, self._warn, self.untagged, entry.number_in_file)

    def titles(self) -> list[str]:
        self._titles[self.index] = _title(self.index, self.current.session.game)
        return self._titles.copy()

    def save(self) -> None:
        """Saves the game that is shown, if it has changed."""
        entry = self.current
        if entry.saver and entry.session.game.ogn() != entry.kept:
            entry.saver.save()
            entry.kept = entry.session.game.ogn()

    def where(self) -> str:
        """Says where the game that is shown is saved."""
        if (saver := self.current.saver) is None:
            return ""
        why = "" if saver.name == self._file else ", as its own file could not be written"
        return f"Changes are saved in {Path(saver.name).name}{why}"

    def unsaved(self) -> list[Game]:
        """The games with notes or variations that have changed since a file last had them."""
        games = ((entry.session.game, entry.kept) for entry in self._entries if entry.was_shown)
        return [game for game, kept in games if _has_notes(game) and game.ogn() != kept]


def _has_notes(game: Game) -> bool:
    return bool(game.comments or game.marks or game.variations)


def _is_blank(entry: Entry) -> bool:
    game = entry.session.game
    is_set_up = game.start != Position(game.rules)
    return not (entry.is_record or is_set_up or game.moves or game.comments)


def _title(index: int, game: Game) -> str:
    """As in "2. Ama v Kofi · Oware · 1-0 · 2026.03.01"."""
    names = (short_name(str(game.tags.get(side.name.title(), side.name.title()))) for side in Side)
    result, date = game.result.strip("*"), short_name(str(game.tags.get("Date", "")))
    parts = [" v ".join(names), game.rules._named_game()[0], result, date]
    return f"{index + 1}. {' · '.join(filter(None, parts))}"
