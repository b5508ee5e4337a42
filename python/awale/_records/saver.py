"""A game that is kept in a file of games while it is played or annotated."""

import codecs
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import product

from awale import _core
from awale._games import Game, Rules
from awale._records import all_games, check_size, files, game_of
from awale._records.rescue import rescue
from awale._support.arguments import user_path

_ENCODINGS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    b"": "utf-8",
}
# It stands for the start of any record that is written.
_ANY_GAME = '[Variant "Oware"][Event "?"] A'


class Saver:
    """Rewrites the text of its own game, and leaves every other byte of the file as it is."""

    def __init__(
        self,
        name: str,
        game: Game,
        warn: Callable[[str], None],
        untagged: Rules | None = None,
        index: int | None = None,
    ) -> None:
        """`index` is the game's place if it was read from the file, with the rules `untagged`."""
        self.name, self._path, self._game = name, user_path("--save", name).target(), game
        self._warn, self._untagged, self._index = warn, untagged, index
        # The game as the file has it. After Ctrl-C during a save, it may be either of two.
        self._saved = [Game(game.start) if index is None else game.copy()]
        # What had to be put between the file's last game and this one.
        self._separator = ""

    def check(self) -> None:
        """Refuses a file that could not take the game, and changes none."""
        files.check_writable(self._path)
        self._split(files.read(self._path))

    def save(self) -> None:
        """Puts the game in the place of its last save, or else last.

        If the file can no longer take it, the game goes to a new file, and `name` changes.
        """
        if list(map(self._record, self._saved)) == [self._record(self._game)]:
            return
        earlier = list(filter(self._record, self._saved))
        self._saved.append(self._game.copy())
        try:
            files.update(self._path, lambda data: self._with_game(data, earlier))
        except (ValueError, OSError) as error:
            self.name = rescue(self._record(self._game), self._path.file, "game")
            self._path = user_path("--save", self.name)
            self._warn(f"{error}. From now on the game is saved in {self.name!r}")
        self._saved = [self._game.copy()]

    def _record(self, game: Game, newline: str = "\n") -> str:
        """A game that the file did not have needs a move or a comment to be worth saving."""
        is_kept = game.moves or game.comments or self._index is not None
        return game.ogn().replace("\n", newline) if is_kept else ""

    def _with_game(self, data: bytes, earlier: list[Game]) -> bytes:
        """The file's new bytes, in its own encoding and with its own line ends."""
        bom = next(bom for bom in _ENCODINGS if data.startswith(bom))
        texts, text = self._split(data), data[len(bom) :].decode(_ENCODINGS[bom])
        newline = "\r\n" if "\r\n" in text else "\n"
        places: Sequence[int] = range(len(texts))[::-1] if earlier else []
        at = -1 if self._index is None else self._index
        if at in places and self._read(texts[at]).ogn() == earlier[0].ogn():
            # Nobody has moved it, so it cannot be confused with an equal game.
            places = [at]
        ways = (self._replace, self._replace_edited)
        if any(replace(texts, places, earlier, newline) for replace in ways):
            text = "".join(texts)
        elif record := self._record(self._game, newline):
            self._separator = self._separator_after(text, _ANY_GAME, newline)
            text += self._separator + record
        new = bom + text.encode(_ENCODINGS[bom])
        check_size(len(new))
        return new

    def _replace(
        self, texts: list[str], places: Sequence[int], earlier: list[Game], newline: str
    ) -> bool:
        """Replaces an `earlier` save of the game, if one of the `texts` has it word for word."""
        records = [(self._record(saved, newline), saved.moves) for saved in earlier]
        for at, (record, moves) in product(places, records):
            if record in texts[at] and self._read(texts[at]).moves == moves:
                before, _, after = texts[at].rpartition(record)
                new = self._record(self._game, newline)
                texts[at] = before + new + after
                if new and texts[at + 1 :]:
                    texts[at] += self._separator_after(texts[at], texts[at + 1], newline)
                if not (new or after or texts[at + 1 :]):
                    texts[:] = ["".join(texts).removesuffix(self._separator)]
                return True
        return False

    def _replace_edited(
        self, texts: list[str], places: Sequence[int], earlier: list[Game], newline: str
    ) -> bool:
        """The same for a save in another layout, or with more names or notes than it had."""
        for at in places:
            edited = self._read(texts[at])
            if any(self._catch_up(saved, edited) for saved in earlier):
                record = edited._with_escaped_lines(self._record(self._game))
                texts[at] = record.replace("\n", newline)
                if texts[at + 1 :]:
                    texts[at] += self._separator_after(texts[at], texts[at + 1], newline)
                return True
        return False

    def _catch_up(self, saved: Game, edited: Game) -> bool:
        """Whether `edited` may be replaced as the game's save. If so, the game takes its notes.

        If both have new notes, the file gets both versions, so that neither is lost.
        """
        game = self._game
        if (edited.start, edited.moves) != (saved.start, saved.moves):
            return False
        if _notes(edited) == _notes(saved):
            return True
        if not edited.tags.items() >= saved.tags.items() or _notes(game) != _notes(saved):
            return False
        game.tags = dict(edited.tags)
        while edited.moves != game.moves[: len(edited.moves)]:
            edited.pop()
        game.comments, game.marks = edited.comments, edited.marks
        game.variations = edited.variations
        return True

    def _read(self, text: str) -> Game:
        return game_of(text, self._untagged)

    def _split(self, data: bytes) -> list[str]:
        try:
            texts = _core._split_games(data, self._untagged)
            if texts and not any(_is_game(self._read(text), text.encode()) for text in texts):
                raise ValueError("it is not a file of games")
        except ValueError as error:
            raise ValueError(f"cannot add a game to {self.name!r}: {error}") from None
        return texts

    def _separator_after(self, text: str, following: str, newline: str) -> str:
        """What the text of some games needs at its end before another game can follow."""
        if not _core._split_games(text.encode(), self._untagged):
            return ""
        blank_line = "" if text.endswith(newline * 2) else newline * (2 - text.endswith(newline))
        # A game might take the next one's tags or moves, or lose its last comments to it. A "*"
        # closes it.
        for separator in (blank_line, f"{blank_line}*{newline * 2}"):
            with suppress(ValueError):
                joined = f"{text}{separator}{following}".encode()
                if _core._split_games(joined, self._untagged)[-1] == following:
                    return separator
        raise ValueError(f"in {self.name!r}, the game would run into the next one")


def games_in(what: str, data: bytes, untagged: Rules | None) -> list[Game]:
    """The games in bytes that a `Saver` could add to. An error calls them `what`."""
    try:
        games = all_games(data, untagged)
        if games and not any(_is_game(game, data) for game in games):
            raise ValueError("it is not a file of games")
    except ValueError as error:
        raise ValueError(f"cannot open {what}: {error}") from None
    return games


def _is_game(game: Game, text: bytes) -> bool:
    """To the reader, a JSON object is a game with one comment."""
    return bool(game.moves or game.tags or b"[Variant" in text)


def _notes(game: Game) -> object:
    lines = {at: [line.ogn() for line in lines] for at, lines in game.variations.items()}
    return game.tags, game.comments, game.marks, lines
