"""The graph of South's value through a game.

Inline, the graph takes the page's text colour for its lines and text, so it suits any theme. As an
image it cannot inherit that colour, and is black on a background of its own.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from awale._games.words import signed
from awale._pictures.shapes import box, line, quote, root, text

_WIDTH, _HEIGHT = 640, 220
_LEFT, _RIGHT, _MIDDLE, _HALF_HEIGHT = 38, 626, 106, 82
_INK, _AREA = "currentColor", "#b98a5c"
_MARKS = {"?!": "#3b8ed0", "?": "#d98a00", "??": "#e5484d"}


class Point(NamedTuple):
    """South's value at the start, or after a move."""

    value: int
    label: str
    mark: str
    exact: bool


def graph(points: Sequence[Point], names: Sequence[str], background: str) -> str:
    """The SVG, or nothing if there is no move. `names` are South's and North's."""
    if len(points) < 2:
        return ""
    top = -(-max(4, *(abs(point.value) for point in points)) // 4) * 4
    step = (_RIGHT - _LEFT) / (len(points) - 1)
    coordinates = [
        (round(_LEFT + step * index, 1), round(_MIDDLE - _HALF_HEIGHT * point.value / top, 1))
        for index, point in enumerate(points)
    ]
    outline = "".join(f"L{x:g} {y:g}" for x, y in coordinates)
    parts = [
        root(f"0 0 {_WIDTH} {_HEIGHT}", _WIDTH, _HEIGHT, "South's margin after each move"),
        box(_WIDTH / 2, _HEIGHT / 2, _WIDTH, _HEIGHT, 6, background),
        *_axes(top, names),
        f'<path d="M{_LEFT} {_MIDDLE}{outline}V{_MIDDLE}Z" fill="{_AREA}" fill-opacity="0.35"/>',
        *_curve(points, coordinates),
    ]
    for index, (point, (x, y)) in enumerate(zip(points, coordinates, strict=True)):
        parts.append(f'<g data-move="{index}"><title>{quote(point.label)}: {point.value:+}</title>')
        parts.append(box(x, _MIDDLE, step, 2 * _HALF_HEIGHT, 0, "transparent"))
        if colour := _MARKS.get(point.mark):
            fell = point.value < points[index - 1].value
            parts.append(f'<circle cx="{x:g}" cy="{y:g}" r="4" fill="{colour}"/>')
            parts.append(text(x, y + (13 if fell else -13), point.mark, 13, colour, bold=True))
        parts.append("</g>")
    return "".join(parts) + "</svg>"


def _axes(top: int, names: Sequence[str]) -> Iterator[str]:
    for value in (top, top // 2, 0, -top // 2, -top):
        y = _MIDDLE - _HALF_HEIGHT * value / top
        rule = line(f"M{_LEFT} {y:g}H{_RIGHT}", _INK, 1)
        yield f'<g opacity="{0.15 if value else 0.5}">{rule}</g>'
        yield text(_LEFT - 20, y, signed(value), 11, _INK)
    yield '<g text-anchor="start">'
    for name, y in zip(names, (10, _HEIGHT - 14), strict=True):
        yield text(_LEFT, y, f"{name} ahead", 11, _INK)
    yield "</g>"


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
