"""A cursor in a game and its variations, and the navigation and editing done with it."""

from typing import NamedTuple

from awale import _core
from awale._games import Game, Side


class Cursor(NamedTuple):
    """The position after `ply` moves of a line. In a variation, that is at least one."""

    path: tuple[tuple[int, int], ...]
    """From the game to the line: each key in `variations`, with the index in its list."""
    ply: int

    def back(self) -> "Cursor":
        """The cursor before the last move."""
        if self.ply > 1 or not self.path:
            return Cursor(self.path, self.ply - 1)
        return Cursor(self.path[:-1], self.path[-1][0]).back()

    def forward(self) -> "Cursor":
        return Cursor(self.path, self.ply + 1)

    def into_variation(self, index: int) -> "Cursor":
        """The cursor after the first move of a variation on the next move."""
        return Cursor((*self.path, (self.ply + 1, index)), 1)


def end_of(game: Game) -> Cursor:
    return Cursor((), len(game.moves))


def line_at(game: Game, cursor: Cursor) -> Game:
    """The game, or the variation that holds the cursor."""
    for number, index in cursor.path:
        game = game.variations[number][index]
    return game


def up_to(game: Game, cursor: Cursor) -> Game:
    """A new game that ends at the cursor, with no notes. Only a whole game keeps its result."""
    return line_at(game, cursor)._up_to(cursor.ply)


def play(game: Game, cursor: Cursor, pit: int) -> Cursor:
    """Follows a legal move. One that is not there yet lengthens the line, or starts a variation."""
    line = line_at(game, cursor)
    if cursor.ply == len(line.moves):
        line.push(pit)
    return cursor.forward() if line.moves[cursor.ply].pit == pit else _branch(game, cursor, pit)


def follow(game: Game, cursor: Cursor, pits: list[int]) -> Cursor:
    """Follows a legal line, and leaves the game's own moves as they are.

    A variation replaces a move, so one that goes on from the game's end repeats its last move.
    """
    for pit in pits:
        if not game.moves:
            raise ValueError("the game has a result; Undo takes that back")
        if cursor == end_of(game):
            cursor = _branch(game, cursor.back(), game.moves[-1].pit)
        cursor = play(game, cursor, pit)
    return cursor


def _branch(game: Game, cursor: Cursor, pit: int) -> Cursor:
    """Enters the variation on the next move that starts with `pit`, and makes it if need be."""
    line = line_at(game, cursor)
    others = list(line.variations.get(cursor.ply + 1, []))
    for index, other in enumerate(others):
        if [move.pit for move in other.moves[:1]] == [pit]:
            return cursor.into_variation(index)
    if len(cursor.path) == _core._MAX_NESTING:
        raise ValueError(f"variations nest up to {_core._MAX_NESTING} deep")
    line.add_variation(cursor.ply + 1, [pit])
    return cursor.into_variation(len(others))


def promote(game: Game, cursor: Cursor) -> Cursor:
    """Swaps the cursor's variation with the line that it branches from."""
    number, index = cursor.path[-1]
    promoted = Cursor(cursor.path[:-1], number - 1 + cursor.ply)
    # A copy goes first, since the old line's variations may end up nested too deep to be written.
    for each in (game.copy(), game):
        line_at(each, promoted).promote(number, index)
        each.ogn()
    return promoted


def toggle_mark(game: Game, cursor: Cursor, mark: str) -> None:
    """Gives the move before the cursor this mark, or removes it if the move has it already."""
    if mark not in _core._MARKS:
        raise ValueError(f"there is no mark {mark!r:.20}")
    marks = line_at(game, cursor).marks
    if marks.pop(cursor.ply, None) != mark:
        marks[cursor.ply] = mark


def set_comment(game: Game, cursor: Cursor, text: str) -> None:
    """Replaces the comment on the move before the cursor. A blank one removes it."""
    comments = line_at(game, cursor).comments
    if text.strip():
        comments[cursor.ply] = "\n".join(text.strip().splitlines())
    else:
        comments.pop(cursor.ply, None)


def to_undo(game: Game, cursor: Cursor, opponent: Side | None) -> range:
    """The numbers of the moves that Undo takes back: the player's last one, and all after it."""
    moves = line_at(game, cursor).moves
    own = [at for at, move in enumerate(moves, 1) if cursor.path or move.side != opponent]
    return range(own[-1], len(moves) + 1) if own and cursor.ply == len(moves) else range(0)


def has_notes(game: Game, cursor: Cursor, numbers: range) -> bool:
    """Whether taking back these moves of a line would drop a note."""
    line = line_at(game, cursor)
    noted = {*line.comments, *line.marks, *line.variations}
    return any(number in noted for number in numbers) or bool(
        cursor.path and 1 in numbers and 0 in noted
    )


def undo(game: Game, cursor: Cursor, numbers: range) -> Cursor:
    """Takes back the last moves of a line. A variation that has none left goes too."""
    line, before = line_at(game, cursor), Cursor(cursor.path, numbers.start).back()
    for _ in numbers:
        line.pop()
    if cursor.path and not line.moves:
        parent, (number, index) = line_at(game, Cursor(cursor.path[:-1], 0)), cursor.path[-1]
        kept = [other for at, other in enumerate(parent.variations.pop(number)) if at != index]
        parent.variations.update({number: kept} if kept else {})
    return before
