"""Random numbers that a seed repeats on any machine.

Python keeps only `Random.random` the same from version to version, so nothing else is used.
"""

import random
import reprlib
from collections.abc import Sequence
from operator import index
from typing import SupportsIndex, TypeVar

_Item = TypeVar("_Item")


def as_integer(name: str, value: SupportsIndex) -> int:
    """The argument `name`, which may be an integer of any size."""
    try:
        return index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {reprlib.repr(value)}") from None


def as_seed(seed: SupportsIndex | None) -> int | None:
    """The argument `seed`."""
    return None if seed is None else as_integer("seed", seed)


def seeded_random(seed: int | None, stream: int = 0) -> random.Random:
    """One of the many independent generators of a `seed`."""
    return random.Random(None if seed is None else f"{seed:x} {stream}")


def new_seed(rng: random.Random) -> int:
    """A seed for another generator."""
    return int(rng.random() * 2**53)


def choice(rng: random.Random, items: Sequence[_Item]) -> _Item:
    """One of the `items`, each as likely as the others."""
    return items[int(rng.random() * len(items))]
