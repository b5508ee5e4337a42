"""Opponents of nine strengths. The core's `engine/levels.rs` says how each level plays."""

from __future__ import annotations

import reprlib
from typing import SupportsIndex, final

from awale import _core, _hints
from awale._games import Game, Position, Rules
from awale._support.arguments import as_integer
from awale._support.chance import as_seed

LEVELS = range(1, 9)
"""The levels that a person can choose from a menu. Level 0 plays at random."""
# A bot's seed moves on by this odd number with each choice.
_SEED_STEP = 0x9E3779B97F4A7C15


@final
class Bot:
    """A computer opponent. `level` runs from 0 (random moves) to 8 (the full engine).

    `bot(game)` returns its pit in a `Game` or a `Position` of any rules. Its games vary, but up to
    level 6, bots with the same `seed` make the same choices on any machine.

    >>> game = Game(Kalah())
    >>> Bot(3, seed=1)(game) in game.legal_moves()
    True
    """

    __module__ = "awale"
    __slots__ = ("_choices", "_engine", "_level", "_seed")

    def __init__(self, level: SupportsIndex, *, seed: SupportsIndex | None = None) -> None:
        self._level = as_level("level", level, lowest=0)
        self._seed = as_seed(seed)
        self._choices = 0
        # The top level's tables grow in here, and are freed with the bot. No other level keeps any.
        self._engine = _core._Engine(None, None, None) if self._level == LEVELS[-1] else None

    def __call__(self, game: Game | Position) -> int:
        if not isinstance(game, Game | Position):
            raise TypeError(f"game must be a Position or a Game, not {reprlib.repr(game)}")
        return self._choose(Game(game) if isinstance(game, Position) else game, self._engine)

    def _choose(self, game: Game, engine: _core._Engine | None) -> int:
        pit = _core._choose(game, self._level, self._next_seed(), engine)
        self._choices += 1
        return pit

    def choose_batch(
        self, rules: Rules, boards: _hints.ArrayLike
    ) -> _hints.NDArray[_hints.np.int8]:
        """A pit for each of n boards, such as those of a `VectorGame`, or -1 for a finished one.

        >>> boards = [[[0, 0, 2, 4], [1, 0, 1, 4]], [[0, 0, 0, 7], [0, 0, 0, 5]]]
        >>> Bot(3).choose_batch(Kalah(3, 2), boards).tolist()
        [2, -1]
        """
        from awale._batch.boards import checked_boards

        checked = checked_boards("boards", boards, rules)
        pits = _core._choose_batch(rules, checked, self._level, self._next_seed(), self._engine)
        self._choices += 1
        return pits

    def _next_seed(self) -> int | None:
        return None if self._seed is None else (self._seed + _SEED_STEP * self._choices) % 2**64

    def _with_seed(self, seed: int) -> Bot:
        """A new bot of the same level, which shares this one's engine."""
        bot = Bot(0, seed=seed)
        bot._level, bot._engine = self._level, self._engine
        return bot

    def _name(self) -> str:
        return f"level {self._level}"

    def __repr__(self) -> str:
        return f"Bot({self._level}{'' if self._seed is None else f', seed={self._seed}'})"

    def __reduce__(self) -> tuple[object, ...]:
        return Bot, (self._level,), (self._seed, self._choices)

    def __setstate__(self, state: tuple[int | None, int]) -> None:
        self._seed, self._choices = state


def as_level(name: str, value: SupportsIndex, *, lowest: int = LEVELS[0]) -> int:
    """The argument `name`, if it is a level."""
    if not lowest <= (level := as_integer(name, value)) <= LEVELS[-1]:
        raise ValueError(f"{name} must be from {lowest} to {LEVELS[-1]}, not {level}")
    return level
