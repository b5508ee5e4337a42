"""The one renderer: a `Scene` in, an SVG out.

A picture paints its own background and has no ids or style sheet, so it looks the same on any page
and cannot disturb another.
"""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from awale._games.trace import Location
from awale._pictures.notebook import Svg
from awale._pictures.shapes import box, line, quote, root, stroke, text
from awale._pictures.styles import WOOD, Style

_PITCH, _RADIUS, _HEIGHT = 76, 32, 344
# A picture with a title has an extra line above and below. If it is wider than `_PLAIN_WIDTH`, its
# text grows in proportion, to stay legible when a narrow window scales the picture down.
_EXTRA_LINE, _PLAIN_WIDTH = 24, 540
_MIDDLE, _ROW_OFFSET, _TRACK_OFFSET = 160, 66, 14
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


@dataclass
class Scene:
    """What to show. Row 0 is the near one, at the bottom; a row ends with its store."""

    rows: tuple[Sequence[int], Sequence[int]]
    names: tuple[str, str]
    nouns: tuple[str, str] = ("pit", "store")
    caption: str = ""
    badge: str = ""
    result: str = ""
    result_row: int = 1  # the winner's row
    mover: int | None = None
    played: Location | None = None
    sown: Mapping[Location, int] = field(default_factory=dict)  # negative where relays took more
    last: Location | None = None
    lapped: bool = False
    captured: Mapping[Location, int] = field(default_factory=dict)
    title: str = ""
    note: str = ""  # a second line of the caption, under a title
    letters: Mapping[Location, str] = field(default_factory=dict)  # if empty, pits are numbered
    swept: Mapping[Location, int] = field(default_factory=dict)  # what pits lost and stores gained
    values: Mapping[Location, str] = field(default_factory=dict)  # what each move is worth
    best: Location | None = None
    highlighted: Collection[Location] = ()
    style: Style = WOOD
    size: int | None = None  # the width in pixels, if the picture is scaled

    @property
    def pits(self) -> int:
        return len(self.rows[0]) - 1

    @property
    def width(self) -> int:
        return max(_PITCH * self.pits + 188, 500)

    def sized(self, size: int) -> int:
        """Scales a font `size`, or a length that goes with one, to the picture's width."""
        return round(size * max(self.width / _PLAIN_WIDTH, 1)) if self.title else size


def render(scene: Scene) -> Svg:
    pits, width, extra = scene.pits, scene.width, _EXTRA_LINE if scene.title else 0
    height, size, style = _HEIGHT + 2 * extra, scene.size or width, scene.style
    rows = [
        f"{name}: {' '.join(map(str, row))}"
        for name, row in zip(scene.names, scene.rows, strict=True)
    ]
    lines = [scene.title, *rows, scene.caption, scene.note, scene.badge, scene.result]
    summary = ". ".join(filter(None, lines))
    parts = [
        root(f"{-width // 2} {-extra} {width} {height}", size, height * size / width, summary),
        box(0, _HEIGHT / 2, width - 3, height - 3, 26, style.board, stroke(style.rim, 3)),
        *_direction_arrows(pits, style),
        *(draw_pit(scene, (row, index)) for row in (0, 1) for index in range(pits + 1)),
        *_sowing_path(scene, pits),
        *_labels(scene),
        *(_ring(scene, location) for location in scene.highlighted),
        value_labels(scene),
        "</svg>",
    ]
    return Svg("".join(parts))


def _centre(location: Location, pits: int) -> tuple[float, float]:
    """The centre of a pit or store. The far row runs right to left, so sowing is anticlockwise."""
    row, index = location
    sign = -1 if row else 1
    x = sign * _PITCH * (index - (pits - 1) / 2)
    return (x + sign * 8, _MIDDLE) if index == pits else (x, _MIDDLE + sign * _ROW_OFFSET)


def track_point(location: Location, pits: int) -> tuple[float, float]:
    """Where the track between the rows passes `location`."""
    sign = -1 if location[0] else 1
    x, _ = _centre(location, pits)
    return (x - sign * 50, _MIDDLE) if location[1] == pits else (x, _MIDDLE + sign * _TRACK_OFFSET)


def _track(start: Location, end: Location, pits: int) -> str:
    """Path data along the track; the whole loop where `start` is `end`."""
    loop = [(row, index) for row in (0, 1) for index in range(pits + 1)]
    first = loop.index(start)
    steps = (loop.index(end) - first - 1) % len(loop) + 1
    points = (track_point(loop[(first + step) % len(loop)], pits) for step in range(steps + 1))
    return "M" + "L".join(f"{x:g} {y:g}" for x, y in points)


def _direction_arrows(pits: int, style: Style) -> Iterator[str]:
    yield line(_track((0, 0), (0, 0), pits), style.track, 1.5)
    for row, sign in ((0, 1), (1, -1)):
        for index in range(max(pits - 1, 1)):
            x, y = track_point((row, index), pits)
            x += sign * (_PITCH / 2 if pits > 1 else 0)
            yield line(f"M{x - 3 * sign:g} {y - 5:g}l{6 * sign} 5l{-6 * sign} 5", style.muted, 2)


def draw_pit(scene: Scene, location: Location) -> str:
    """A pit or a store, with its seeds, its count and its label."""
    row, index = location
    pits, count, style = scene.pits, scene.rows[row][index], scene.style
    x, y = _centre(location, pits)
    out, is_store = -1 if row else 1, index == pits
    half = _ROW_OFFSET + _RADIUS if is_store else _RADIUS
    place = scene.nouns[1] if is_store else f"{scene.nouns[0]} {scene.letters.get(location, index)}"
    # A pit with no letter is labelled as "pit 3", since a bare number would look like a count.
    label = scene.letters.get(location, place)
    name = f"{scene.names[row]}, {place}: {count}"
    if location in scene.captured:
        ring = stroke(style.captured, 3)
    elif location in (scene.played, scene.last):
        ring = stroke(style.sown, 3)
    else:
        ring = stroke(style.rim, 2)
    if location == scene.played:
        ring += ' stroke-dasharray="7 5"'
    taken, swept, new = (
        scene.captured.get(location),
        scene.swept.get(location, 0),
        scene.sown.get(location, 0),
    )
    heap = x, y - 4 * out
    parts = [
        f'<g data-row="{row}" data-index="{index}" role="img" aria-label="{quote(name)}">',
        f"<title>{quote(name)}</title>",
        box(x, y, 2 * _RADIUS, 2 * half, _RADIUS, style.pit, ring),
        *_seeds(style, *heap, count, new, is_store),
        *_seeds(style, *heap, 0 if is_store else swept, new, is_store, gone=True),
        text(x, y, f"\N{MINUS SIGN}{taken}", 17, style.captured, bold=True) if taken else "",
        style.pill(x, y - out * (half - 2), f"+{swept}", scene.sized(13), style.swept)
        if is_store and swept
        else "",
        style.pill(x, y + out * (half - 2), _short(count), scene.sized(14), style.text),
        text(x, y + out * (half + 20), label, scene.sized(12), style.muted),
        "</g>",
    ]
    return "".join(parts)


def value_labels(scene: Scene) -> str:
    """Each move's value on its pit, with a ring round the best, as a layer for a picture."""
    parts, style = [], scene.style
    for location, value in scene.values.items():
        (x, y), is_best = _centre(location, scene.pits), location == scene.best
        out = -1 if location[0] else 1
        if is_best:
            parts.append(_ring(scene, location))
        fill = style.highlight if is_best else style.value
        parts.append(style.pill(x, y - out * (_RADIUS - 7), value, scene.sized(13), fill))
    return "".join(parts)


def _ring(scene: Scene, location: Location) -> str:
    """A ring round a pit, with a gap for the pit's count."""
    (x, y), out = _centre(location, scene.pits), -1 if location[0] else 1
    arc = f"M{x - 24 * out:g} {y + 26 * out}a35 35 0 1 1 {48 * out} 0"
    return line(arc, scene.style.highlight, 5)


def hand(count: int, style: Style) -> str:
    """The hand that carries `count` seeds in an animation, centred on the origin."""
    radius = min(12 + 5 * math.sqrt(count), 28)
    palm = f'<circle r="{radius:.1f}" fill="{style.ink}" opacity="0.7"/>'
    return palm + "".join(_seeds(style, 0, 0, count, count, False)) if count else ""


def _seeds(
    style: Style, x: float, y: float, count: int, new: int, is_store: bool, *, gone: bool = False
) -> Iterator[str]:
    """A heap of as many of `count` seeds as fit, the `new` ones on top. `gone` draws outlines."""
    shown = min(count, 90 if is_store else 30)
    spread = min(6.0, 21 / math.sqrt(max(shown, 1)))
    stretch = max(1.0, min(3.4, shown / 14)) if is_store else 1.0
    for seed in range(shown):
        distance, angle = spread * math.sqrt(seed + 0.5) * (shown > 1), seed * _GOLDEN_ANGLE
        is_new = (shown - seed) * count <= new * shown
        if gone:
            fill, edge = style.pit, style.sown if is_new else style.swept
        else:
            fill, edge = style.sown if is_new else style.seed, style.ink
        yield (
            f'<circle cx="{x + distance * math.cos(angle):.1f}" '
            f'cy="{y + stretch * distance * math.sin(angle):.1f}" r="4.6" '
            f'fill="{fill}" stroke="{edge}"/>'
        )


def _sowing_path(scene: Scene, pits: int) -> Iterator[str]:
    """The path from the pit played to the last seed, with what each place gained or lost."""
    if scene.played is None or scene.last is None:
        return
    (x, y), style = track_point(scene.played, pits), scene.style
    end = scene.played if scene.lapped else scene.last
    yield line(_track(scene.played, end, pits), style.sown, 3)
    yield line(f"M{x:g} {y:g}v{-19 if scene.played[0] else 19}", style.sown, 3)
    (x, y), (to_x, to_y) = track_point(scene.last, pits), _centre(scene.last, pits)
    angle = math.degrees(math.atan2(to_y - y, to_x - x))
    yield (
        f'<path d="M0 -1.5H16V-7L28 0L16 7V1.5H0Z" fill="{style.sown}" '
        f'transform="translate({x:g} {y:g}) rotate({angle:g})"/>'
    )
    for location, seeds in scene.sown.items():
        change = ("+" if seeds > 0 else "\N{MINUS SIGN}") + _short(abs(seeds))
        fill, ink = (style.sown, style.ink) if seeds > 0 else (style.ink, style.text)
        yield style.pill(*track_point(location, pits), change, scene.sized(11), fill, ink)


def _labels(scene: Scene) -> Iterator[str]:
    edge, size, style = scene.width / 2, scene.sized(13), scene.style
    for row, y in ((0, 299), (1, 21)):
        name, y = scene.names[row], y + (size - 13) * (-1 if row else 1)
        name += " to move" * (row == scene.mover)
        # On a narrow board, the name shifts left to make room for the result.
        half = len(name) * (0.35 if row == scene.mover else 0.3)
        x = min(0, edge - size * (14.5 + half)) if row == scene.result_row and scene.result else 0
        if row == scene.mover:
            yield style.pill(x, y, name, size, style.text)
        else:
            yield text(x, y, name, size, style.text, bold=True)
        if row == scene.result_row and scene.result:
            yield style.pill(edge - 8 * size, y, scene.result, size, style.sown)
    if scene.title:
        for y, words, ink in [
            (-7, scene.title, style.muted),
            (328, scene.caption, style.text),
            (350, scene.note, style.text),
        ]:
            if words:
                fitting = min(size, int((scene.width - 30) / (0.58 * len(words))))
                yield text(0, y, words, fitting, ink, bold=y < 0)
    else:
        yield text(0, 324, scene.caption, size, style.text)
    if scene.badge:
        x, y = (0, 350) if scene.title else (edge - 62, 323)
        yield style.pill(x, y, scene.badge, size, style.sown)


def _short(count: int) -> str:
    return str(count) if count < 10**6 else f"{count:.1e}".replace("e+0", "e").replace("e+", "e")
