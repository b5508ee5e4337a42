"""The track of arrows between the rows of the puzzle's picture."""

import math
from collections.abc import Iterator

from awale._games.trace import Location
from awale._pictures.layout import Layout, Point
from awale._pictures.shapes import line
from awale._pictures.svg import Scene, short

_FROM_MIDDLE, _FROM_STORE = 15, 72


def arrows(scene: Scene) -> Iterator[str]:
    """The whole loop, with its direction."""
    layout, colour = scene.layout, scene.style.muted
    yield line(_path(layout, (0, 0), (0, 0)), colour, 1)
    for row, sign in ((0, 1), (1, -1)):
        for index in range(layout.pits - 1):
            x, y = _point(layout, (row, index))
            x += sign * layout.pitch / 2
            yield line(f"M{x - 4 * sign:g} {y - 7:g}l{8 * sign} 7l{-8 * sign} 7", colour, 2.5)


def sowing(scene: Scene, played: Location, last: Location, *, lapped: bool) -> Iterator[str]:
    """The path from the bowl played to the last grain, with what each place gained."""
    layout, style = scene.layout, scene.style
    x, y = _point(layout, played)
    yield line(_path(layout, played, played if lapped else last), style.sown, 4)
    yield line(f"M{x:g} {y:g}v{-29 if played[0] else 29}", style.sown, 4)
    (x, y), (to_x, to_y, _, _) = _point(layout, last), layout.hollow(last)
    angle = math.degrees(math.atan2(to_y - y, to_x - x))
    yield (
        f'<path d="M0 -2H24V-9L40 0L24 9V2H0Z" fill="{style.sown}" '
        f'transform="translate({x:g} {y:g}) rotate({angle:g})"/>'
    )
    for location, grains in scene.sown.items():
        yield style.pill(*_point(layout, location), f"+{short(grains)}", 17, style.sown)


def _point(layout: Layout, location: Location) -> Point:
    """Where the track passes `location`."""
    x, y = layout.point(location, _FROM_MIDDLE)
    return (x - math.copysign(_FROM_STORE, x), 0) if location[1] == layout.pits else (x, y)


def _path(layout: Layout, start: Location, end: Location) -> str:
    """Path data along the track; the whole loop where `start` is `end`."""
    loop = [(row, index) for row in (0, 1) for index in range(layout.pits + 1)]
    first = loop.index(start)
    steps = (loop.index(end) - first - 1) % len(loop) + 1
    points = (_point(layout, loop[(first + step) % len(loop)]) for step in range(steps + 1))
    return "M" + "L".join(f"{x:g} {y:g}" for x, y in points)
