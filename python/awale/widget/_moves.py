"""The move list: a record's numbers, moves and notes, and the cursor that each move leads to."""

from collections.abc import Iterator, Mapping
from typing import Literal, TypedDict

from awale._games import Game
from awale._games.words import move_number
from awale.widget._study import Cursor


class Word(TypedDict, total=False):
    """One item of the list. A variation holds its own `words`."""

    kind: Literal["number", "move", "comment", "variation"]
    text: str
    mark: str
    index: int
    words: list["Word"]


class MoveList:
    """The `words` of a game, and for each index the cursor and the move number that it stands for.

    A main-line move's index is its ply. `marks` apply to main-line moves that have no mark of their
    own.
    """

    def __init__(self, game: Game, marks: Mapping[int, str]) -> None:
        self.cursors = [Cursor((), ply) for ply in range(len(game.moves) + 1)]
        self.numbers = [0, *(number for number, _ in game._numbered(1))]
        self.words = list(self._line(game, Cursor((), 0), 1, {**marks, **game.marks}))

    def _line(
        self, line: Game, start: Cursor, first: int, marks: Mapping[int, str]
    ) -> Iterator[Word]:
        if line.comments.get(0):
            yield Word(kind="comment", text=line.comments[0])
        last = None
        numbered = zip(line.moves, line._numbered(first), strict=True)
        for ply, (move, (number, text)) in enumerate(numbered, 1):
            if number != last:
                yield Word(kind="number", text=move_number(number, move.side))
            last, index = number, len(self.cursors) if start.path else ply
            if start.path:
                self.cursors.append(Cursor(start.path, ply))
                self.numbers.append(number)
            yield Word(kind="move", text=text, mark=marks.get(ply, ""), index=index)
            if line.comments.get(ply):
                yield Word(kind="comment", text=line.comments[ply])
            for at, other in enumerate(line.variations.get(ply, [])):
                inside = Cursor(start.path, ply - 1).into_variation(at)
                words = list(self._line(other, inside, number, other.marks))
                yield Word(kind="variation", words=words)
                last = None
