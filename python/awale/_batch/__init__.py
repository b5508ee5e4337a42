"""NumPy batches. NumPy itself is imported by the first call that needs it."""

from awale._batch.games import Step, VectorGame
from awale._batch.transitions import Transition, step_batch
from awale._batch.turns import play_batch

__all__ = ["Step", "Transition", "VectorGame", "play_batch", "step_batch"]
