"""The one renderer: a `Scene` in, an SVG out.

A picture paints its own background and has no ids or style sheet, so it looks the same on any page
and cannot disturb another.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from awale._hints import Spot
from awale._pictures.shapes import box, line, pill, quote, stroke, text

_PITCH, _RADIUS, _HEIGHT = 76, 32, 344
_MIDDLE, _ROW_OFFSET, _LANE_OFFSET = 160, 66, 14
_WOOD, _RIM, _BOWL, _GROOVE = "#7a4a26", "#4a2a12", "#3f2410", "#b98a5c"
_TEXT, _MUTED, _INK = "#fff8ec", "#ecd2b0", "#2a1708"
_SEED, _SOWN, _TAKEN = "#e9dcc0", "#ffc933", "#ff9d8a"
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
    words: tuple[str, str] = ("pit", "store")
    caption: str = ""
    badge: str = ""
    result: str = ""
    mover: int | None = None
    played: Spot | None = None
    sown: Mapping[Spot, int] = field(default_factory=dict)  # negative where relays took more
    last: Spot | None = None
    lapped: bool = False
    captured: Mapping[Spot, int] = field(default_factory=dict)


def render(scene: Scene) -> Svg:
    """Draw `scene`."""
    pits = len(scene.rows[0]) - 1
    width = max(_PITCH * pits + 188, 500)
    rows = [
        f"{name}: {' '.join(map(str, row))}"
        for name, row in zip(scene.names, scene.rows, strict=True)
    ]
    summary = ". ".join(filter(None, [*rows, scene.caption, scene.badge, scene.result]))
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{-width // 2} 0 {width} {_HEIGHT}" '
        f'width="{width}" height="{_HEIGHT}" style="max-width:100%;height:auto" '
        f'font-family="system-ui,sans-serif" text-anchor="middle" role="group" '
        f'aria-label="{quote(summary)}">',
        box(0, _HEIGHT / 2, width - 3, _HEIGHT - 3, 26, _WOOD, stroke(_RIM, 3)),
        *_direction(pits),
        *(_hollow(scene, (row, index)) for row in (0, 1) for index in range(pits + 1)),
        *_path(scene, pits),
        *_words(scene, width),
        "</svg>",
    ]
    return Svg("".join(parts))


def _centre(spot: Spot, pits: int) -> tuple[float, float]:
    """The far row is the near one turned half a circle, so seeds travel anticlockwise."""
    row, index = spot
    sign = -1 if row else 1
    x = sign * _PITCH * (index - (pits - 1) / 2)
    return (x + sign * 8, _MIDDLE) if index == pits else (x, _MIDDLE + sign * _ROW_OFFSET)


def _stop(spot: Spot, pits: int) -> tuple[float, float]:
    """Where the track between the rows passes `spot`."""
    sign = -1 if spot[0] else 1
    x, _ = _centre(spot, pits)
    return (x - sign * 50, _MIDDLE) if spot[1] == pits else (x, _MIDDLE + sign * _LANE_OFFSET)


def _track(start: Spot, end: Spot, pits: int) -> str:
    """Path data along the track; the whole loop where `start` is `end`."""
    loop = [(row, index) for row in (0, 1) for index in range(pits + 1)]
    first = loop.index(start)
    steps = (loop.index(end) - first - 1) % len(loop) + 1
    stops = (_stop(loop[(first + step) % len(loop)], pits) for step in range(steps + 1))
    return "M" + "L".join(f"{x:g} {y:g}" for x, y in stops)


def _direction(pits: int) -> Iterator[str]:
    yield line(_track((0, 0), (0, 0), pits), _GROOVE, 1.5)
    for row, sign in ((0, 1), (1, -1)):
        for index in range(max(pits - 1, 1)):
            x, y = _stop((row, index), pits)
            x += sign * (_PITCH / 2 if pits > 1 else 0)
            yield line(f"M{x - 3 * sign:g} {y - 5:g}l{6 * sign} 5l{-6 * sign} 5", _MUTED, 2)


def _hollow(scene: Scene, spot: Spot) -> str:
    """A pit or a store, with its seeds, its count and its number."""
    row, index = spot
    pits, count = len(scene.rows[0]) - 1, scene.rows[row][index]
    x, y = _centre(spot, pits)
    out, is_store = -1 if row else 1, index == pits
    half = _ROW_OFFSET + _RADIUS if is_store else _RADIUS
    label = scene.words[1] if is_store else str(index)
    name = f"{scene.names[row]}, {label if is_store else f'{scene.words[0]} {index}'}: {count}"
    if spot in scene.captured:
        ring = stroke(_TAKEN, 3)
    else:
        ring = stroke(_SOWN, 3) if spot in (scene.played, scene.last) else stroke(_RIM, 2)
    if spot == scene.played:
        ring += ' stroke-dasharray="7 5"'
    taken = scene.captured.get(spot)
    parts = [
        f'<g data-row="{row}" data-index="{index}" role="img" aria-label="{quote(name)}">',
        f"<title>{quote(name)}</title>",
        box(x, y, 2 * _RADIUS, 2 * half, _RADIUS, _BOWL, ring),
        *_seeds(x, y - 4 * out, count, scene.sown.get(spot, 0), is_store),
        text(x, y, f"\N{MINUS SIGN}{taken}", 17, _TAKEN, bold=True) if taken else "",
        pill(x, y + out * (half - 2), _short(count), 14, _TEXT, _INK),
        text(x, y + out * (half + 20), label, 12, _MUTED),
        "</g>",
    ]
    return "".join(parts)


def _seeds(x: float, y: float, count: int, new: int, is_store: bool) -> Iterator[str]:
    """A heap that stops growing when the hollow is full. The `new` seeds lie on top."""
    shown = min(count, 90 if is_store else 30)
    spread = min(6.0, 21 / math.sqrt(max(shown, 1)))
    stretch = max(1.0, min(3.4, shown / 14)) if is_store else 1.0
    for seed in range(shown):
        distance, angle = spread * math.sqrt(seed + 0.5) * (shown > 1), seed * _GOLDEN_ANGLE
        fill = _SOWN if (shown - seed) * count <= new * shown else _SEED
        yield (
            f'<circle cx="{x + distance * math.cos(angle):.1f}" '
            f'cy="{y + stretch * distance * math.sin(angle):.1f}" r="4.6" '
            f'fill="{fill}" stroke="{_INK}"/>'
        )


def _path(scene: Scene, pits: int) -> Iterator[str]:
    """The way from the pit played to the last seed, with what each place gained or lost."""
    if scene.played is None or scene.last is None:
        return
    x, y = _stop(scene.played, pits)
    end = scene.played if scene.lapped else scene.last
    yield line(_track(scene.played, end, pits), _SOWN, 3)
    yield line(f"M{x:g} {y:g}v{-19 if scene.played[0] else 19}", _SOWN, 3)
    (x, y), (to_x, to_y) = _stop(scene.last, pits), _centre(scene.last, pits)
    angle = math.degrees(math.atan2(to_y - y, to_x - x))
    yield (
        f'<path d="M0 -1.5H16V-7L28 0L16 7V1.5H0Z" fill="{_SOWN}" '
        f'transform="translate({x:g} {y:g}) rotate({angle:g})"/>'
    )
    for spot, seeds in scene.sown.items():
        sign, fill, ink = ("+", _SOWN, _INK) if seeds > 0 else ("\N{MINUS SIGN}", _INK, _TEXT)
        yield pill(*_stop(spot, pits), sign + _short(abs(seeds)), 11, fill, ink)


def _words(scene: Scene, width: int) -> Iterator[str]:
    for row, y in ((0, 299), (1, 21)):
        name = scene.names[row]
        if row == scene.mover:
            yield pill(0, y, f"{name} to move", 13, _TEXT, _INK)
        else:
            # On a narrow board, the far name makes room for the result.
            x = min(0, width / 2 - 340) if row and scene.result else 0
            yield text(x, y, name, 13, _TEXT, bold=True)
    yield text(0, 324, scene.caption, 13, _TEXT)
    if scene.result:
        yield pill(width / 2 - 104, 21, scene.result, 13, _SOWN, _INK)
    if scene.badge:
        yield pill(width / 2 - 62, 323, scene.badge, 13, _SOWN, _INK)


def _short(count: int) -> str:
    return str(count) if count < 10**6 else f"{count:.1e}".replace("e+0", "e").replace("e+", "e")
