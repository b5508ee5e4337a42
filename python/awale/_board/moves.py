"""The move list: a record's numbers, moves and notes, and the cursor that each move leads to."""

from collections.abc import Iterator, Mapping
from typing import TypedDict

from awale._board.study import Cursor
from awale._games import Game


class Word(TypedDict, total=False):
    """One item of the list: a move with the next four fields, a comment or a variation."""

    move: str
    mark: str
    number: int
    side: int
    index: int
    comment: str
    variation: list["Word"]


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
            yield Word(comment=line.comments[0])
        numbered = zip(line.moves, line._numbered(first), strict=True)
        for ply, (move, (number, text)) in enumerate(numbered, 1):
            index = len(self.cursors) if start.path else ply
            if start.path:
                self.cursors.append(Cursor(start.path, ply))
                self.numbers.append(number)
            yield Word(
                move=text, mark=marks.get(ply, ""), number=number, side=int(move.side), index=index
            )
            if line.comments.get(ply):
                yield Word(comment=line.comments[ply])
            for at, other in enumerate(line.variations.get(ply, [])):
                inside = Cursor(start.path, ply - 1).into_variation(at)
                yield Word(variation=list(self._line(other, inside, number, other.marks)))
