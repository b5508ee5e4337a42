"""A game's tags and notes: dicts that users edit freely, and that are checked when written."""

from __future__ import annotations

import reprlib
from collections.abc import Callable, MutableMapping, MutableSequence
from typing import TYPE_CHECKING, Any, SupportsIndex, TypeVar

from awale import _core
from awale._support.arguments import as_integer

if TYPE_CHECKING:
    from awale._games.game import Game

_Note = TypeVar("_Note")


class Variations(dict[int, list["Game"]]):
    """A dict in which each line that is added learns the positions of the `game` before it."""

    def __init__(self, items: Any = (), game: Game | None = None) -> None:
        super().__init__(items)
        self._game = game

    def __setitem__(self, number: int, lines: list[Game]) -> None:
        super().__setitem__(number, lines)
        share_history(self._game, {number: lines})

    # `dict.update` would bypass `__setitem__`.
    update = MutableMapping.update

    def __ior__(self, other: Any) -> Any:  # type: ignore[misc]
        self.update(other)
        return self

    def setdefault(self, number: int, default: Any = None) -> list[Game]:
        if number not in self:
            self[number] = _Lines((), self._game, number) if default == [] else default
        return self[number]

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


class _Lines(list["Game"]):
    """The variations on one move. Each that is added learns the positions before that move."""

    def __init__(self, items: Any = (), game: Game | None = None, number: int = 0) -> None:
        super().__init__(items)
        self._game, self._number = game, number

    # A list's own methods would bypass `insert`.
    append = MutableSequence.append
    extend = MutableSequence.extend
    __iadd__ = MutableSequence.__iadd__

    def insert(self, index: SupportsIndex, line: Game) -> None:
        self[index:index] = [line]

    def __setitem__(self, index: Any, value: Any) -> None:
        value = list(value) if isinstance(index, slice) else value
        super().__setitem__(index, value)
        share_history(self._game, {self._number: value if isinstance(index, slice) else [value]})

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


def add_variations(game: Game, variations: dict[Any, Any], convert: Callable[[Any], Game]) -> None:
    """Adds a converted line for each of these. A value that is no list is not an error yet."""
    for number, lines in list(variations.items()):
        if isinstance(lines, list | tuple):
            game.variations.setdefault(number, []).extend(map(convert, lines))
        else:
            game.variations[number] = lines


def share_history(game: Game | None, variations: dict[Any, Any]) -> None:
    """Lets these `variations` of a game, and theirs, know the positions before them."""
    # Users may nest variations without limit, and a game may hold itself.
    pending, seen = [(game, variations)] if game else [], {id(game)}
    for parent, variations in pending:
        for number, lines in list(variations.items()):
            for line in lines if isinstance(lines, list | tuple) else ():
                is_new = isinstance(line, _core._Game) and id(line) not in seen
                if is_new and parent._share_history(number, line):
                    seen.add(id(line))
                    pending.append((line, line._notes("variations")))


def checked_tags(tags: dict[Any, Any]) -> list[tuple[str, str]]:
    """The tags as pairs, if they are all text."""
    return [
        (_core._check_text("a tag's name", name), _core._check_text(f'tags["{name}"]', value))
        for name, value in list(tags.items())
    ]


def checked_notes(game: Game, path: str, *, comments: bool, variations: bool) -> tuple[Any, ...]:
    """The three kinds of notes for the core to write. `path` leads to `game` from the main line."""
    if path.count("variations") > _core._MAX_NESTING:
        limit = _core._MAX_NESTING
        raise ValueError(f"variations nest up to {limit} deep, and none may hold itself")

    def records(name: str, lines: object) -> list[tuple[Any, ...]]:
        if not isinstance(lines, list | tuple):
            raise TypeError(f"{name} must be a list of Games, not {reprlib.repr(lines)}")
        return [record(f"{name}[{index}]", line) for index, line in enumerate(lines)]

    def record(name: str, line: Any) -> tuple[Any, ...]:
        if not isinstance(line, _core._Game):
            raise TypeError(f"{name} must be a Game, not {reprlib.repr(line)}")
        notes = checked_notes(line, f"{name}.", comments=comments, variations=variations)  # type: ignore[arg-type]
        return line, [], *notes, None

    def by_move(kind: str, check: Callable[[str, Any], _Note]) -> dict[int, _Note]:
        notes = list(game._notes(kind).items())
        return {_number(path + kind, at): check(f"{path}{kind}[{at}]", note) for at, note in notes}

    return (
        by_move("comments", _core._check_text) if comments else {},
        by_move("marks", _mark),
        by_move("variations", records) if variations else {},
    )


def _number(name: str, key: SupportsIndex) -> int:
    if not 0 <= (number := as_integer(f"a key of {name}", key)) < 2**32:
        raise ValueError(f"{name}[{number}] is not on a move: moves count from 1")
    return number


def _mark(name: str, mark: str) -> str:
    if _core._check_text(name, mark) not in _core._MARKS:
        raise ValueError(f"{name} must be one of {' '.join(_core._MARKS)}, not {mark!r:.40}")
    return mark
