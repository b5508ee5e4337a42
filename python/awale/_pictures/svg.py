"""The one renderer: a `Scene` in, an SVG out.

A picture paints its own background and has no ids or style sheet, so it looks the same on any page
and cannot disturb another.
"""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from awale._games.trace import Location
from awale._pictures.layout import Box, Layout
from awale._pictures.notebook import Svg
from awale._pictures.shapes import box, line, quote, root, stroke, text
from awale._pictures.styles import WOOD, Style

# A frame has one line of words above the board, and two below.
_LINE, _MARGIN, _MIN_WIDTH, _PIXELS_PER_UNIT = 46, 14, 620, 0.75
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
_STAR = "m0 -10 2.9 6.2 6.8 .8 -5 4.7 1.3 6.7 -6 -3.3 -6 3.3 1.3 -6.7 -5 -4.7 6.8 -.8z"


@dataclass
class Scene:
    """What to show. Row 0 is the near one; a row ends with its store."""

    rows: tuple[Sequence[int], Sequence[int]]
    names: tuple[str, str]
    layout: Layout
    nouns: tuple[str, str] = ("pit", "store")
    title: str = ""
    caption: str = ""
    note: str = ""  # a second line of the caption
    badge: str = ""  # a replay or a result
    mover: int | None = None
    played: Location | None = None
    sown: Mapping[Location, int] = field(default_factory=dict)  # negative where relays took more
    captured: Mapping[Location, int] = field(default_factory=dict)
    letters: Mapping[Location, str] = field(default_factory=dict)  # if empty, pits are numbered
    swept: Mapping[Location, int] = field(default_factory=dict)  # what pits lost and stores gained
    values: Mapping[Location, str] = field(default_factory=dict)  # what each move is worth
    best: Collection[Location] = ()
    highlighted: Collection[Location] = ()
    style: Style = WOOD
    size: int | None = None  # the width in pixels, if the picture is scaled


def render(scene: Scene, overlay: str = "") -> Svg:
    """The board in a frame, with its names and its caption."""
    length, breadth = scene.layout.size
    width, height = max(length + 2 * _MARGIN, _MIN_WIDTH), breadth + 3 * _LINE
    size, top = scene.size or round(width * _PIXELS_PER_UNIT), -breadth / 2 - _LINE
    view_box = f"{-width / 2:g} {top:g} {width:g} {height:g}"
    parts = [
        root(view_box, size, round(height * size / width, 1), _summary(scene)),
        box(0, _LINE / 2, width, height, 18, scene.style.frame),
        *_board(scene),
        overlay,
        *_words(scene, width - 4 * _MARGIN, (breadth + _LINE) / 2),
    ]
    return Svg("".join(parts) + "</svg>")


def render_bare(scene: Scene) -> str:
    """The board alone, for a page that has its own words."""
    width, height = scene.layout.size
    view_box = f"{-width / 2:g} {-height / 2:g} {width:g} {height:g}"
    return "".join([root(view_box, width, height, _summary(scene)), *_board(scene), "</svg>"])


def _summary(scene: Scene) -> str:
    named = zip(scene.names, scene.rows, strict=True)
    rows = [f"{name}: {' '.join(map(str, row))}" for name, row in named]
    return ". ".join(filter(None, [scene.title, *rows, scene.caption, scene.note, scene.badge]))


def _board(scene: Scene) -> Iterator[str]:
    (width, height), style = scene.layout.size, scene.style
    yield box(0, 0, width - 3, height - 3, 44, style.board, stroke(style.rim, 3))
    if not style.is_flat:
        yield box(0, 0, width - 12, height - 12, 39, "none", stroke("#fff", 2) + ' opacity=".14"')
        yield line("".join(_grain(scene.layout)), style.grain, 2)
    for row in (0, 1):
        yield from (draw_pit(scene, (row, index)) for index in range(scene.layout.pits + 1))
    yield from (_ring(scene, location) for location in scene.highlighted)
    yield value_labels(scene)


def _grain(layout: Layout) -> Iterator[str]:
    """Path data for wavy lines along the board."""
    length, breadth = layout.turned(*layout.size)
    end = length / 2 - 26
    for index in range(22):
        at, bend = (breadth - 50) * (index * 0.618 % 1 - 0.5), 16 * math.sin(index * 0.7)
        curve = [(-end, at), (-end / 3, at + bend), (end / 3, at - bend), (end, at)]
        points = (layout.turned(*point) for point in curve)
        yield "M{}C{} {} {}".format(*(f"{x:.0f} {y:.0f}" for x, y in points))


def draw_pit(scene: Scene, location: Location) -> str:
    """A pit or a store, with its seeds, its count and its label."""
    (row, index), layout, style = location, scene.layout, scene.style
    count, is_store = scene.rows[row][index], index == layout.pits
    x, y, width, height = hollow = layout.hollow(location)
    corner, outer = min(width, height) / 2, layout.outer_edge
    place = scene.nouns[1] if is_store else f"{scene.nouns[0]} {scene.letters.get(location, index)}"
    name = quote(f"{scene.names[row]}, {place}: {count}")
    swept, new = scene.swept.get(location, 0), scene.sown.get(location, 0)
    if location == scene.played:
        edge = stroke(style.sown, 2.5) + ' stroke-dasharray="7 7"'
    else:
        edge = stroke(style.captured if location in scene.captured else style.rim, 2.5)
    parts = [box(*hollow, corner, style.pit if style.is_flat else style.ink, edge)]
    if not style.is_flat:
        # The floor lies low in the hollow, so that the dark wall above it reads as a shadow.
        parts.append(box(x, y + 3, width - 8, height - 10, corner - 4, style.pit))
    parts += _seeds(style, hollow, count, new)
    if swept and is_store:
        parts.append(style.pill(*layout.point(location, outer - 18), f"+{swept}", 18, style.swept))
    else:
        parts += _seeds(style, hollow, swept, new, gone=True)
    if taken := scene.captured.get(location):
        parts.append(text(x, y, f"\N{MINUS SIGN}{taken}", 26, style.captured, bold=True))
    digits, colour = short(count), style.sown if is_store else style.text
    size = min(36, (58 if layout.upright else 140) // len(digits))
    parts.append(text(*layout.point(location, outer + 24), digits, size, colour, bold=True))
    # A pit with no letter is labelled as "bowl 3", since a bare number would look like a count.
    label = scene.letters.get(location, "" if layout.upright else place)
    parts.append(text(*layout.point(location, outer + 53), label, 16, style.muted))
    opening = f'<g data-row="{row}" data-index="{index}" role="img" aria-label="{name}">'
    return f"{opening}<title>{name}</title>{''.join(parts)}</g>"


def value_labels(scene: Scene) -> str:
    """A layer with each move's value on a tag. The best moves also get a ring and a star."""
    layout, style = scene.layout, scene.style
    parts = [_ring(scene, location) for location in scene.best]
    for location, value in scene.values.items():
        is_best = location in scene.best
        fill, ink = (style.highlight, style.ink) if is_best else (style.value, style.text)
        # Upright, a tag lies along its pit, so it moves up to leave the seeds in view.
        x, y = layout.point(location, layout.inner_edge + (14 if layout.upright else 2))
        y -= 21 * layout.upright
        star = 22 * is_best
        width = 11.5 * len(value) + 16 + star
        parts.append(box(x, y, width, 30, 7, fill, stroke(ink, 1.5)))
        parts.append(text(x + star / 2, y, value, 19, ink, bold=True))
        if is_best:
            parts.append(f'<path d="M{x - width / 2 + 16:g} {y + 0.5:g}{_STAR}" fill="{ink}"/>')
    return "".join(parts)


def _ring(scene: Scene, location: Location) -> str:
    hollow = scene.layout.hollow(location)
    return box(*hollow, min(hollow[2:]) / 2, "none", stroke(scene.style.highlight, 6))


def hand(count: int, style: Style) -> str:
    """The hand that carries `count` seeds in an animation, centred on the origin."""
    radius = min(16 + 11 * math.sqrt(count), 40)
    palm = f'<circle r="{radius:.1f}" fill="{style.ink}" opacity="0.7"/>'
    return palm + "".join(_seeds(style, (0, 0, 80, 80), count, count)) if count else ""


def _seeds(style: Style, hollow: Box, count: int, new: int, *, gone: bool = False) -> Iterator[str]:
    """A heap of as many of `count` seeds as fit, the `new` ones on top. `gone` draws outlines."""
    (centre_x, centre_y), room = hollow[:2], hollow[2:]
    shown, radius = min(count, int(room[0] * room[1]) // 500), min(room) / 8
    # The seeds lie side by side until the room is full, and then on each other.
    natural = 1.3 * radius * math.sqrt(shown)
    narrow, wide = (length / 2 - radius - 4 for length in sorted(room))
    spread = [min(natural, narrow), min(natural * max(natural / narrow, 1), wide)]
    reach_x, reach_y = spread if room[0] < room[1] else spread[::-1]
    for seed in range(shown):
        # A few seeds lie in a ring, where they can be counted at a glance, and more in a spiral.
        distance = 0.68 * (shown > 1) if shown < 6 else math.sqrt(1 - (seed + 0.5) / shown)
        step = 2 * math.pi / shown if shown < 6 else _GOLDEN_ANGLE
        # Each heap is turned by another angle, so that no two look alike.
        angle = seed * step + centre_x + 2 * centre_y
        x = round(centre_x + reach_x * distance * math.cos(angle))
        y = round(centre_y + reach_y * distance * math.sin(angle))
        is_new = (shown - seed) * count <= new * shown
        fill = style.sown if is_new else style.seeds[int(angle) % len(style.seeds)]
        fill, edge = ("none", style.swept) if gone else (fill, style.ink)
        yield f'<circle cx="{x}" cy="{y}" r="{radius:.1f}" fill="{fill}" stroke="{edge}"/>'
        if not (gone or style.is_flat):
            yield f'<ellipse cx="{x - 3}" cy="{y - 4}" rx="3.5" ry="2.2" fill="#fffdf5"/>'


def _words(scene: Scene, room: float, offset: float) -> Iterator[str]:
    """A line that is `offset` from the middle on each side of the board, and then the caption."""
    style, left = scene.style, -room / 2
    for row, y, right in ((0, offset, scene.badge), (1, -offset, scene.title)):
        name, start = scene.names[row], left
        if row == scene.mover:
            yield box(left + 7, y, 13, 13, 7, style.sown)
            name, start = f"{name} to move", left + 22
        yield text(start, y, name, 20, style.text, bold=True, anchor="start")
        size, colour = _fitting(right, room - 13 * len(name) - 40), (style.sown, style.muted)[row]
        yield text(room / 2, y, right, size, colour, bold=not row, anchor="end")
    for words, y in [(scene.caption, 26 if scene.note else 36), (scene.note, 48)]:
        size = min(_fitting(words, room), 17 if scene.note else 20)
        yield text(left, offset + y, words, size, style.muted, anchor="start")


def _fitting(words: str, room: float) -> int:
    """The size of font at which the words fit."""
    return max(min(20, int(room / (0.56 * len(words) + 1))), 6)


def short(count: int) -> str:
    return str(count) if count < 10**6 else f"{count:.1e}".replace("e+0", "e").replace("e+", "e")
