"""Random numbers that a seed repeats on any machine.

Python keeps only `Random.random` the same from version to version, so nothing else is used.
"""

import random
from collections.abc import Sequence
from typing import SupportsIndex, TypeVar

from awale._support.arguments import as_integer

_Item = TypeVar("_Item")


def as_seed(seed: SupportsIndex | None) -> int | None:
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
