"""A move as a film: a first picture, and then frames that each redraw a few hollows."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple, TypedDict

from awale._core import Game
from awale._course import Course, last_course
from awale._hints import Spot
from awale._pictures.scenes import position_scene
from awale._pictures.svg import hand, hollow, render, stop
from awale._values import Side

_SEED_MS, _PAUSE_MS, _MOST_MS = 130, 240, 2400
# A longer turn drops several seeds in a frame.
_MOST_FRAMES = 60


class Frame(TypedDict):
    """The hand takes `ms` to reach (`x`, `y`). Then it and some `hollows` are drawn anew."""

    x: float
    y: float
    ms: int
    hand: str
    hollows: list[str]


class Film(TypedDict):
    svg: str
    frames: list[Frame]


class _Change(NamedTuple):
    """The hand drops `seeds` at a `spot` of the mover's board; it lifts a negative number."""

    spot: Spot
    seeds: int
    ms: int


def film(game: Game, near: Side, names: Sequence[str]) -> Film:
    """The last move of `game`."""
    move, before, _, _ = course = last_course(game)
    scene, changes = position_scene(before, near, names), list(_changes(course))
    first, held, frames = str(render(scene)), 0, []
    rows, sown = (list(scene.rows[0]), list(scene.rows[1])), dict[Spot, int]()
    scene.rows, scene.sown, scene.played = rows, sown, (move.side ^ near, move.pit)
    pace = min(1, _MOST_MS / sum(change.ms for change in changes))
    stride = -(-len(changes) // _MOST_FRAMES)
    for start in range(0, len(changes), stride):
        group, spots = changes[start : start + stride], []
        for (row, index), seeds, _ in group:
            spots.append(spot := (row ^ move.side ^ near, index))
            rows[spot[0]][index] += seeds
            sown[spot] = max(sown.get(spot, 0) + seeds, 0)
            held -= seeds
        x, y = stop(spots[-1], scene.pits)
        ms = round(pace * sum(change.ms for change in group))
        hollows = [hollow(scene, spot) for spot in dict.fromkeys(spots)]
        frames.append(Frame(x=x, y=y, ms=ms, hand=hand(held), hollows=hollows))
    return Film(svg=first, frames=frames)


def _changes(course: Course) -> Iterator[_Change]:
    """The sowing with its relays, then the capture, then the sweep."""
    move, before, trace, swept = course
    for lifted, falls in trace.handfuls:
        yield _Change(lifted, -len(falls), _PAUSE_MS)
        yield from (_Change(spot, 1, _SEED_MS) for spot in falls)
    store = before.rules.pits
    if trace.captured:
        yield from (_Change(spot, -seeds, _PAUSE_MS) for spot, seeds in trace.captured[::-1])
        yield _Change((0, store), move.captured, 2 * _PAUSE_MS)
    # Unless each store gets just its own row, the hand gathers both first.
    is_shared = any(sum(counts[:store]) != counts[store] for counts in swept)
    for rows in [(0, 1)] if is_shared else [(0,), (1,)]:
        for row, pit in product(rows, range(store)):
            if swept[row][pit]:
                yield _Change((row, pit), -swept[row][pit], _SEED_MS)
        for row in rows:
            if swept[row][store]:
                yield _Change((row, store), swept[row][store], _PAUSE_MS)
