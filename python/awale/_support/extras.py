"""Optional dependencies."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def needs(feature: str, package: str, extra: str) -> Iterator[None]:
    """Makes a failed import say what to install."""
    try:
        yield
    except ImportError as error:
        raise ImportError(
            f"{feature} needs {package}: run `pip install {package}`, "
            f'or `pip install ".[{extra}]"` in a clone of awale',
            name=error.name,
        ) from error
