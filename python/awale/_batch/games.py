"""Many games in step."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple, SupportsIndex

from awale import _core, _hints
from awale._games import Position, Rules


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
    """`size` games that all move in one call. `start` is rules or a `Position`.

    >>> games = VectorGame(Kalah(), 3)
    >>> games.step([0, 2, 5]).turn.tolist()
    [1, 0, 1]
    """

    __module__ = "awale"
    # The slots leave `__dict__` to a caller's own attributes, which a pickle keeps.
    __slots__ = ("__dict__", "__weakref__", "_arrays", "_games", "_pits")

    def __init__(self, start: Rules | Position, size: SupportsIndex) -> None:
        from awale._batch import arrays

        self._arrays = arrays  # An import at every step would be felt.
        self._games = _core._VectorGame(start, size)
        self._pits = self._games.start.rules.pits

    def reset(
        self,
        starts: _hints.ArrayLike | Position | Sequence[Position] | None = None,
        where: _hints.ArrayLike | None = None,
    ) -> Step:
        """Restart all the games, or only those for which the mask `where` is true.

        `starts` gives those games new starts, which they also use from then on. It is one
        `Position`, or a board or a `Position` for every game. South is to move on a board.
        """
        from awale._batch.starts import as_mask, as_starts

        np, size = self._arrays.np, self._games.size
        mask = np.ones(size, np.bool_) if where is None else as_mask(where, size)
        new = None if starts is None else as_starts(starts, self._games.start.rules, mask)
        step, arrays = self._blank()
        self._games.reset(mask.view(np.uint8), new, arrays)
        return step

    @property
    def final_boards(self) -> _hints.NDArray[_hints.np.uint8]:
        """The last board of each game that the latest `step` ended, its last mover's row first.

        It is a new array of (n, 2, pits + 1), with zeros for the other games.
        """
        from awale._batch.arrays import np

        boards = np.zeros((self._games.size, 2, self._pits + 1), np.uint8)
        self._games.final_boards(boards)
        return boards

    def step(self, pits: _hints.ArrayLike) -> Step:
        """Play one pit in each game. A game that ends starts again in the same step.

        An illegal move raises `IllegalMoveError`, and then no game advances.
        """
        moves, size = self._arrays.integers("pits", pits), self._games.size
        if moves.shape != (size,):
            raise ValueError(f"pits must have shape ({size},), not {moves.shape}")
        step, arrays = self._blank()
        if illegal := self._games.step(self._arrays.as_pits(moves), arrays):
            from awale._batch.boards import refusal

            game, position = illegal
            raise refusal(f"game {game}", position, moves.item(game))
        return step

    def _blank(self) -> tuple[Step, tuple[_hints.NDArray[Any], ...]]:
        """A new step, and its arrays as the core fills them."""
        np, size, pits = self._arrays.np, self._games.size, self._pits
        byte, flag = self._arrays.BYTE, self._arrays.FLAG
        boards, turn = np.empty((size, 2, pits + 1), byte), np.empty(size, byte)
        legal, done = np.empty((size, pits), flag), np.zeros(size, flag)
        rewards = np.zeros(size, np.int8)
        step = Step(boards, legal, turn, rewards, done)
        return step, (boards, legal.view(byte), turn, rewards, done.view(byte))

    def __repr__(self) -> str:
        return f"<VectorGame of {self._games.size} games of {self._games.start.rules}>"

    def __getstate__(self) -> tuple[Position, int, str, dict[str, Any]]:
        return self._games.start, self._games.size, self._games.save(), vars(self)

    def __setstate__(self, state: tuple[Position, int, str, dict[str, Any]]) -> None:
        start, size, text, attributes = state
        VectorGame.__init__(self, start, size)
        self._games.restore(text)
        vars(self).update(attributes)
