"""The graph of South's value through a game.

Inline, the graph takes the page's text colour for its lines and text, so it suits any theme. As an
image it cannot inherit that colour, and is black on a background of its own.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from awale._games.words import signed
from awale._pictures.shapes import box, line, quote, root, text

# The margins round the plot. The left one holds the scale.
_LEFT, _RIGHT, _TOP = 34, 12, 20
_INK, _AREA = "currentColor", "#b98a5c"
_MARKS = {"?!": "#3b8ed0", "?": "#d98a00", "??": "#e5484d"}


class Point(NamedTuple):
    """South's value at the start, or after a move."""

    value: int
    label: str
    mark: str
    exact: bool


def graph(
    points: Sequence[Point], names: Sequence[str], size: tuple[int, int], background: str
) -> str:
    """The SVG, or nothing if there is no move. `names` are South's and North's."""
    if len(points) < 2:
        return ""
    top = -(-max(4, *(abs(point.value) for point in points)) // 4) * 4
    width, height = size
    middle, reach = height / 2, height / 2 - _TOP
    step = (width - _RIGHT - _LEFT) / (len(points) - 1)
    coordinates = [
        (round(_LEFT + step * index, 1), round(middle - reach * point.value / top, 1))
        for index, point in enumerate(points)
    ]
    outline = "".join(f"L{x:g} {y:g}" for x, y in coordinates)
    parts = [
        root(f"0 0 {width} {height}", width, height, "South's margin after each move"),
        box(width / 2, middle, width, height, 6, background),
        *_axes(top, names, width, height),
        f'<path d="M{_LEFT} {middle:g}{outline}V{middle:g}Z" fill="{_AREA}" opacity="0.45"/>',
        *_curve(points, coordinates),
    ]
    for index, (point, (x, y)) in enumerate(zip(points, coordinates, strict=True)):
        parts.append(f'<g data-move="{index}"><title>{quote(point.label)}: {point.value:+}</title>')
        parts.append(box(x, middle, step, height, 0, "transparent"))
        if colour := _MARKS.get(point.mark):
            fell = point.value < points[index - 1].value
            parts.append(f'<circle cx="{x:g}" cy="{y:g}" r="4" fill="{colour}"/>')
            parts.append(text(x, y + (13 if fell else -13), point.mark, 13, colour, bold=True))
        parts.append("</g>")
    return "".join(parts) + "</svg>"


def _axes(top: int, names: Sequence[str], width: int, height: int) -> Iterator[str]:
    for value, y in ((top, _TOP), (0, height / 2), (-top, height - _TOP)):
        rule = line(f"M{_LEFT} {y:g}H{width - _RIGHT}", _INK, 1)
        yield f'<g opacity="{0.15 if value else 0.5}">{rule}</g>'
        yield text(_LEFT - 17, y, signed(value), 11, _INK)
    for name, y in zip(names, (10, height - 10), strict=True):
        yield text(width - _RIGHT, y, f"{name} ahead", 11, _INK, anchor="end")


def _curve(points: Sequence[Point], coordinates: Sequence[tuple[float, float]]) -> Iterator[str]:
    """Solid where the values are exact, and dashed where they are estimates."""
    for exact, dashes in ((True, "none"), (False, "3 3")):
        data, end = "", None
        for point, (start, (x, y)) in zip(points[1:], pairwise(coordinates), strict=True):
            if point.exact == exact:
                data += ("" if start == end else f"M{start[0]:g} {start[1]:g}") + f"L{x:g} {y:g}"
                end = x, y
        if data:
            yield f'<g stroke-dasharray="{dashes}">{line(data, _INK, 1.6)}</g>'
