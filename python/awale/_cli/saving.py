"""A game that is kept in a file of games while it is played."""

import codecs
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import product
from pathlib import Path

from awale import _core
from awale._cli.rescue import rescue
from awale._cli.streams import print_stderr, write_stdout
from awale._games import Game
from awale._records import check_size, files, game_of
from awale._support.arguments import absolute

_ENCODINGS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    b"": "utf-8",
}


@contextmanager
def saving(name: str | None, game: Game) -> Iterator[Callable[[], None]]:
    """Gives a function that saves the game to the file `name`, if any, and saves it at the end."""
    saver = None if name is None else Saver(name, game)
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


class Saver:
    """Rewrites the text of its own game, and leaves every other byte of the file as it is."""

    def __init__(self, name: str, game: Game) -> None:
        """Refuses a file that could not take the game, and changes none."""
        self.name, self._path, self._game = name, absolute("--save", name).resolve(), game
        # The game as the file has it. After Ctrl-C during a save, it may be either of two.
        self._saved = [Game(game.start)]
        # What had to be put between the file's last game and this one.
        self._separator = ""
        files.check_writable(self._path)
        self._split(files.read(self._path))

    def save(self) -> None:
        """Puts the game in the place of its last save, or else last. It needs a move.

        If the file can no longer take it, the game goes to a new file, and `name` changes.
        """
        if [saved.moves for saved in self._saved] == [self._game.moves]:
            return
        earlier = [saved for saved in self._saved if saved.moves]
        self._saved.append(self._game.copy())
        try:
            files.update(self._path, lambda data: self._with_game(data, earlier))
        except (ValueError, OSError) as error:
            self.name = rescue(_record(self._game, "\n"), self._path, "game")
            self._path = Path(self.name)
            print_stderr(f"awale: {error}. From now on the game is saved in {self.name!r}")
        self._saved = [self._game.copy()]

    def _with_game(self, data: bytes, earlier: list[Game]) -> bytes:
        """The file's new bytes, in its own encoding and with its own line ends."""
        bom = next(bom for bom in _ENCODINGS if data.startswith(bom))
        texts, text = self._split(data), data[len(bom) :].decode(_ENCODINGS[bom])
        newline = "\r\n" if "\r\n" in text else "\n"
        if self._replace(texts, earlier, newline) or self._replace_edited(texts, earlier, newline):
            text = "".join(texts)
        elif self._game.moves:
            self._separator = _separator(text, newline)
            text += self._separator + _record(self._game, newline)
        new = bom + text.encode(_ENCODINGS[bom])
        check_size(len(new))
        return new

    def _replace(self, texts: list[str], earlier: list[Game], newline: str) -> bool:
        """Replaces an `earlier` save of the game, if one of the `texts` has it word for word."""
        records = [(_record(saved, newline), saved.moves) for saved in earlier]
        for at, (record, moves) in product(reversed(range(len(texts))), records):
            if record in texts[at] and game_of(texts[at]).moves == moves:
                before, _, after = texts[at].rpartition(record)
                texts[at] = before + _record(self._game, newline) + after
                if after.strip() and texts[at + 1 :] and self._game.moves:
                    # Once this game has a result, the next one could take the comments below it.
                    texts[at] += _separator(texts[at], newline)
                if not (self._game.moves or after or texts[at + 1 :]):
                    texts[:] = ["".join(texts).removesuffix(self._separator)]
                return True
        return False

    def _replace_edited(self, texts: list[str], earlier: list[Game], newline: str) -> bool:
        """The same for a save that has since been given names or notes. The game keeps those."""
        game = self._game
        for at in reversed(range(len(texts)) if earlier else []):
            edited = game_of(texts[at])
            if any(_is_edit_of(edited, saved) for saved in earlier):
                game.tags = dict(edited.tags)
                while edited.moves != game.moves[: len(edited.moves)]:
                    edited.pop()
                game.comments, game.marks = edited.comments, edited.marks
                game.variations = edited.variations
                record = edited._with_escaped_lines(_record(game, "\n")).replace("\n", newline)
                texts[at] = record + newline * (at + 1 < len(texts))
                return True
        return False

    def _split(self, data: bytes) -> list[str]:
        try:
            texts = _core._split_games(data)
            # To the reader, a JSON object is a game with one comment.
            if texts and not any("[Variant" in text or _has_play(game_of(text)) for text in texts):
                raise ValueError("it is not a file of games")
        except ValueError as error:
            raise ValueError(f"cannot add a game to {self.name!r}: {error}") from None
        return texts


def _record(game: Game, newline: str) -> str:
    return game.ogn().replace("\n", newline) if game.moves else ""


def _has_play(game: Game) -> bool:
    return bool(game.moves or game.tags)


def _is_edit_of(edited: Game, saved: Game) -> bool:
    has_its_tags = edited.tags.items() >= saved.tags.items()
    return has_its_tags and (edited.start, edited.moves) == (saved.start, saved.moves)


def _separator(text: str, newline: str) -> str:
    """What the text of a file needs at its end before another game can follow."""
    if not _core._split_games(text.encode()):
        return ""
    blank_line = "" if text.endswith(newline * 2) else newline * (2 - text.endswith(newline))
    # A last game with no moves might take the next one's tags, and any game might lose its last
    # comments to the next one. A "*" closes it.
    trial = '[Variant "Oware"][Event "?"] A'
    is_parted = _core._split_games(f"{text}{blank_line}{trial}".encode())[-1] == trial
    return blank_line if is_parted else f"{blank_line}*{newline * 2}"
