"""What each picture shows."""

from collections.abc import Sequence
from typing import SupportsIndex

from awale import _core
from awale._core import Game, Kalah, Oware, Position
from awale._games.values import Side, letter
from awale._games.words import describe, notes_on, player, plural, replays
from awale._hints import Counts, Location
from awale._pictures.svg import Scene, Svg, render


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
    trace = _core._Trace.of_turn(op_bowls, my_bowls, num)
    (_, bowl), count, _ = trace.lifts[0]
    grains = plural(count, "grain")
    scene = _puzzle_scene(op, my, f"After sowing {grains} from bowl {bowl}", replay=replay)
    scene.played, scene.sown, scene.last = (0, bowl), dict(trace.sown), trace.last
    scene.lapped = trace.lapped
    return render(scene)


def _puzzle_scene(op: list[int], my: list[int], caption: str, *, replay: bool) -> Scene:
    badge = "REPLAY" if replay else ""
    return Scene((my, op), ("Me", "Opponent"), ("bowl", "reserve"), caption, badge)


def position_svg(self: Position, *, orientation: SupportsIndex = Side.SOUTH) -> Svg:
    """A picture of the board, with the side `orientation` at the bottom."""
    near = Side(_core._check_side("orientation", orientation))
    return render(position_scene(self, near, [player(side, {}) for side in Side]))


def game_svg(self: Game, *, orientation: SupportsIndex = Side.SOUTH) -> Svg:
    """A picture of the board and the last move, with the side `orientation` at the bottom."""
    # A copy, because another thread may be playing.
    game, near = self.copy(), Side(_core._check_side("orientation", orientation))
    return render(game_scene(game, near, [player(side, game.tags) for side in Side]))


def game_scene(game: Game, near: Side, names: Sequence[str]) -> Scene:
    """A game's position, with its last move and its outcome. `names` are South's and North's."""
    scene = position_scene(game.position, near, names)
    if game.result != "*":
        _show_result(scene, game, near)
        # After a majority in Kalah, play goes on.
        scene.mover = None if "Result" in game.tags else scene.mover
    ending = game._why_over()
    scene.caption = ending.capitalize()
    if not game.moves:
        return scene
    move, trace = game.moves[-1], game._trace()

    def on_screen(location: Location) -> Location:
        return location[0] ^ move.side ^ near, location[1]

    scene.played, scene.last = on_screen((0, move.pit)), trace.last and on_screen(trace.last)
    scene.sown = {on_screen(location): seeds for location, seeds in trace.sown}
    scene.captured = {on_screen(location): seeds for location, seeds in trace.captured}
    scene.lapped = trace.lapped
    relays = len(trace.lifts) - 1
    scene.caption = describe([move]) + (f", with {plural(relays, 'relay')}" if relays else "")
    scene.caption += ending and f"; {ending}"
    scene.badge = "REPLAY" if replays(game) and scene.mover is not None else ""
    scene.note = ". ".join(notes_on(game))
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
        _show_result(scene, Game(position), near)
    else:
        scene.mover = position.turn ^ near
    return scene


def rows_scene(
    rules: Kalah | Oware, rows: Sequence[Sequence[int]], near: Side, names: Sequence[str]
) -> Scene:
    """South's row and North's, which need not make a valid position."""
    far, options = 1 - near, [f"{name}={value}" for name, value in rules._options().items()]
    return Scene(
        (rows[near], rows[far]),
        (names[near], names[far]),
        title=" · ".join([type(rules).__name__, *options]),
        letters={
            (side ^ near, pit): letter(side, pit) for side in Side for pit in range(rules.pits)
        },
    )


def _show_result(scene: Scene, game: Game, near: Side) -> None:
    """The result stands beside the winner, or at the top for a draw."""
    near_wins = game.result == ("1-0" if near == Side.SOUTH else "0-1")
    scene.result, scene.result_row = game._status(), 0 if near_wins else 1
