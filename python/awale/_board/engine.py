"""The one engine of a board: for its opponent, hints, reviews and analysis."""

import threading

from awale._engine import Engine
from awale._tablebase import Tablebase

# Jupyter keeps every board alive, even after its cell has run again. So a board that has not needed
# its engine for this long lets go of it.
IDLE_SECONDS = 120.0


class BoardEngine:
    """Holds an engine for as long as it is in use."""

    def __init__(self, tablebase: Tablebase | None = None) -> None:
        self._tablebase = tablebase
        self._engine: Engine | None = None
        self._timer = threading.Timer(0, self.free)

    def get(self) -> Engine:
        """The engine, or a new one if the last has been freed."""
        self._timer.cancel()
        engine = self._engine = self._engine or Engine(tablebase=self._tablebase)
        self._timer = threading.Timer(IDLE_SECONDS, self.free)
        self._timer.daemon = True
        self._timer.start()
        return engine

    def free(self) -> None:
        """Gives back the engine's memory. Work that is running keeps it until it stops."""
        self._timer.cancel()
        self._engine = None
