"""Names for the type checker."""

from collections.abc import Iterator
from typing import Any, Protocol, SupportsIndex


class Row(Protocol):
    """Counts read by position: a list, a tuple, a NumPy array or a pandas Series."""

    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[SupportsIndex]: ...
    def __getitem__(self, index: int, /) -> Any: ...


# (row, index) on a board: row 0 is the mover's, and the index after the last pit is its store.
Spot = tuple[int, int]
# Each spot sown with its seeds, in sowing order, and the spot of the last seed.
Trace = tuple[list[tuple[Spot, int]], Spot | None]
