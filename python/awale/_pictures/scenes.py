"""What each picture shows."""

import re
from collections.abc import Mapping
from typing import SupportsIndex

from awale import _core
from awale._core import Game, Position
from awale._hints import Counts, Spot
from awale._pictures.svg import Scene, Svg, render
from awale._values import Move, Side

_REASONS = {
    "empty_row": "a row is empty",
    "majority": "a store has over half",
    "no_move": "no move is left",
    "repetition": "the position repeated",
}


def draw(op_bowls: Counts, my_bowls: Counts, num: SupportsIndex | None = None) -> Svg:
    """Draw the puzzle's board, with my row at the bottom.

    With `num`, draw the board after that turn: the bowl played, the path of its grains, and REPLAY
    if it is earned. Arguments and errors are those of `play`.

    >>> "REPLAY" in draw([5, 1, 0, 6, 2, 2, 3], [3, 4, 0, 3, 3, 2, 2], 3)
    True

    True or False in place of `num` is the replay flag of a turn already played, so the rows are
    drawn as they are.

    >>> "REPLAY" in draw(*play([5, 1, 0, 6, 2, 2, 3], [3, 4, 0, 3, 3, 2, 2], 3))
    True
    """
    if num is None or _core._is_flag(num):
        op, my = _core._check_board(op_bowls, my_bowls)
        return render(_puzzle_scene(op, my, "Grains travel anticlockwise", replay=bool(num)))
    op, my, replay = _core.play(op_bowls, my_bowls, num)
    bowl, trace = _core._check_num(num), _core._trace_turn(op_bowls, my_bowls, num)
    grains = some(sum(count for _, count in trace.sown), "grain")
    scene = _puzzle_scene(op, my, f"After sowing {grains} from bowl {bowl}", replay=replay)
    scene.played, scene.sown, scene.last = (0, bowl), dict(trace.sown), trace.last
    scene.lapped = trace.lapped
    return render(scene)


def _puzzle_scene(op: list[int], my: list[int], caption: str, *, replay: bool) -> Scene:
    badge = "REPLAY" if replay else ""
    return Scene((my, op), ("Me", "Opponent"), ("bowl", "reserve"), caption, badge)


def position_svg(self: Position, *, orientation: SupportsIndex = Side.SOUTH) -> Svg:
    """A picture of the board, with the side `orientation` at the bottom."""
    return render(_position_scene(self, Side(_core._check_side("orientation", orientation)), {}))


def game_svg(self: Game, *, orientation: SupportsIndex = Side.SOUTH) -> Svg:
    """A picture of the board and the last move, with the side `orientation` at the bottom."""
    # A copy, because another thread may be playing.
    return render(game_scene(self.copy(), Side(_core._check_side("orientation", orientation))))


def game_scene(game: Game, near: Side) -> Scene:
    """A game's position, with its players, its last move and its outcome."""
    scene = _position_scene(game.position, near, game.tags)
    if game.result != "*":
        scene.mover, scene.result = None, game._status()
    ending = _REASONS[game.outcome.reason] if game.outcome else ""
    scene.caption = ending.capitalize()
    if not game.moves:
        return scene
    before = game.copy()
    move = before.pop()
    trace = _core._trace_move(before.position, move.pit)

    def seen(spot: Spot) -> Spot:
        return spot[0] ^ move.side ^ near, spot[1]

    scene.played, scene.last = seen((0, move.pit)), trace.last and seen(trace.last)
    scene.sown = {seen(spot): seeds for spot, seeds in trace.sown}
    scene.captured = {seen(spot): seeds for spot, seeds in trace.captured}
    scene.lapped = trace.lapped
    relays = f", with {some(trace.relays, 'relay')}" if trace.relays else ""
    scene.caption = describe(move) + relays + (ending and f"; {ending}")
    scene.badge = "REPLAY" if move.replay and not scene.result else ""
    return scene


def describe(move: Move) -> str:
    """A move in words."""
    capture = f" and captured {some(move.captured, 'seed')}" if move.captured else ""
    return f"{move.side.name.title()} played pit {move.pit}{capture}"


def _position_scene(position: Position, near: Side, tags: Mapping[str, str]) -> Scene:
    rows, far = (position.south, position.north), Side(1 - near)
    return Scene(
        (rows[near], rows[far]),
        (player(near, tags), player(far, tags)),
        mover=None if position.is_over else position.turn ^ near,
        result=position._status() if position.is_over else "",
    )


def player(side: Side, tags: Mapping[str, str]) -> str:
    """A side, with the start of its player's name if the tags give one."""
    title = side.name.title()
    name = re.sub(r"[\x00-\x1f\x7f-\x9f]+", " ", str(tags.get(title) or "")).strip()
    return f"{title} ({name if len(name) <= 24 else name[:23] + '…'})" if name else title


def some(count: int, noun: str) -> str:
    """A count and its noun."""
    return f"{count} {noun}{'' if count == 1 else 's'}"
