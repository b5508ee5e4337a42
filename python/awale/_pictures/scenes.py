"""What the picture of a position or a game shows."""

from __future__ import annotations

import reprlib
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, SupportsIndex

from awale import _core
from awale._games.rules import Rules
from awale._games.trace import Location
from awale._games.values import Side, as_side, letter
from awale._games.words import describe, notes_on, plural, replays
from awale._pictures.layout import Layout
from awale._pictures.notebook import Svg
from awale._pictures.styles import STYLES
from awale._pictures.svg import Scene, render

if TYPE_CHECKING:
    from awale._games import Game, Position

_MAX_SIZE = 100_000


class Drawable:
    """The pictures of `Position` and `Game`."""

    __slots__ = ()

    def _scene(self, near: Side) -> tuple[Scene, Side]:
        """What its picture shows with the side `near` at the bottom, and the side to move there."""
        raise NotImplementedError

    def svg(
        self,
        *,
        orientation: SupportsIndex = Side.SOUTH,
        size: SupportsIndex | None = None,
        style: str = "wood",
        highlight: Iterable[SupportsIndex | str] = (),
    ) -> Svg:
        """A picture of the board and any last move, with the side `orientation` at the bottom.

        `size` is its width in pixels. `style` is "wood", or "print" for black on white. `highlight`
        puts a ring round some pits of the side to move, given as numbers or letters.
        """
        scene, turn = self._scene(near := as_side("orientation", orientation))
        if _core._check_text("style", style) not in STYLES:
            raise ValueError(f"style must be 'wood' or 'print', not {reprlib.repr(style)}")
        if not isinstance(highlight, Iterable):
            raise TypeError(f"highlight must be a list of pits, not {reprlib.repr(highlight)}")
        count = scene.layout.pits
        pits = {_core._check_pit("a pit in highlight", pit, count) for pit in highlight}
        scene.style, scene.highlighted = STYLES[style], [(turn ^ near, pit) for pit in sorted(pits)]
        scene.size = None if size is None else _core._check_integer("size", size, 1, _MAX_SIZE)
        return render(scene)

    def _repr_svg_(self) -> str:
        return str(self.svg())

    def _repr_html_(self) -> str:
        return self.svg()._repr_html_()


def game_scene(game: Game, near: Side, names: Sequence[str]) -> Scene:
    """A game's position, with its last move and its outcome. `names` are South's and North's."""
    scene = position_scene(game.position, near, names)
    if game.result != "*":
        scene.badge = game._status()
        # After a majority in Kalah, play goes on.
        scene.mover = None if "Result" in game.tags else scene.mover
    ending = game._why_over()
    scene.caption = ending.capitalize()
    if not game.moves:
        return scene
    move, trace = game.moves[-1], game._trace()

    def on_screen(location: Location) -> Location:
        return location[0] ^ move.side ^ near, location[1]

    scene.played = on_screen((0, move.pit))
    scene.sown = {on_screen(location): seeds for location, seeds in trace.sown}
    scene.captured = {on_screen(location): seeds for location, seeds in trace.captured}
    relays = len(trace.lifts) - 1
    scene.caption = describe([move]) + (f", with {plural(relays, 'relay')}" if relays else "")
    scene.caption += ending and f"; {ending}"
    scene.note = ". ".join(notes_on(game))
    if replays(game) and scene.mover is not None:
        scene.badge = f"{scene.badge} · REPLAY".removeprefix(" · ")
    scene.swept = {
        on_screen((row, index)): seeds
        for row, counts in enumerate(trace.swept)
        for index, seeds in enumerate(counts)
    }
    return scene


def position_scene(position: Position, near: Side, names: Sequence[str]) -> Scene:
    """A position alone. `names` are South's and North's."""
    scene = rows_scene(position.rules, (position.south, position.north), near, names)
    if position.is_over:
        scene.badge = _core._Game(position)._result(None, None)[1]
    else:
        scene.mover = position.turn ^ near
    return scene


def rows_scene(
    rules: Rules, rows: Sequence[Sequence[int]], near: Side, names: Sequence[str]
) -> Scene:
    """South's row and North's, which need not make a valid position."""
    far, (game, options) = 1 - near, rules._named_game()
    return Scene(
        (rows[near], rows[far]),
        (names[near], names[far]),
        Layout(rules.pits),
        title=" · ".join([game, *(f"{name}={value}" for name, value in options.items())]),
        letters={
            (side ^ near, pit): letter(side, pit) for side in Side for pit in range(rules.pits)
        },
    )
