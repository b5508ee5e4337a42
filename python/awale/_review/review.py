"""`Review`, and its display as text and as HTML."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import final, overload

from awale._games import Game, Position, Side
from awale._games.words import about, move_number, player, plural, signed
from awale._pictures.graph import Point, graph
from awale._pictures.notebook import as_image
from awale._review.annotate import annotate
from awale._review.verdict import Totals, Verdict, totals, value_before
from awale._support import tables

_HEADINGS = ("Move", "Player", "Loses", "South's margin", "Better")
TOTALS_HEADINGS = ("Inaccuracies", "Mistakes", "Blunders", "Seeds lost")


@final
class Review(Sequence[Verdict]):
    """A `Verdict` for each move of a game, from `Engine.review`.

    It prints as a table of the marked moves, and each player's totals. In a notebook it also draws
    South's margin.
    """

    __module__ = "awale"
    __slots__ = ("_game", "_lines", "_verdicts")

    def __init__(self, game: Game, verdicts: list[Verdict], lines: list[list[int]]) -> None:
        self._game, self._verdicts, self._lines = game, verdicts, lines

    @property
    def totals(self) -> dict[Side, Totals]:
        """Each side's `inaccuracies`, `mistakes`, `blunders` and `seeds_lost`."""
        return {side: totals([each for each in self if each.move.side == side]) for side in Side}

    def annotated(self) -> Game:
        """A copy of the game, with a mark, a comment and the better line for each marked move.

        The game's own notes stay, and those of an earlier review are replaced.
        """
        return self._annotated(self._game)

    def _annotated(self, game: Game) -> Game:
        """The same for a game with the moves of this one, and perhaps newer notes."""
        game = game.copy()
        annotate(game, self._verdicts, self._lines)
        return game

    def _line(self, number: int) -> list[int]:
        """The engine's line in place of the move of this number."""
        return self._lines[number - 1]

    @overload
    def __getitem__(self, index: int) -> Verdict: ...
    @overload
    def __getitem__(self, index: slice) -> list[Verdict]: ...
    def __getitem__(self, index: int | slice) -> Verdict | list[Verdict]:
        return self._verdicts[index]

    def __len__(self) -> int:
        return len(self._verdicts)

    def __reduce__(self) -> tuple[object, ...]:
        return Review, (self._game, self._verdicts, self._lines)

    def __repr__(self) -> str:
        return self._text(tables.WIDTH)

    def _text(self, width: int) -> str:
        return f"{self._summary()}\n" + "\n\n".join(
            tables.as_text(rows, width) for rows in self._tables()
        )

    def _repr_html_(self) -> str:
        picture = as_image(self._graph(640, 220, "#fff")) if self else ""
        page = f"{picture}<p>{self._summary()}</p>{''.join(map(tables.as_html, self._tables()))}"
        # A notebook would typeset a name that holds dollar signs.
        return f'<div class="tex2jax_ignore mathjax_ignore">{page}</div>'

    def _graph(self, width: int, height: int, background: str = "none") -> str:
        points = [
            Point(each.value, label, each.mark, each.exact)
            for each, label in zip(self, self._labels(), strict=True)
        ]
        for first in self[:1]:
            points.insert(0, Point(value_before(first), "Start", "", first.exact))
        names = [player(side, self._game.tags) for side in Side]
        return graph(points, names, (width, height), background)

    def _summary(self) -> str:
        exact = sum(each.exact for each in self)
        proven = "all" if exact == len(self) else f"{100 * exact // len(self)}%"
        moves = max((number for number, _ in self._game._numbered(1)), default=0)
        return f"{self._marks()} in {plural(moves, 'move')} ({proven} exact)"

    def _marks(self) -> str:
        """As in "2 inaccuracies, 1 blunder"."""
        counts = zip(totals(self._verdicts), ("inaccuracy", "mistake", "blunder"), strict=False)
        return ", ".join(plural(count, noun) for count, noun in counts if count) or "0 mistakes"

    def _labels(self) -> list[str]:
        """Each move with its number in the record, the turn's earlier sowings, and its mark."""
        labels, turn = [], list[str]()
        for (number, _), each in zip(self._game._numbered(1), self, strict=True):
            turn.append(each.move.letter)
            letters = " ".join(turn if len(turn) <= 4 else [turn[0], "...", *turn[-2:]])
            labels.append(f"{move_number(number, each.move.side)} {letters}{each.mark}")
            turn = turn if each.move.replay else []
        return labels

    def _tables(self) -> Iterator[list[tables.Row]]:
        """The marked moves if there are any, and then the totals."""
        names = [player(side, self._game.tags) for side in Side]
        played = (each.move.pit for each in self)
        positions = accumulate(played, Position.play, initial=self._game.start)
        moves = zip(self, self._labels(), positions, self._lines, strict=False)
        rows: list[tables.Row] = [
            (
                label,
                names[each.move.side],
                str(each.loss),
                about(f"{signed(value_before(each))} to {signed(each.value)}", exact=each.exact),
                position._line(line),
            )
            for each, label, position, line in moves
            if each.mark
        ]
        if rows:
            yield [_HEADINGS, *rows]
        rows = [(names[side], *map(str, counts)) for side, counts in self.totals.items()]
        yield [("Player", *TOTALS_HEADINGS), *rows]
