"""A table as text or as HTML. Its first row holds the headings."""

import textwrap
from collections.abc import Sequence
from html import escape
from typing import NamedTuple

WIDTH = 79
# The room for a line where no width is known, and the least that it gets anywhere.
_LINE_WIDTH, _MIN_LINE_WIDTH = 40, 20


class Line(NamedTuple):
    """Moves in letters: the mover's turn, and what follows. It may be the last cell of a row."""

    turn: str
    rest: str

    def text(self, width: int = WIDTH) -> str:
        """As in "F E, then b c ...". The turn stays whole, even beyond the `width`."""
        rest = self.rest_within(width - len(f"{self.turn}, then "))
        return f"{self.turn}, then {rest}" if rest else self.turn

    def rest_within(self, width: int = _LINE_WIDTH) -> str:
        """The start of what follows the turn."""
        return textwrap.shorten(self.rest, max(width, 3), placeholder=" ...")


Row = Sequence[str | Line]


def as_text(rows: Sequence[Row], width: int = WIDTH) -> str:
    """Only a `Line` is fitted to the `width`. A long turn wraps within its column."""
    starts = [[str(cell) for cell in row[:-1]] for row in rows]
    widths = [max(map(len, column)) + 2 for column in zip(*starts, strict=True)]
    room, lines = max(width - sum(widths), _MIN_LINE_WIDTH), []
    for start, (*_, last) in zip(starts, rows, strict=True):
        if isinstance(last, Line):
            last = f"\n{'':{sum(widths)}}".join(textwrap.wrap(last.text(room), room))
        lines.append(("".join(map(str.ljust, start, widths)) + last).rstrip())
    return "\n".join(lines)


def as_html(rows: Sequence[Row]) -> str:
    lines = []
    for index, row in enumerate(rows):
        tag = "td" if index else "th"
        cells = (f'<{tag} style="text-align: left">{_cell_html(cell)}</{tag}>' for cell in row)
        lines.append(f"<tr>{''.join(cells)}</tr>")
    return f"<table>{''.join(lines)}</table>"


def _cell_html(cell: str | Line) -> str:
    return f"<b>{cell.turn}</b> {cell.rest_within()}" if isinstance(cell, Line) else escape(cell)
