"""A place in a game and its variations, and the moves from one place to another."""

from typing import NamedTuple

from awale import _core
from awale._core import Game
from awale._values import Side


class Place(NamedTuple):
    """The position after `ply` moves of a line. In a variation, that is at least one."""

    path: tuple[tuple[int, int], ...]
    """From the game to the line: each key in `variations`, with the index in its list."""
    ply: int

    def back(self) -> "Place":
        """The place before the last move."""
        if self.ply > 1 or not self.path:
            return Place(self.path, self.ply - 1)
        return Place(self.path[:-1], self.path[-1][0]).back()

    def forward(self) -> "Place":
        return Place(self.path, self.ply + 1)

    def instead(self, index: int) -> "Place":
        """The place after the first move of a variation on the next move."""
        return Place((*self.path, (self.ply + 1, index)), 1)


def end_of(game: Game) -> Place:
    """The latest position of the game itself."""
    return Place((), len(game.moves))


def line_at(game: Game, place: Place) -> Game:
    """The game, or the variation that holds the place."""
    for number, index in place.path:
        game = game.variations[number][index]
    return game


def up_to(game: Game, place: Place) -> Game:
    """A new game that ends at the place, with no notes. Only the latest position has the result."""
    return line_at(game, place)._up_to(place.ply)


def play(game: Game, place: Place, pit: int) -> Place:
    """Follows a legal move. One that is not there yet lengthens the line, or starts a variation."""
    line = line_at(game, place)
    if place.ply == len(line.moves):
        line.push(pit)
    if line.moves[place.ply].pit == pit:
        return place.forward()
    others = list(line.variations.get(place.ply + 1, []))
    for index, other in enumerate(others):
        if [move.pit for move in other.moves[:1]] == [pit]:
            return place.instead(index)
    if len(place.path) == _core._MAX_NESTING:
        raise ValueError(f"Variations nest up to {_core._MAX_NESTING} deep")
    variation = line._variation(place.ply + 1)
    variation.push(pit)
    line.variations[place.ply + 1] = [*others, variation]
    return place.instead(len(others))


def to_undo(game: Game, place: Place, opponent: Side | None) -> range:
    """The numbers of the moves that Undo takes back: the player's last one, and all after it."""
    moves = line_at(game, place).moves
    own = [at for at, move in enumerate(moves, 1) if place.path or move.side != opponent]
    return range(own[-1], len(moves) + 1) if own and place.ply == len(moves) else range(0)


def has_notes(game: Game, place: Place, numbers: range) -> bool:
    """Whether taking back these moves of a line would drop a note."""
    line = line_at(game, place)
    noted = {*line.comments, *line.marks, *line.variations}
    return any(number in noted for number in numbers) or bool(
        place.path and 1 in numbers and 0 in noted
    )


def undo(game: Game, place: Place, numbers: range) -> Place:
    """Takes back the last moves of a line. A variation that has none left goes too."""
    line, before = line_at(game, place), Place(place.path, numbers.start).back()
    for _ in numbers:
        line.pop()
    if place.path and not line.moves:
        parent, (number, index) = line_at(game, Place(place.path[:-1], 0)), place.path[-1]
        kept = [other for at, other in enumerate(parent.variations.pop(number)) if at != index]
        parent.variations.update({number: kept} if kept else {})
    return before
