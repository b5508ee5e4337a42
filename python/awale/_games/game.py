"""`Game`. Its base in the core has the moves, the position and the repetition history."""

import reprlib
import sys
from collections.abc import Callable, Iterable
from datetime import date
from functools import partial
from typing import Any, Generic, NamedTuple, SupportsIndex, TypeVar, cast

from awale import _core
from awale._games import notes
from awale._games.position import Position
from awale._games.rules import Rules
from awale._games.trace import Trace
from awale._games.values import Move, Side
from awale._games.words import player, plural
from awale._pictures.scenes import Drawable, game_scene
from awale._pictures.svg import Scene
from awale._support.arguments import as_integer

_Key = TypeVar("_Key")
_Value = TypeVar("_Value")
_NOTES = ("comments", "marks", "variations")
# Beyond this many moves, a pickle leaves the earlier positions out of each variation.
_LONG_GAME = 256


class _Dict(Generic[_Key, _Value]):
    """One of a game's dicts. It is made when it is first used, so that a bare game is cheap."""

    def __init__(self, doc: str, make: Callable[["Game"], Any] = lambda _: {}) -> None:
        self.__doc__, self._make = doc, make

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, game: "Game | None", owner: type) -> dict[_Key, _Value]:
        if game is None:
            return self  # type: ignore[return-value]
        game._drop_stale_result()
        if self._name not in vars(game):
            vars(game).setdefault(self._name, self._make(game))
        return game._notes(self._name)

    def __set__(self, game: "Game", value: dict[_Key, _Value]) -> None:
        if not isinstance(value, dict):
            raise TypeError(f"{self._name} must be a dict, not {reprlib.repr(value)}")
        if self._name == "tags":
            notes.checked_tags(value)
        elif self._name == "variations":
            notes.share_history(game, value)
        game._drop_stale_result()
        vars(game)[self._name] = value


class Game(_core._Game, Drawable):
    """A game with its history, from rules or a `Position`.

    >>> game = Game(Kalah())
    >>> game.push(2)
    Move(side=<Side.SOUTH: 0>, pit=2, captured=0, replay=True)
    >>> game.legal_moves()
    [0, 1, 3, 4, 5]
    """

    __module__ = "awale"

    tags = _Dict[str, str]("""The record's tags, such as "Event" or "South". Edit them freely.""")
    comments = _Dict[int, str]("The comment after each move. Key 1 is `moves[0]`, and 0 is before.")
    marks = _Dict[int, str]("""The mark on each move, such as "!" or "??". Key 1 is `moves[0]`.""")
    variations = _Dict[int, list["Game"]](
        "The games played instead of each move. Key 1 is `moves[0]`.", partial(notes.Variations, ())
    )

    # The Result tag and the result after the moves, as a record gave them.
    _read_result: tuple[str | None, str | None] | None = None
    # The `%` lines above and below the game in its file.
    _escaped_lines = ("", "")

    @property
    def rules(self) -> Rules:
        """The rules being played."""
        return self.start.rules

    @property
    def turn(self) -> Side:
        """The side to move; after the end, the side that would have moved."""
        return self.position.turn

    @property
    def is_over(self) -> bool:
        """Whether it has an `outcome`."""
        return self.position.is_over

    @property
    def result(self) -> str:
        """The text "1-0" if South has won, "0-1" if North has, "1/2-1/2" for a draw, or else "*".

        A result that was read from a record decides, until a move is pushed or popped. Otherwise
        the outcome does, or else the Result tag, or else a store that holds a majority.
        """
        return self._result(self.tags.get("Result"), self._read_result)[0]

    def fen(self) -> str:
        """The FEN of the current position."""
        return self.position.fen()

    def pop(self) -> Move:
        """Take back the last move, drop its notes, and return it.

        Raises `IndexError` if there is none.
        """
        move, number = self._pop()
        for kind in _NOTES:
            self._notes(kind).pop(number, None)
        return move

    def add_variation(self, n: SupportsIndex, pits: Iterable[SupportsIndex | str | Move]) -> "Game":
        """Add the line `pits`, to be played instead of `moves[n - 1]`, and return it.

        >>> game = Game.from_ogn("1. F f 2. B")
        >>> game.add_variation(2, [0, 1]).marks[1] = "!"
        >>> game.ogn().splitlines()[-1]
        '1. F f (1... a! 2. B) 2. B'
        """
        line = self._variation(number := self._move_number(n))
        if not isinstance(pits, Iterable):
            raise TypeError(f"pits must be a list of pits, not {reprlib.repr(pits)}")
        for pit in pits:
            line.push(pit)
        self.variations.setdefault(number, []).append(line)
        return line

    def promote(self, n: SupportsIndex, index: SupportsIndex = 0) -> None:
        """Swap `variations[n][index]` with the moves from `moves[n - 1]` on. No note is lost.

        The variation's opening comment joins the one before move `n`. The tags Result and
        Termination belong to the old moves, so they become part of their last comment.

        >>> game = Game.from_ogn("1. F f (1... a! 2. B) 2. B {Old}")
        >>> game.promote(2)
        >>> game.ogn().splitlines()[-1]
        '1. F a! (1... f 2. B {Old}) 2. B'
        """
        number, index = self._move_number(n), as_integer("index", index)
        # A game that can be written has every note on a move, and each variation in its place.
        self.ogn()
        others = list(self.variations.get(number, []))
        if not -len(others) <= index < len(others) or not (new := others[index]).moves:
            raise ValueError(f"variations[{number}] has no line with a move at index {index}")
        trial = self._variation(number)
        for move in new.moves:
            if trial.is_over:
                raise ValueError(f"variations[{number}][{index}] plays on past a repetition")
            trial.push(move)

        del self.variations[number]
        old = others[index] = self._variation(number)
        old._extend(self, first=number)
        marker = (self._read_result or (None, None))[1]
        results = self.tags.pop("Result", None), marker, self.tags.pop("Termination", None)
        old._add_comment(len(old.moves), " ".join(dict.fromkeys(filter(None, results))))
        for _ in old.moves:
            self.pop()
        self._extend(new, first=1)
        self._add_comment(number - 1, new.comments.get(0, ""))
        self.variations.setdefault(number, [])[:0] = others

    def _move_number(self, n: SupportsIndex) -> int:
        number, count = as_integer("n", n), len(self.moves)
        if not 1 <= number <= count:
            raise ValueError(f"n is {number}, but moves count from 1, and the game has {count}")
        return number

    def _extend(self, line: "Game", first: int) -> None:
        """Plays the moves of another `line` from the number `first` on, with their notes."""
        shift = len(self.moves) + 1 - first
        for number, move in enumerate(line.moves[first - 1 :], first):
            own_number = number + shift
            self.push(move)
            if number in line.comments:
                self.comments[own_number] = line.comments[number]
            if number in line.marks:
                self.marks[own_number] = line.marks[number]
            if number in line.variations:
                self.variations.setdefault(own_number, []).extend(line.variations[number])

    def _add_comment(self, number: int, text: str) -> None:
        if text:
            self.comments[number] = " ".join(filter(None, [self.comments.get(number), text]))

    def copy(self) -> "Game":
        """An independent game with the same history, tags and notes."""
        # It does not recurse, since users may nest variations without limit.
        pending, copies = list[Game](), dict[int, Game]()

        def copy_of(line: Game) -> Game:
            if isinstance(line, Game) and id(line) not in copies:
                copies[id(line)] = line._copy_without_variations()
                pending.append(line)
            return copies.get(id(line), line)

        whole = copy_of(self)
        for game in pending:
            notes.add_variations(copies[id(game)], game._notes("variations"), copy_of)
        return whole

    __copy__ = copy

    def _copy_without_variations(self) -> "Game":
        self._drop_stale_result()
        copy = self._first_moves(sys.maxsize)
        for name, value in list(vars(self).items()):
            if name != "variations":
                vars(copy)[name] = dict(value) if name in ("tags", *_NOTES) else value
        return copy

    def _up_to(self, moves: int) -> "Game":
        """A copy with only its first `moves`, and no notes. Only a whole copy keeps the result."""
        copy = self._first_moves(moves)
        if moves >= len(self.moves):
            vars(copy)["tags"] = {name: tag for name, tag in self.tags.items() if name == "Result"}
            copy._read_result = self._read_result
        return copy

    def ogn(self, *, comments: bool = True, variations: bool = True) -> str:
        """The game's record in OGN, with its tags and notes.

        `comments=False` and `variations=False` leave those out, as Aualé needs.

        >>> Game.from_ogn("1. F! {Usual} f (1... a)").ogn(comments=False).splitlines()[-1]
        '1. F! f (1... a)'
        """
        comments = _core._check_flag("comments", comments)
        variations = _core._check_flag("variations", variations)
        checked = notes.checked_notes(self, "", comments=comments, variations=variations)
        return _core._write_record(
            (self, notes.checked_tags(self.tags), *checked, self._read_result)
        )

    @staticmethod
    def from_ogn(text: str | bytes, rules: Rules | None = None) -> "Game":
        """The game of an OGN record, given as `str` or `bytes`.

        `rules` apply if there is no Variant tag. With neither, the game is Oware.

        >>> Game.from_ogn("1. F f 2. B").fen()
        '5-0-6-6-5-1-6-5-5-5-4-0-0-0-N'
        """
        if not isinstance(text, str | bytes):
            raise TypeError(f"text must be str or bytes, not {reprlib.repr(text)}")
        try:
            data = text.encode() if isinstance(text, str) else text
        except UnicodeEncodeError as error:
            line = len(error.object[: error.end].encode(errors="replace").splitlines())
            raise ValueError(f"line {line}: the text is not valid Unicode") from None
        return from_record(_core._read_record(data, rules))

    def _with_escaped_lines(self, record: str) -> str:
        """`record`, between the `%` lines that this game had in its file."""
        return record.join(self._escaped_lines)

    def _notes(self, name: str) -> dict[Any, Any]:
        """One of its dicts, or an empty one if that has never been used."""
        return cast("dict[Any, Any]", vars(self).get(name, {}))

    def _drop_stale_result(self) -> None:
        """A push or a pop drops a result that was read, and its tag unless the user has changed it.

        `push` has no Python code, for speed. So this waits until the tags are next used.
        """
        read = vars(self).pop("_read_result", None) if self._was_edited() else None
        if read and self._notes("tags").get("Result") is read[0]:
            self._notes("tags").pop("Result", None)

    def _status(self) -> str:
        """The side to move or the result, in words."""
        return self._result(self.tags.get("Result"), self._read_result)[1]

    def _trace(self) -> Trace:
        return Trace(*self._plain_trace())

    def _scene(self, near: Side) -> tuple[Scene, Side]:
        # A copy, because another thread may be playing.
        game = self._copy_without_variations()
        return game_scene(game, near, [player(side, game.tags) for side in Side]), game.turn

    def __str__(self) -> str:
        return f"{self._diagram(lettered=False)}\n{self._status()}"

    def __repr__(self) -> str:
        return f"<Game of {self.rules} after {plural(len(self.moves), 'move')}: {self._status()}>"

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.start,), self._state(self._earlier())

    def _state(self, earlier: list[str] | None) -> tuple[object, ...]:
        """The shortest form that holds the game. `docs/reference/formats.md` gives the format."""
        variations = dict(self._notes("variations"))
        is_long = earlier is None or len(earlier) + len(self.moves) > _LONG_GAME
        for number, lines in variations.items():
            if is_long and isinstance(lines, list | tuple):
                variations[number] = [
                    _InItsGame(it) if isinstance(it, Game) else it for it in lines
                ]
        parts = [
            ([move.pit for move in self.moves], self.tags),
            (self._notes("comments"), self._notes("marks"), variations),
            (earlier or [], self._read_result),
            (self._escaped_lines,) if any(self._escaped_lines) else (),
        ]
        while len(parts) > 1 and not any(parts[-1]):
            parts.pop()
        return sum(parts, ())

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        defaults: tuple[Any, ...] = [], {}, {}, {}, {}, [], None, ("", "")
        pits, tags, comments, marks, variations, earlier, result, escaped = (
            state + defaults[len(state) :]
        )
        self._restart_after(earlier)
        for pit in pits:
            self.push(pit)
        self._drop_stale_result()
        self._restore(dict(tags), dict(comments), dict(marks), result, escaped)
        notes.add_variations(self, variations, lambda line: line)

    def _restore(self, tags: Any, comments: Any, marks: Any, result: Any, escaped: Any) -> None:
        if result and result[0] and result[0] == tags.get("Result"):
            tags["Result"] = result[0]  # `_drop_stale_result` knows this tag by its identity.
        vars(self).update(tags=tags, comments=comments, marks=marks)
        self._read_result, self._escaped_lines = result, escaped


class _InItsGame(NamedTuple):
    """A variation that pickles without the positions before it, which its game gives it again.

    That keeps a long game's pickle small. But another reference to the line opens as a copy.
    """

    line: Game

    def __reduce__(self) -> tuple[object, ...]:
        return type(self.line), (self.line.start,), self.line._state(None)


def todays_game(start: Position) -> Game:
    game = Game(start)
    game.tags["Date"] = f"{date.today():%Y.%m.%d}"
    return game


def from_record(record: tuple[Any, ...]) -> Game:
    """The game of a record that the core has read."""
    game: Game = record[0]
    tags, comments, marks, variations, result, escaped = record[1:]
    game._restore(tags, comments, marks, result, escaped)
    if variations:
        notes.add_variations(game, variations, from_record)
    return game
