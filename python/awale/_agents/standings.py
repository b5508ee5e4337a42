"""The table of a match. Pickles hold its two classes by name, so those are a stored format."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from awale._agents.ratings import PairResult, ratings
from awale._games.classes import Game
from awale._games.words import signed
from awale._support import tables

_SOUTHS_POINTS = {"1-0": 1, "1/2-1/2": 0.5, "0-1": 0}


class Standing(NamedTuple):
    """One player's results. `score` is its share of the points, from 0 to 1."""

    name: str
    wins: int
    draws: int
    losses: int
    score: float
    elo: float
    elo_error: float


class Standings(list[Standing]):
    """The players of a match, best first. It prints as a table."""

    __slots__ = ()

    def __repr__(self) -> str:
        return tables.as_text(self._rows())

    def _repr_html_(self) -> str:
        return tables.as_html(self._rows())

    def _rows(self) -> list[tuple[str, ...]]:
        rows = [
            (
                " ".join(each.name.split()),
                *map(str, (each.wins, each.draws, each.losses)),
                f"{each.score:.1%}",
                f"{signed(round(each.elo))} ± {each.elo_error:.0f}",
            )
            for each in self
        ]
        return [("Name", "Wins", "Draws", "Losses", "Score", "Elo"), *rows]


def standings(games: Sequence[Game]) -> Standings:
    """The table of a match's `games`, in which each is followed by its return game."""
    results: dict[str, Counter[float]] = defaultdict(Counter)
    for game in games:
        results[game.tags["South"]][_SOUTHS_POINTS[game.result]] += 1
        results[game.tags["North"]][1 - _SOUTHS_POINTS[game.result]] += 1
    numbers = {name: number for number, name in enumerate(results)}

    pairs: dict[tuple[int, int], Counter[tuple[float, Hashable]]] = defaultdict(Counter)
    for first, second in zip(games[::2], games[1::2], strict=True):
        points = _SOUTHS_POINTS[first.result] + 1 - _SOUTHS_POINTS[second.result]
        duel = numbers[first.tags["South"]], numbers[first.tags["North"]]
        pairs[duel][points, (identity(first), identity(second))] += 1
    by_duel = {
        duel: [PairResult(points, times) for (points, _), times in counts.items()]
        for duel, counts in pairs.items()
    }

    table = Standings()
    for name, (elo, error) in zip(results, ratings(len(results), by_duel), strict=True):
        wins, draws, losses = (results[name][points] for points in (1, 0.5, 0))
        score = (wins + draws / 2) / (wins + draws + losses)
        table.append(Standing(name, wins, draws, losses, score, elo, error))
    # Everyone meets everyone equally often, so this is also the order of the ratings.
    table.sort(key=lambda each: -each.score)
    return table


def identity(game: Game) -> Hashable:
    """What two games of a match share if one is a duplicate of the other."""
    return game.tags["South"], game.tags["North"], bytes(move.pit for move in game.moves)
