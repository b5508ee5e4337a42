"""The plain values that the core returns. They pickle by field, under their public names.

The core fills their fields in directly, in the order given here, and runs no `__init__`.
"""

import math
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, Literal, SupportsIndex

from awale import _core

# No value lies outside these bounds.
_UNBOUNDED = -_core._MAX_SEEDS, _core._MAX_SEEDS


class Side(IntEnum):
    """A player. South moves first."""

    __module__ = "awale"

    SOUTH = 0
    NORTH = 1

    @property
    def other(self) -> "Side":
        """The opponent."""
        return Side(1 - self)


def as_side(name: str, value: SupportsIndex) -> Side:
    return Side(_core._check_integer(name, value, 0, 1))


@dataclass(frozen=True)
class Move:
    """A move that was played: `pit` is in the row of `side`.

    `captured` counts the seeds that it captured, the last seed included. The seeds that are
    swept up at the end of a game do not count. `replay` tells whether the same side moves next.
    """

    __module__ = "awale"

    side: Side
    pit: int
    captured: int
    replay: bool

    @property
    def letter(self) -> str:
        """The pit as in a record: from "A" for South, and from "a" for North."""
        return letter(self.side, self.pit)


def letter(side: Side, pit: int) -> str:
    """The letter of one side's pit."""
    return chr(ord("a" if side else "A") + pit)


@dataclass(frozen=True)
class Outcome:
    """How a game ended. `winner` is None for a draw, and `scores` is (South, North)."""

    __module__ = "awale"

    winner: Side | None
    scores: tuple[int, int]
    reason: Literal["empty_row", "empty_board", "majority", "no_move", "repetition"]


@dataclass(frozen=True)
class Analysis:
    """What the engine found.

    `move` is the best pit, or None at the end of a game. `value` is how many seeds the side to move
    will be ahead at the end, and `exact` tells whether that is proven. `line` lists the best play
    from here, and `whole_turn` is its first move with any replays. `depth` is how many turns a
    search looked ahead, or the length of a solved line. `nodes` counts the positions searched.
    `bounds` are the least and the most that the value is proven to be, and `estimate` is the value
    before it is rounded.
    """

    __module__ = "awale"

    move: int | None
    value: int
    exact: bool
    line: list[int] = field(hash=False)
    depth: int
    nodes: int
    whole_turn: list[int] = field(default_factory=list, compare=False)
    bounds: tuple[int, int] = field(default=_UNBOUNDED, compare=False)
    estimate: float = field(default=math.nan, compare=False)

    def __post_init__(self) -> None:
        """Fills in what `value` and `exact` imply."""
        if self.exact:
            vars(self)["bounds"] = self.value, self.value
        if math.isnan(self.estimate):
            vars(self)["estimate"] = float(self.value)

    def __setstate__(self, state: dict[str, Any]) -> None:
        # An older pickle lacks the last fields, which get their defaults.
        vars(self).update(vars(Analysis(**state)))
