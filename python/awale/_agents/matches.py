"""A round robin between levels and users' own players."""

from __future__ import annotations

import reprlib
import warnings
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor, Future
from itertools import combinations, islice
from math import inf
from typing import Any, SupportsIndex, final
from uuid import uuid4

from awale._agents.openings import as_opening, as_start, varied_openings
from awale._agents.pairs import Entrant, Pair, Played
from awale._agents.players import Player, as_chooser
from awale._agents.standings import Standing, Standings, identity, standings
from awale._core import _check_flag, _check_integer, _check_seconds
from awale._engine.bot import Bot
from awale._games import Game, Position, Rules
from awale._support.chance import as_seed, new_seed, seeded_random
from awale._support.executors import check_executor, first_done
from awale._support.progress import Meter

_MAX_GAMES = 10**7


@final
class Match:
    """The result of `match`. It prints as its table.

    `games` lists every `Game`, with the players' names as its tags. `standings` lists the players,
    best first, each with its name, wins, draws, losses, score, elo, elo_error, forfeits and
    seconds.
    """

    __module__ = "awale"
    __slots__ = ("games", "standings")

    def __init__(self, games: list[Game], rows: Sequence[Sequence[Any]]) -> None:
        self.games = games
        self.standings = Standings(Standing(*row) for row in rows)

    def __repr__(self) -> str:
        return repr(self.standings)

    def _repr_html_(self) -> str:
        return self.standings._repr_html_()

    def __reduce__(self) -> tuple[object, ...]:
        return Match, (self.games, list(map(tuple, self.standings)))


def match(
    players: Mapping[str, Player],
    rules: Rules | Position,
    *,
    games: SupportsIndex = 100,
    opening: SupportsIndex = 2,
    seed: SupportsIndex | None = None,
    executor: Executor | None = None,
    progress: bool = False,
    seconds: float | None = None,
) -> Match:
    """Play `games` games between each pair of `players`, and rate them.

    A player is a level of `Bot`, or a function from a `Game` to a pit. A function that raises,
    plays an illegal move or takes more than `seconds` for a move forfeits that game. Each opening
    of `opening` random moves is played from both sides. A `seed` repeats the openings and the moves
    of levels up to 6, with or without an `executor`.

    >>> result = match({"random": 0, "level 4": 4}, Kalah(), games=20, seed=1)
    >>> result.standings[0].name, len(result.games)
    ('level 4', 20)
    """
    limit = inf if seconds is None else _check_seconds(seconds)
    entrants, start = _entrants(players, limit), as_start(rules)
    count, moves = _check_integer("games", games, 2, _MAX_GAMES), as_opening(opening)
    if count % 2:
        raise ValueError(f"games must be even, not {count}: each opening is played from both sides")
    if executor is not None:
        check_executor(executor)
    progress, rng = _check_flag("progress", progress), seeded_random(as_seed(seed))

    openings = list(islice(varied_openings(start, moves, rng), count // 2))
    name = uuid4().hex
    pairs = [
        Pair(name, rivals, each, new_seed(rng))
        for rivals in combinations(entrants, 2)
        for each in openings
    ]
    played = _play(pairs, executor, progress)
    _warn_about_forfeits(played)
    _warn_about_duplicates(played, count, moves)
    return Match([each.game for each in played], standings(played))


def _entrants(players: Mapping[str, Player], limit: float) -> list[Entrant]:
    """The `limit` is for functions alone: a level keeps its own time."""
    if not isinstance(players, Mapping):
        raise TypeError(
            f"players must be a dict from names to levels or functions, not {reprlib.repr(players)}"
        )
    if len(players) < 2:
        raise ValueError(f"players must hold at least 2 players, not {len(players)}")
    for name in players:
        if not isinstance(name, str):
            raise TypeError(f"a player's name must be a str, not {reprlib.repr(name)}")
    choosers = {name: as_chooser(f"players[{name!r}]", each) for name, each in players.items()}
    return [
        Entrant(name, choose, inf if isinstance(choose, Bot) else limit)
        for name, choose in choosers.items()
    ]


def _play(pairs: list[Pair], executor: Executor | None, progress: bool) -> list[Played]:
    """The games of the `pairs`, in order. Any error stops the rest."""
    played: list[Played] = []
    futures: list[Future[list[Played]]] = []
    meter = Meter(lambda: f"{len(played):,} of {2 * len(pairs):,} games" if progress else None)
    try:
        for pair in pairs:
            meter.update()
            if executor is None:
                played += pair.play()
            else:
                futures.append(executor.submit(pair.play))
        for future in futures:
            first_done([future], meter)
            played += future.result()
    except BaseException:
        pairs[0].stop_match()
        for future in futures:
            future.cancel()
        raise
    finally:
        meter.show(end="\n")
    return played


def _warn_about_forfeits(played: list[Played]) -> None:
    if errors := [each.error for each in played if each.error]:
        text = f"{len(errors)} of {len(played)} games were forfeited. In the first, {errors[0]}"
        warnings.warn(text, RuntimeWarning, stacklevel=3)


def _warn_about_duplicates(played: list[Played], count: int, opening: int) -> None:
    """Warns about the first two players whose `count` games are mostly duplicates."""
    for first in range(0, len(played), count):
        finished = [identity(each.game) for each in played[first : first + count] if not each.error]
        if (duplicates := len(finished) - len(set(finished))) > count / 2:
            tags = played[first].game.tags
            text = (
                f"{duplicates} of {count} games between {tags['South']!r} and {tags['North']!r} "
                f"are duplicates, which tell nothing new. Set opening higher than {opening}"
            )
            warnings.warn(text, RuntimeWarning, stacklevel=3)
            return
