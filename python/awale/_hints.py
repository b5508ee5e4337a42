"""Names for annotations. Those from an extra are imported only when they are looked up.

This module cannot move into a subpackage: `typing.get_type_hints` looks for the name `_hints` in
`awale`, which is the `__module__` of the public classes.
"""

from collections.abc import Iterator
from importlib import import_module
from typing import TYPE_CHECKING, Any, Protocol, SupportsIndex

_HOMES = {
    "AECEnv": "pettingzoo",
    "ArrayLike": "numpy.typing",
    "Env": "gymnasium",
    "NDArray": "numpy.typing",
    "np": "awale._batch.arrays",
}

if TYPE_CHECKING:
    import numpy as np
    from gymnasium import Env
    from numpy.typing import ArrayLike, NDArray
    from pettingzoo import AECEnv

    __all__ = ["AECEnv", "ArrayLike", "Counts", "Env", "NDArray", "np"]
else:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)


class Counts(Protocol):
    """A row read by position: a list, a tuple, a NumPy array or a pandas Series."""

    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[SupportsIndex]: ...
    def __getitem__(self, index: int, /) -> Any: ...
