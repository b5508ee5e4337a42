"""Opponents of eight strengths.

A weak level errs as people do, by not looking far enough. It plays the best move that it has seen.
"""

from __future__ import annotations

import random
import reprlib
import time
from functools import cache
from operator import index
from typing import NamedTuple, SupportsIndex, final

from awale._core import Kalah, Oware, _Engine
from awale._engine import Engine
from awale._games.classes import Game, Position
from awale._games.values import Analysis


class _LevelSettings(NamedTuple):
    """How far a level looks ahead."""

    depths: tuple[int, ...]
    """The search depths, in turns. Each move draws one. At 0 it only counts what a move stores."""
    notice_chance: float = 1.0
    """At depth 0, the chance that it notices each move's gain."""


# For levels 1 to 7. Kalah's depths are lower: its turns are often several moves, and a depth of 3
# already keeps South's win from the start.
_SETTINGS = {
    Kalah: [
        *(_LevelSettings((0,), notice_chance) for notice_chance in (0.12, 0.3, 0.55, 1.0)),
        *map(_LevelSettings, [(0, 0, 0, 1, 1), (0, 1, 1, 1, 1), (1, 1, 2)]),
    ],
    Oware: [
        *(_LevelSettings((0,), notice_chance) for notice_chance in (0.12, 0.42, 1.0)),
        *map(_LevelSettings, [(0, 0, 1), (0, 1, 1, 1), (1, 1, 3), (3, 5, 7)]),
    ],
}
LEVELS = range(1, 9)
_SECONDS = 0.5
# Turns of many relays branch so widely that a depth alone would not bound the time.
_MAX_NODES = 300_000
# In these first moves, the top level varies among those that it rates alike.
_OPENING_MOVES = 4


@final
class Bot:
    """An opponent of a `level` from 1, for a child, to 8, the engine at half a second a move.

    `bot(game)` gives its pit in a `Game` or a `Position` of any rules. Its games vary. Up to level
    6, bots of one `seed` make the same choices on any machine.

    >>> game = Game(Kalah())
    >>> Bot(3, seed=1)(game) in game.legal_moves()
    True
    """

    __module__ = "awale"
    __slots__ = ("_choices", "_level", "_seed")

    def __init__(self, level: SupportsIndex, *, seed: SupportsIndex | None = None) -> None:
        self._level = as_level("level", level)
        self._seed = None if seed is None else _integer("seed", seed)
        self._choices = 0

    def __call__(self, game: Game | Position) -> int:
        if not isinstance(game, Game | Position):
            raise TypeError(f"game must be a Position or a Game, not {reprlib.repr(game)}")
        game = Game(game) if isinstance(game, Position) else game
        if game.outcome:
            raise ValueError("game is over, so there is no move to choose")
        # Python keeps only `random()` the same from version to version.
        rng = random.Random(None if self._seed is None else f"{self._seed:x} {self._choices}")
        if self._level == LEVELS[-1]:
            best = _best_by_engine(game)
        else:
            best = _best_by_lookahead(game, _SETTINGS[type(game.start.rules)][self._level - 1], rng)
        self._choices += 1
        return best[int(rng.random() * len(best))]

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


def as_level(name: str, value: SupportsIndex) -> int:
    """The argument `name`, if it is a level."""
    if (level := _integer(name, value)) not in LEVELS:
        raise ValueError(f"{name} must be from 1 to {LEVELS[-1]}, not {level}")
    return level


def _integer(name: str, value: SupportsIndex) -> int:
    try:
        return index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {reprlib.repr(value)}") from None


def _best_by_lookahead(game: Game, settings: _LevelSettings, rng: random.Random) -> list[int]:
    """The moves that seem best."""
    if depth := settings.depths[int(rng.random() * len(settings.depths))]:
        return _as_good_as_first(_repeatable_engine().search_moves(game, None, depth, _MAX_NODES))
    now, gains = game.position, {}
    for pit in now.legal_moves():
        after = now.play(pit)
        replay = after.turn == now.turn
        gain = after.board[not replay][-1] - now.board[0][-1] + replay
        gains[pit] = gain if rng.random() < settings.notice_chance else 0
    return [pit for pit, gain in gains.items() if gain == max(gains.values())]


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
