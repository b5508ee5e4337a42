"""Where the seeds of a move went."""

from typing import NamedTuple

# (row, index) on a board: row 0 is the mover's, and the index after the last pit is its store.
Location = tuple[int, int]


class Trace(NamedTuple):
    """The core's `rules/trace.rs` explains the fields."""

    lifts: list[tuple[Location, int, list[Location]]]  # Each pit, its seeds and their first lap.
    sown: list[tuple[Location, int]]
    last: Location | None
    lapped: bool
    captured: list[tuple[Location, int]]
    spared: bool
    swept: list[list[int]]
