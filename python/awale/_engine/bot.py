"""Opponents of nine strengths. The core's `engine/levels.rs` says how levels 0 to 7 play."""

from __future__ import annotations

import reprlib
import time
from functools import cache
from typing import SupportsIndex, final

from awale import _hints
from awale._batch.transitions import step_batch
from awale._core import _MAX_DRAWS, Kalah, Oware, _Engine
from awale._engine import Engine
from awale._games.classes import Game, Position
from awale._games.values import Analysis
from awale._support.chance import as_integer, as_seed, choice, new_seed, seeded_random

LEVELS = range(1, 9)
"""The levels that a person can choose from a menu. Level 0 plays at random."""
_SECONDS = 0.5
# In these first moves, the top level varies among those that it rates alike.
_OPENING_MOVES = 4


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
    __slots__ = ("_choices", "_level", "_seed")

    def __init__(self, level: SupportsIndex, *, seed: SupportsIndex | None = None) -> None:
        self._level = as_level("level", level, lowest=0)
        self._seed = as_seed(seed)
        self._choices = 0

    def __call__(self, game: Game | Position) -> int:
        if not isinstance(game, Game | Position):
            raise TypeError(f"game must be a Position or a Game, not {reprlib.repr(game)}")
        game = Game(game) if isinstance(game, Position) else game
        if game.outcome:
            raise ValueError("game is over, so there is no move to choose")
        rng = seeded_random(self._seed, self._choices)
        if self._level == LEVELS[-1]:
            pit = choice(rng, _best_by_engine(game))
        else:
            draws = [rng.random() for _ in range(_MAX_DRAWS)]
            pit = _repeatable_engine().choose(game, self._level, draws)
        self._choices += 1
        return pit

    def choose_batch(
        self, rules: Kalah | Oware, boards: _hints.ArrayLike
    ) -> _hints.NDArray[_hints.np.int8]:
        """A pit for each of n boards, such as those of a `VectorGame`, or -1 for a finished one.

        >>> boards = [[[0, 0, 2, 4], [1, 0, 1, 4]], [[0, 0, 0, 7], [0, 0, 0, 5]]]
        >>> Bot(3).choose_batch(Kalah(3, 2), boards).tolist()
        [2, -1]
        """
        from awale._batch.arrays import np
        from awale._batch.boards import as_boards

        checked = as_boards("boards", boards, rules)
        if self._level == LEVELS[-1]:
            # This checks every board before the first long search.
            are_over = step_batch(rules, checked.given, -1).done
            rows = zip(checked.bytes.tolist(), are_over, strict=True)
            pits = [-1 if is_over else self(Position(rules, *board)) for board, is_over in rows]
            return np.array(pits, np.int8)
        seed = new_seed(seeded_random(self._seed, self._choices))
        chosen = _repeatable_engine().choose_batch(rules, checked, self._level, seed)
        self._choices += 1
        return np.asarray(chosen)

    def _name(self) -> str:
        return f"level {self._level}"

    def __repr__(self) -> str:
        return f"Bot({self._level}{'' if self._seed is None else f', seed={self._seed}'})"

    def __reduce__(self) -> tuple[object, ...]:
        return Bot, (self._level,), (self._seed, self._choices)

    def __setstate__(self, state: tuple[int | None, int]) -> None:
        self._seed, self._choices = state


@cache
def _repeatable_engine() -> _Engine:
    """It has one thread, so that its nodes run out at the same place every time."""
    return _Engine(64, 1, None)


@cache
def _full_engine() -> Engine:
    return Engine()


def as_level(name: str, value: SupportsIndex, *, lowest: int = LEVELS[0]) -> int:
    """The argument `name`, if it is a level."""
    if not lowest <= (level := as_integer(name, value)) <= LEVELS[-1]:
        raise ValueError(f"{name} must be from {lowest} to {LEVELS[-1]}, not {level}")
    return level


def _best_by_engine(game: Game) -> list[int]:
    """The engine's best move, and any that are known to be as good."""
    if len(game.moves) < _OPENING_MOVES and game.start == Position(game.start.rules):
        return _as_good_as_first(_full_engine().search_moves(game, seconds=_SECONDS))
    deadline = time.monotonic() + _SECONDS
    best = _full_engine().search(game, seconds=_SECONDS)
    if best.exact and (spare := deadline - time.monotonic()) > 0:
        every = _full_engine().search_moves(game, seconds=spare)
        if all(each.exact for each in every):
            return _as_good_as_first(every)
    return best.line[:1]


def _as_good_as_first(found: list[Analysis]) -> list[int]:
    """A proven value may come before a higher estimate."""
    best = found[0].value, found[0].exact
    return sorted(each.line[0] for each in found if (each.value, each.exact) == best)
