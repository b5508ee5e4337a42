"""`Position`. Its base in the core has the board and the moves."""

import reprlib
from collections.abc import Iterable
from typing import SupportsIndex, final

from awale import _core
from awale._games.rules import Rules
from awale._games.values import Side, letter
from awale._games.words import player
from awale._pictures.scenes import Drawable, position_scene
from awale._pictures.svg import Scene
from awale._support.tables import Line


@final
class Position(_core._Position, Drawable):
    """An immutable position of any game. `Position(rules)` is the start.

    A row is one side's pits in sowing order, then its store. In a finished position, the stores are
    the final scores. A position has no history, so it never applies Oware's repetition rule; `Game`
    does.

    >>> Position(Kalah(3, 2)).play(1)
    Position(Kalah(pits=3, seeds=2), (2, 0, 3, 1), (2, 2, 2, 0), Side.SOUTH)
    """

    __module__ = "awale"
    __slots__ = ()

    @staticmethod
    def parse(text: str, rules: Rules) -> "Position":
        """The position of a FEN, of the diagram that `print` gives, or of a typed board.

        A typed board is the opponent's row and then mine, on two lines or joined by / or |. I am
        South, and it is my move, unless only North could move. Each store is in brackets: at the
        end of a row in sowing order, or at the start of the opponent's row in the reverse order.
        Or else both stores stand on a line between the rows.

        >>> Position.parse("[7] 4 6 2 / 3 5 0 [5]", Kalah(3)).north
        (2, 6, 4, 7)
        """
        return Position(rules, *Position._setup_in(text, rules))

    def spell(self, pits: Iterable[SupportsIndex | str]) -> str:
        """A line from here as letters, each in the case of the side that plays it.

        Raises `IllegalMoveError`.

        >>> Position(Kalah()).spell([2, 5, 1, 0])
        'C F b a'
        """
        if not isinstance(pits, Iterable):
            raise TypeError(f"pits must be a list of pits, not {reprlib.repr(pits)}")
        position, letters = self, []
        for pit in pits:
            side, position = position.turn, position.play(pit)
            letters.append(letter(side, _core._check_pit("pit", pit, _core._MAX_PITS)))
        return " ".join(letters)

    def _line(self, pits: Iterable[int]) -> Line:
        """The letters of a line. With very many relays, a search can end before the turn does."""
        position, pits, turn = self, list(pits), list[int]()
        while position.turn == self.turn and not position.is_over:
            if not pits:
                return Line(f"{self.spell(turn)} ...", "")
            turn.append(pits.pop(0))
            position = position.play(turn[-1])
        return Line(self.spell(turn), position.spell(pits))

    def _scene(self, near: Side) -> tuple[Scene, Side]:
        return position_scene(self, near, [player(side, {}) for side in Side]), self.turn

    def __reduce__(self) -> tuple[object, ...]:
        return Position, (self.rules, self.south, self.north, int(self.turn))
