"""A game that is kept in a file of games while it is played."""

import codecs

from awale import _core, _files
from awale._core import Game
from awale._paths import absolute
from awale._records import check_size, game_of

_ENCODINGS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    b"": "utf-8",
}


class Saver:
    """Rewrites the text of its own game, and leaves every other byte of the file as it is."""

    def __init__(self, path: str, game: Game) -> None:
        """Refuses a file that could not take the game, and changes none."""
        self._name, self._path, self._game = path, absolute("--save", path).resolve(), game
        # The game as the file has it. After Ctrl-C during a save, it may be either of two.
        self._saved = [Game(game.start)]
        # What had to be put between the file's last game and this one.
        self._separator = ""
        _files.check_writable(self._path)
        self._split(_files.read(self._path))

    def save(self) -> None:
        """Puts the game in the place of its last save, or else last. It needs a move."""
        if [saved.moves for saved in self._saved] != [self._game.moves]:
            earlier, self._saved = self._saved, [*self._saved, self._game.copy()]
            _files.update(self._path, lambda data: self._with_game(data, earlier))
            del self._saved[:-1]

    def _with_game(self, data: bytes, earlier: list[Game]) -> bytes:
        """The file's new bytes, in its own encoding and with its own line ends."""
        bom = next(bom for bom in _ENCODINGS if data.startswith(bom))
        texts, text = self._split(data), data[len(bom) :].decode(_ENCODINGS[bom])
        newline = "\r\n" if "\r\n" in text else "\n"
        if (around := self._around_own(texts, earlier, newline)) is None:
            self._separator = _separator(text, newline) if self._game.moves else ""
            around = text + self._separator, ""
        before, after = around
        if not (self._game.moves or after):
            before = before.removesuffix(self._separator)
        new = bom + (before + _record(self._game, newline) + after).encode(_ENCODINGS[bom])
        check_size(len(new))
        return new

    def _around_own(
        self, texts: list[str], earlier: list[Game], newline: str
    ) -> tuple[str, str] | None:
        """All before the game's last save and all after it, if the file still has that."""
        saves = [saved for saved in earlier if saved.moves]
        records = [_record(saved, newline) for saved in saves]
        for at in reversed(range(len(texts))):
            for record in records:
                before, found, after = texts[at].rpartition(record)
                if found and not after.strip():
                    return "".join(texts[:at]) + before, after + "".join(texts[at + 1 :])
        # A review may have added notes to it since.
        for at in reversed(range(len(texts)) if saves else []):
            other = game_of(texts[at])
            if any(_is_same_game(other, saved) for saved in saves):
                self._take_notes(other)
                return "".join(texts[:at]), newline * (at + 1 < len(texts)) + "".join(
                    texts[at + 1 :]
                )
        return None

    def _take_notes(self, other: Game) -> None:
        """Copies the notes on the moves that the game still has."""
        game = self._game
        while other.moves != game.moves[: len(other.moves)]:
            other.pop()
        for each in (game, self._saved[-1]):
            each.comments, each.marks = dict(other.comments), dict(other.marks)
            each.variations = dict(other.variations)

    def _split(self, data: bytes) -> list[str]:
        try:
            texts = _core._split_games(data)
            # To the reader, a JSON object is a game with one comment.
            if texts and not any("[Variant" in text or _has_play(game_of(text)) for text in texts):
                raise ValueError("it is no file of games")
        except ValueError as error:
            raise ValueError(f"cannot add a game to {self._name!r}: {error}") from None
        return texts


def _record(game: Game, newline: str) -> str:
    return game.ogn().replace("\n", newline) if game.moves else ""


def _has_play(game: Game) -> bool:
    return bool(game.moves or game.tags)


def _is_same_game(one: Game, other: Game) -> bool:
    return (one.tags, one.start, one.moves) == (other.tags, other.start, other.moves)


def _separator(text: str, newline: str) -> str:
    """What the text of a file needs at its end before another game can follow."""
    games, blank_line = len(_core._split_games(text.encode())), ""
    if games and not text.endswith(newline * 2):
        blank_line = newline * (1 if text.endswith(newline) else 2)
    # A last game with no moves might take the next one's tags for its own.
    trial = f'{text}{blank_line}[Variant "Oware"][Event "?"] A'
    is_parted = len(_core._split_games(trial.encode())) > games
    return blank_line if is_parted else f"{blank_line}*{newline * 2}"
