"""Where the parts of a board lie. The origin is the middle of the board."""

from typing import NamedTuple

from awale._games.trace import Location

Point = tuple[float, float]
Box = tuple[float, float, float, float]  # its centre, its width and its height


class Layout(NamedTuple):
    """A board lies with its near row at the bottom, or stands `upright` with that row on the left.

    Lengths are measured along the rows and across them. Sowing is anticlockwise either way.
    """

    pits: int
    upright: bool = False
    has_track: bool = False  # The track of arrows needs room between the rows.

    @property
    def pitch(self) -> float:
        """From the centre of a pit to the next."""
        return 74 if self.upright else 100

    @property
    def inner_edge(self) -> float:
        """From the middle of the board to the nearer end of a pit."""
        return 44 if self.has_track else 11

    @property
    def outer_edge(self) -> float:
        return self.inner_edge + (112 if self.upright or self.has_track else 124)

    @property
    def size(self) -> Point:
        length = 2 * self._along((0, self.pits)) + self.pitch + 26
        return self.turned(length, 2 * (self.outer_edge + 68))

    def hollow(self, location: Location) -> Box:
        """A pit or a store."""
        inner = -self.outer_edge if location[1] == self.pits else self.inner_edge
        centre = self.point(location, (inner + self.outer_edge) / 2)
        return *centre, *self.turned(
            self.pitch - (6 if self.upright else 9), self.outer_edge - inner
        )

    def point(self, location: Location, across: float) -> Point:
        """The point in line with a pit or a store, this far from the middle towards its owner."""
        along, across = self._along(location), -across if location[0] else across
        return (-across, along) if self.upright else (along, across)

    def _along(self, location: Location) -> float:
        row, index = location
        store_gap = (24 if self.has_track else 5) if index == self.pits else 0
        return (self.pitch * (index - (self.pits - 1) / 2) + store_gap) * (-1 if row else 1)

    def turned(self, along: float, across: float) -> Point:
        return (across, along) if self.upright else (along, across)
