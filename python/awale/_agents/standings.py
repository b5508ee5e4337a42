"""The table of a match. Pickles hold its two classes by name, so those are a stored format."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from awale._agents.pairs import Played
from awale._agents.ratings import PairResult, Results, ratings
from awale._games import Game, Side
from awale._games.words import signed
from awale._support import tables

_SOUTHS_POINTS = {"1-0": 1, "1/2-1/2": 0.5, "0-1": 0}


class Standing(NamedTuple):
    """One player's results. `score` is its share of the points, from 0 to 1.

    `forfeits` are among its losses. `seconds` is its mean time for a move, or None with no move.
    """

    name: str
    wins: int
    draws: int
    losses: int
    score: float
    elo: float
    elo_error: float
    forfeits: int = 0
    seconds: float | None = None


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
                str(each.forfeits),
                "-" if each.seconds is None else f"{1000 * each.seconds:,.3f} ms",
            )
            for each in self
        ]
        return [("Name", "Wins", "Draws", "Losses", "Score", "Elo", "Forfeits", "Per move"), *rows]


def standings(played: Sequence[Played]) -> Standings:
    """The table of a match's games, in which each is followed by its return game."""
    games = [each.game for each in played]
    results: dict[str, Counter[float]] = defaultdict(Counter)
    seconds: dict[str, float] = defaultdict(float)
    moves, forfeits = Counter[str](), Counter[str]()
    for each in played:
        for side in Side:
            name = each.game.tags[side.name.title()]
            results[name][_points(each.game, name)] += 1
            seconds[name] += each.seconds[side]
            moves[name] += each.moves[side]
            forfeits[name] += bool(each.error) and each.game.turn == side

    table = Standings()
    rated = ratings(len(results), _distinct_results(games, list(results)))
    for name, (elo, error) in zip(results, rated, strict=True):
        wins, draws, losses = (results[name][points] for points in (1, 0.5, 0))
        score = (wins + draws / 2) / (wins + draws + losses)
        mean = seconds[name] / moves[name] if moves[name] else None
        table.append(Standing(name, wins, draws, losses, score, elo, error, forfeits[name], mean))
    # Ratings that differ only by rounding errors keep the players' order.
    table.sort(key=lambda each: -round(each.elo, 6))
    return table


def _distinct_results(games: Sequence[Game], names: list[str]) -> Results:
    """The result of each pair of games, without any game that is a duplicate of an earlier one."""
    results: dict[tuple[int, int], list[PairResult]] = defaultdict(list)
    seen: set[Hashable] = set()
    for first, second in zip(games[::2], games[1::2], strict=True):
        pair = {identity(game): game for game in (first, second)}
        player, opponent = first.tags["South"], first.tags["North"]
        if points := [_points(game, player) for key, game in pair.items() if key not in seen]:
            duel = names.index(player), names.index(opponent)
            results[duel].append(points)
        seen.update(pair)
    return results


def _points(game: Game, name: str) -> float:
    souths = _SOUTHS_POINTS[game.result]
    return souths if game.tags["South"] == name else 1 - souths


def identity(game: Game) -> Hashable:
    """What two games of a match share if one is a duplicate of the other."""
    return game.tags["South"], game.tags["North"], bytes(move.pit for move in game.moves)
