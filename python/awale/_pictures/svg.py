"""The one renderer: a `Scene` in, an SVG out.

A picture paints its own background and has no ids or style sheet, so it looks the same on any page
and cannot disturb another.
"""

import math
from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from awale._hints import Location
from awale._pictures.shapes import box, line, pill, quote, stroke, text

_PITCH, _RADIUS, _HEIGHT = 76, 32, 344
# A picture with a title has an extra line above and below. Past `_PLAIN_WIDTH` its text grows with
# it, so that it stays legible when a narrow window scales the picture down.
_EXTRA_LINE, _PLAIN_WIDTH = 24, 540
_MIDDLE, _ROW_OFFSET, _TRACK_OFFSET = 160, 66, 14
_WOOD, _RIM, _PIT, _TRACK = "#7a4a26", "#4a2a12", "#3f2410", "#b98a5c"
_TEXT, _MUTED, _INK = "#fff8ec", "#ecd2b0", "#2a1708"
_SEED, _SOWN, _TAKEN, _SWEPT = "#e9dcc0", "#ffc933", "#ff9d8a", "#9fe3a6"
_VALUE, _BEST = "#d5e3f0", "#35d6ff"
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


class Svg(str):
    """SVG text that displays itself in a notebook."""

    __module__ = "awale"
    __slots__ = ()

    def _repr_svg_(self) -> str:
        return str(self)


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
    letters: Mapping[Location, str] = field(default_factory=dict)
    swept: Mapping[Location, int] = field(default_factory=dict)  # what pits lost and stores gained
    values: Mapping[Location, str] = field(default_factory=dict)  # what each move is worth
    best: Location | None = None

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
    """Draw `scene`."""
    pits, width, extra = scene.pits, scene.width, _EXTRA_LINE if scene.title else 0
    height = _HEIGHT + 2 * extra
    rows = [
        f"{name}: {' '.join(map(str, row))}"
        for name, row in zip(scene.names, scene.rows, strict=True)
    ]
    lines = [scene.title, *rows, scene.caption, scene.note, scene.badge, scene.result]
    summary = ". ".join(filter(None, lines))
    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" '
        f'viewBox="{-width // 2} {-extra} {width} {height}" '
        f'width="{width}" height="{height}" style="max-width:100%;height:auto" '
        f'font-family="system-ui,sans-serif" text-anchor="middle" role="group" '
        f'aria-label="{quote(summary)}">',
        box(0, _HEIGHT / 2, width - 3, height - 3, 26, _WOOD, stroke(_RIM, 3)),
        *_direction_arrows(pits),
        *(draw_pit(scene, (row, index)) for row in (0, 1) for index in range(pits + 1)),
        *_sowing_path(scene, pits),
        *_labels(scene),
        value_labels(scene),
        "</svg>",
    ]
    return Svg("".join(parts))


def _centre(location: Location, pits: int) -> tuple[float, float]:
    """The far row is the near one turned half a circle, so seeds travel anticlockwise."""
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


def _direction_arrows(pits: int) -> Iterator[str]:
    yield line(_track((0, 0), (0, 0), pits), _TRACK, 1.5)
    for row, sign in ((0, 1), (1, -1)):
        for index in range(max(pits - 1, 1)):
            x, y = track_point((row, index), pits)
            x += sign * (_PITCH / 2 if pits > 1 else 0)
            yield line(f"M{x - 3 * sign:g} {y - 5:g}l{6 * sign} 5l{-6 * sign} 5", _MUTED, 2)


def draw_pit(scene: Scene, location: Location) -> str:
    """A pit or a store, with its seeds, its count and its label."""
    row, index = location
    pits, count = scene.pits, scene.rows[row][index]
    x, y = _centre(location, pits)
    out, is_store = -1 if row else 1, index == pits
    half = _ROW_OFFSET + _RADIUS if is_store else _RADIUS
    label = scene.nouns[1] if is_store else scene.letters.get(location, str(index))
    place = label if is_store else f"{scene.nouns[0]} {label}"
    name = f"{scene.names[row]}, {place}: {count}"
    if location in scene.captured:
        ring = stroke(_TAKEN, 3)
    else:
        ring = stroke(_SOWN, 3) if location in (scene.played, scene.last) else stroke(_RIM, 2)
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
        box(x, y, 2 * _RADIUS, 2 * half, _RADIUS, _PIT, ring),
        *_seeds(*heap, count, new, is_store),
        *_seeds(*heap, 0 if is_store else swept, new, is_store, gone=True),
        text(x, y, f"\N{MINUS SIGN}{taken}", 17, _TAKEN, bold=True) if taken else "",
        pill(x, y - out * (half - 2), f"+{swept}", scene.sized(13), _SWEPT, _INK)
        if is_store and swept
        else "",
        pill(x, y + out * (half - 2), _short(count), scene.sized(14), _TEXT, _INK),
        text(x, y + out * (half + 20), label, scene.sized(12), _MUTED),
        "</g>",
    ]
    return "".join(parts)


def value_labels(scene: Scene) -> str:
    """Each move's value on its pit, with a ring round the best. It can go on top of a picture."""
    parts = []
    for location, value in scene.values.items():
        (x, y), is_best = _centre(location, scene.pits), location == scene.best
        out = -1 if location[0] else 1
        if is_best:
            # The ring is open where the pit's count stands.
            ring = f"M{x - 24 * out:g} {y + 26 * out}a35 35 0 1 1 {48 * out} 0"
            parts.append(line(ring, _BEST, 4))
        fill = _BEST if is_best else _VALUE
        parts.append(pill(x, y - out * (_RADIUS - 7), value, scene.sized(13), fill, _INK))
    return "".join(parts)


def as_image(svg: str) -> str:
    """HTML for a picture. A notebook that is not trusted shows no SVG, but it does show this."""
    return (
        f'<img alt="A picture" src="data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}">'
    )


def hand(count: int) -> str:
    """The hand that carries `count` seeds in an animation, centred on the origin."""
    palm = f'<circle r="{min(12 + 5 * math.sqrt(count), 28):.1f}" fill="{_INK}" opacity="0.7"/>'
    return palm + "".join(_seeds(0, 0, count, count, False)) if count else ""


def _seeds(
    x: float, y: float, count: int, new: int, is_store: bool, *, gone: bool = False
) -> Iterator[str]:
    """A heap that stops growing when the pit is full. The `new` seeds lie on top."""
    shown = min(count, 90 if is_store else 30)
    spread = min(6.0, 21 / math.sqrt(max(shown, 1)))
    stretch = max(1.0, min(3.4, shown / 14)) if is_store else 1.0
    for seed in range(shown):
        distance, angle = spread * math.sqrt(seed + 0.5) * (shown > 1), seed * _GOLDEN_ANGLE
        is_new = (shown - seed) * count <= new * shown
        if gone:
            fill, edge = _PIT, _SOWN if is_new else _SWEPT
        else:
            fill, edge = _SOWN if is_new else _SEED, _INK
        yield (
            f'<circle cx="{x + distance * math.cos(angle):.1f}" '
            f'cy="{y + stretch * distance * math.sin(angle):.1f}" r="4.6" '
            f'fill="{fill}" stroke="{edge}"/>'
        )


def _sowing_path(scene: Scene, pits: int) -> Iterator[str]:
    """The path from the pit played to the last seed, with what each place gained or lost."""
    if scene.played is None or scene.last is None:
        return
    x, y = track_point(scene.played, pits)
    end = scene.played if scene.lapped else scene.last
    yield line(_track(scene.played, end, pits), _SOWN, 3)
    yield line(f"M{x:g} {y:g}v{-19 if scene.played[0] else 19}", _SOWN, 3)
    (x, y), (to_x, to_y) = track_point(scene.last, pits), _centre(scene.last, pits)
    angle = math.degrees(math.atan2(to_y - y, to_x - x))
    yield (
        f'<path d="M0 -1.5H16V-7L28 0L16 7V1.5H0Z" fill="{_SOWN}" '
        f'transform="translate({x:g} {y:g}) rotate({angle:g})"/>'
    )
    for location, seeds in scene.sown.items():
        sign, fill, ink = ("+", _SOWN, _INK) if seeds > 0 else ("\N{MINUS SIGN}", _INK, _TEXT)
        yield pill(
            *track_point(location, pits), sign + _short(abs(seeds)), scene.sized(11), fill, ink
        )


def _labels(scene: Scene) -> Iterator[str]:
    edge, size = scene.width / 2, scene.sized(13)
    for row, y in ((0, 299), (1, 21)):
        name, y = scene.names[row], y + (size - 13) * (-1 if row else 1)
        name += " to move" * (row == scene.mover)
        # On a narrow board, a name makes room for the result.
        half = len(name) * (0.35 if row == scene.mover else 0.3)
        x = min(0, edge - size * (14.5 + half)) if row == scene.result_row and scene.result else 0
        if row == scene.mover:
            yield pill(x, y, name, size, _TEXT, _INK)
        else:
            yield text(x, y, name, size, _TEXT, bold=True)
        if row == scene.result_row and scene.result:
            yield pill(edge - 8 * size, y, scene.result, size, _SOWN, _INK)
    if scene.title:
        for y, words, ink in [
            (-7, scene.title, _MUTED),
            (328, scene.caption, _TEXT),
            (350, scene.note, _TEXT),
        ]:
            if words:
                fitting = min(size, int((scene.width - 30) / (0.58 * len(words))))
                yield text(0, y, words, fitting, ink, bold=y < 0)
    else:
        yield text(0, 324, scene.caption, size, _TEXT)
    if scene.badge:
        x, y = (0, 350) if scene.title else (edge - 62, 323)
        yield pill(x, y, scene.badge, size, _SOWN, _INK)


def _short(count: int) -> str:
    return str(count) if count < 10**6 else f"{count:.1e}".replace("e+0", "e").replace("e+", "e")
