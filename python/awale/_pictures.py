"""What each picture shows."""

from collections.abc import Mapping
from operator import index
from typing import SupportsIndex

from awale import _core
from awale._core import Game, Position
from awale._svg import Scene, Svg, render
from awale._types import Row, Spot
from awale._values import Move, Side

_PUZZLE_NAMES, _PUZZLE_WORDS = ("Me", "Opponent"), ("bowl", "reserve")
_REASONS = {
    "empty_row": "a row is empty",
    "majority": "a store has over half",
    "no_move": "no move is left",
    "repetition": "the position repeated",
}


def draw(op_bowls: Row, my_bowls: Row, num: SupportsIndex | None = None) -> Svg:
    """Draw the puzzle's board, with my row at the bottom.

    With `num`, draw the board after that turn: the bowl played, the path of its grains, and REPLAY
    if it is earned. Arguments and errors are those of `play`.

    >>> "REPLAY" in draw([5, 1, 0, 6, 2, 2, 3], [3, 4, 0, 3, 3, 2, 2], 3)
    True
    """
    if num is None:
        _core.play(op_bowls, my_bowls, 0)  # Raises for a bad board.
        rows = [index(count) for count in my_bowls], [index(count) for count in op_bowls]
        return render(Scene(rows, _PUZZLE_NAMES, _PUZZLE_WORDS, "Grains travel anticlockwise"))
    op_after, my_after, replay = _core.play(op_bowls, my_bowls, num)
    sown, last = _core._turn_sowing(op_bowls, my_bowls, num)
    grains = _some(sum(count for _, count in sown), "grain")
    scene = Scene(
        (my_after, op_after),
        _PUZZLE_NAMES,
        _PUZZLE_WORDS,
        caption=f"After sowing {grains} from bowl {index(num)}",
        badge="REPLAY" if replay else "",
        played=(0, index(num)),
        sown=dict(sown),
        last=last,
    )
    return render(scene)


def position_svg(position: Position, near: int) -> Svg:
    """The picture of a position, with the side `near` at the bottom."""
    return render(_position_scene(position, Side(near), {}))


def game_svg(game: Game, near: int) -> Svg:
    """The picture of a game, with the side `near` at the bottom."""
    return render(game_scene(game, Side(near)))


def game_scene(game: Game, near: Side) -> Scene:
    """A game's position, with its players, its last move and its outcome."""
    scene = _position_scene(game.position, near, game.tags)
    ending = _REASONS[game.outcome.reason] if game.outcome else ""
    scene.caption = ending.capitalize()
    if not game.moves:
        return scene
    before = game.copy()
    move = before.pop()
    (sown, last), captured = before.position._trace(move.pit)

    def seen(spot: Spot) -> Spot:
        return spot[0] ^ move.side ^ near, spot[1]

    scene.played, scene.last = seen((0, move.pit)), last and seen(last)
    scene.sown = {seen(spot): seeds for spot, seeds in sown}
    scene.captured = {seen(spot): seeds for spot, seeds in captured}
    scene.caption = describe(move) + (ending and f"; {ending}")
    scene.badge = "REPLAY" if move.replay and not game.outcome else ""
    return scene


def describe(move: Move) -> str:
    """A move in words."""
    capture = f" and captured {_some(move.captured, 'seed')}" if move.captured else ""
    return f"{move.side.name.title()} played pit {move.pit}{capture}"


def _position_scene(position: Position, near: Side, tags: Mapping[str, str]) -> Scene:
    rows, far = (position.south, position.north), Side(1 - near)

    def name(side: Side) -> str:
        title = side.name.title()
        return f"{title} ({_clip(str(tags[title]), 24)})" if tags.get(title) else title

    return Scene(
        (rows[near], rows[far]),
        (name(near), name(far)),
        mover=None if position.is_over else position.turn ^ near,
        result=position._status() if position.is_over else "",
    )


def _clip(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def _some(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
