"""`draw`, the picture of the puzzle."""

import reprlib
from collections.abc import Sequence
from typing import SupportsIndex

from awale import _core
from awale._games.trace import Location, Trace
from awale._games.words import plural, short_name
from awale._hints import Counts
from awale._pictures.layout import Layout
from awale._pictures.notebook import Svg
from awale._pictures.svg import Scene, render
from awale._pictures.track import arrows, sowing
from awale._support.arguments import is_flag


def draw(
    op_bowls: Counts,
    my_bowls: Counts,
    num: SupportsIndex | None = None,
    *,
    names: Sequence[str] = ("Opponent", "Me"),
    flipped: bool = False,
) -> Svg:
    """Draw the puzzle's board, with my row at the bottom, or at the top if `flipped`.

    `names` are those of the owners of `op_bowls` and `my_bowls`. With `num`, draw the board after
    that turn: the bowl played, the path of its grains, and REPLAY if it is earned. The rows and
    `num` are checked as in `play`.

    >>> "REPLAY" in draw([5, 1, 0, 6, 2, 2, 3], [3, 4, 0, 3, 3, 2, 2], 3)
    True

    True or False in place of `num` is the replay flag of a turn already played, so the rows are
    drawn as they are.

    >>> "REPLAY" in draw(*play([5, 1, 0, 6, 2, 2, 3], [3, 4, 0, 3, 3, 2, 2], 3))
    True
    """
    (op_name, my_name), flipped = _two_names(names), _core._check_flag("flipped", flipped)

    def scene_of(op: list[int], my: list[int], caption: str, *, replay: bool) -> Scene:
        rows, owners = ((op, my), (op_name, my_name)) if flipped else ((my, op), (my_name, op_name))
        layout, badge = Layout(len(my) - 1, has_track=True), "REPLAY" if replay else ""
        return Scene(rows, owners, layout, ("bowl", "reserve"), caption=caption, badge=badge)

    def on_screen(location: Location) -> Location:
        return location[0] ^ flipped, location[1]

    if num is None or is_flag(num):
        op, my = _core._check_board(op_bowls, my_bowls)
        scene = scene_of(op, my, "Grains travel anticlockwise", replay=bool(num))
        return render(scene, "".join(arrows(scene)))
    op, my, replay = _core.play(op_bowls, my_bowls, num)
    trace = Trace(*_core._puzzle_trace(op_bowls, my_bowls, num))
    (_, bowl), count, _ = trace.lifts[0]
    caption = f"After sowing {plural(count, 'grain')} from bowl {bowl}"
    scene = scene_of(op, my, caption, replay=replay)
    scene.played = played = on_screen((0, bowl))
    scene.sown = {on_screen(location): grains for location, grains in trace.sown}
    path = sowing(scene, played, on_screen(trace.last), lapped=trace.lapped) if trace.last else ()
    return render(scene, "".join([*arrows(scene), *path]))


def _two_names(names: object) -> list[str]:
    shown = reprlib.repr(names)
    if not isinstance(names, tuple | list) or not all(isinstance(name, str) for name in names):
        raise TypeError(f"names must be a tuple of two str, not {shown}")
    if len(names) != 2:
        raise ValueError(f"names must be two, the opponent's and then mine, not {shown}")
    return [short_name(name) for name in names]
