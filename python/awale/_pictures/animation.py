"""The animation of a move: a first picture, and then frames that each redraw a few pits."""

from collections.abc import Iterator, Sequence
from itertools import cycle, islice, product
from typing import NamedTuple, TypedDict

from awale._games import Game, Move, Side
from awale._games.trace import Location, Trace
from awale._pictures.layout import Layout
from awale._pictures.scenes import position_scene
from awale._pictures.svg import draw_pit, hand, render_bare

_SEED_MS, _PAUSE_MS, _MAX_MS = 130, 240, 2400
# A longer turn drops several seeds in a frame.
_MAX_FRAMES = 60


class Frame(TypedDict):
    """The hand takes `ms` to reach (`x`, `y`). Then it and some `pits` are drawn anew."""

    x: float
    y: float
    ms: int
    hand: str
    pits: list[str]


class Animation(TypedDict):
    svg: str
    frames: list[Frame]


class _Change(NamedTuple):
    """The hand drops `seeds` at a `location` of the mover's board, or lifts them if negative."""

    location: Location
    seeds: int
    ms: int


def animate(game: Game, near: Side, names: Sequence[str], layout: Layout) -> Animation:
    """The last move of `game`."""
    move, before = game.moves[-1], game._up_to(len(game.moves) - 1).position
    scene = position_scene(before, near, names)
    scene.layout, changes = layout, list(_changes(move, game._trace(), layout.pits))
    first, held, frames = render_bare(scene), 0, []
    rows, sown = (list(scene.rows[0]), list(scene.rows[1])), dict[Location, int]()
    scene.rows, scene.sown, scene.played = rows, sown, (move.side ^ near, move.pit)
    pace = min(1, _MAX_MS / sum(change.ms for change in changes))
    stride = -(-len(changes) // _MAX_FRAMES)
    for start in range(0, len(changes), stride):
        group, locations = changes[start : start + stride], []
        for (row, index), seeds, _ in group:
            locations.append(location := (row ^ move.side ^ near, index))
            rows[location[0]][index] += seeds
            sown[location] = max(sown.get(location, 0) + seeds, 0)
            held -= seeds
        x, y = layout.point(locations[-1], layout.inner_edge)
        ms = round(pace * sum(change.ms for change in group))
        pits = [draw_pit(scene, location) for location in dict.fromkeys(locations)]
        frames.append(Frame(x=x, y=y, ms=ms, hand=hand(held, scene.style), pits=pits))
    return Animation(svg=first, frames=frames)


def _changes(move: Move, trace: Trace, pits: int) -> Iterator[_Change]:
    """The sowing with its relays, then the capture, then the sweep."""
    for lifted, seeds, lap in trace.lifts:
        yield _Change(lifted, -seeds, _PAUSE_MS)
        yield from (_Change(location, 1, _SEED_MS) for location in islice(cycle(lap), seeds))
    store, swept = pits, trace.swept
    if trace.captured:
        yield from (
            _Change(location, -seeds, _PAUSE_MS) for location, seeds in trace.captured[::-1]
        )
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
