"""Many games in step."""

from __future__ import annotations

from typing import Any, NamedTuple, SupportsIndex

from awale import _core, _hints
from awale._core import IllegalMoveError, Kalah, Oware, Position


class Step(NamedTuple):
    """What a `VectorGame` shows after a step, in new arrays.

    `boards` is (n, 2, pits + 1): the row of the side to move, then the other. `legal` is (n, pits).
    `rewards` is +1, 0 or -1 for the side that has just moved. Where `done` is true, the board,
    the legal moves and the turn are already those of the next game.
    """

    boards: _hints.NDArray[_hints.np.uint8]
    legal: _hints.NDArray[_hints.np.bool_]
    turn: _hints.NDArray[_hints.np.uint8]
    rewards: _hints.NDArray[_hints.np.int8]
    done: _hints.NDArray[_hints.np.bool_]


Step.__module__ = "awale"


class VectorGame:
    """`size` games from `start`, rules or a `Position`, played in step.

    >>> games = VectorGame(Kalah(), 3)
    >>> games.step([0, 2, 5]).turn.tolist()
    [1, 0, 1]
    """

    __module__ = "awale"
    # The slots leave `__dict__` to a caller's own attributes, which a pickle keeps.
    __slots__ = ("__dict__", "__weakref__", "_arrays", "_games", "_pits")

    def __init__(self, start: Kalah | Oware | Position, size: SupportsIndex) -> None:
        from awale._batch import arrays

        self._arrays = arrays  # An import at every step would be felt.
        self._games = _core._Games(start, size)
        self._pits = self._games.start.rules.pits

    def reset(self) -> Step:
        """Put every game back at the start."""
        step, arrays = self._blank()
        self._games.reset(arrays)
        return step

    def step(self, pits: _hints.ArrayLike) -> Step:
        """Play one pit in each game. A game that ends starts again in the same step.

        An illegal move raises `IllegalMoveError`, and then no game advances.
        """
        moves, size = self._arrays.integers("pits", pits), self._games.size
        if moves.shape != (size,):
            raise ValueError(f"pits must have shape ({size},), not {moves.shape}")
        step, arrays = self._blank()
        refused = self._games.step(self._arrays.as_moves(moves), arrays)
        if refused:
            game, position = refused
            try:
                position.play(moves.item(game))
                raise IllegalMoveError("pits changed during the step")
            except IllegalMoveError as error:
                raise IllegalMoveError(f"game {game}: {error}") from None
        return step

    def _blank(self) -> tuple[Step, tuple[_hints.NDArray[Any], ...]]:
        """A new step, and its arrays as the core fills them."""
        np, size, pits = self._arrays.np, self._games.size, self._pits
        step = Step(
            np.empty((size, 2, pits + 1), np.uint8),
            np.empty((size, pits), np.bool_),
            np.empty(size, np.uint8),
            np.zeros(size, np.int8),
            np.zeros(size, np.bool_),
        )
        legal, done = step.legal.view(np.uint8), step.done.view(np.uint8)
        return step, (step.boards, legal, step.turn, step.rewards, done)

    def __repr__(self) -> str:
        return f"<VectorGame of {self._games.size} games of {self._games.start.rules}>"

    def __getstate__(self) -> tuple[Position, int, str, dict[str, Any]]:
        return self._games.start, self._games.size, self._games.save(), vars(self)

    def __setstate__(self, state: tuple[Position, int, str, dict[str, Any]]) -> None:
        start, size, text, attributes = state
        VectorGame.__init__(self, start, size)
        self._games.restore(text)
        vars(self).update(attributes)
