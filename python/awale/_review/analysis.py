"""Judges a game's moves in two passes: a quick one over all, and a deeper one over the doubtful.

Each pass runs from the end of the game backwards, so that each search builds on the one before.
"""

import time
from collections.abc import Iterator

from awale._core import _Engine
from awale._games import Analysis, Game, Move, Oware, Position, Rules
from awale._review.review import Review
from awale._review.verdict import Verdict, lost_chances, seen_by, value_before, verdict
from awale._support.progress import Meter

# A verdict, and the best line instead of its move.
Judged = tuple[Verdict, list[int]]

# The fraction of its time that is kept for each move. Later moves, which are analysed first, may
# use the rest for exact solving.
_RESERVED_FRACTION = 0.3
# The fraction of its time that an estimate gets in the first pass.
_FIRST_PASS_FRACTION = 0.4
# An estimate is doubtful if the move seems to lose this much of its player's winning chances.
_DOUBTFUL_LOSS = 0.04


def review_game(engine: _Engine, game: Game, seconds: float, *, progress: bool) -> Review:
    """Reviews `game`. The result holds on to `game` without copying it."""
    # The time for all the moves must stay finite.
    total, seconds = len(game.moves), min(seconds, 1e9)
    deadline = time.monotonic() + seconds * total
    found: list[Judged] = []
    doubtful: list[int] = []

    def describe() -> str:
        again = f", {len(doubtful)} to search again" if doubtful else ""
        return f"{len(found)} of {total} positions{again}"

    meter = Meter(lambda: describe() if progress else None)
    try:
        for judged in _first_pass(engine, game.copy(), seconds, deadline):
            found.append(judged)
            meter.update()
        found.reverse()
        doubtful += _doubtful(game.rules, [each for each, _ in found])
        while doubtful and (spare := deadline - time.monotonic()) > 0:
            index = doubtful[-1]
            before = game._up_to(index + 1)
            move = before.pop()
            found[index] = judge(engine, before, move, spare / len(doubtful))
            doubtful.pop()
            meter.update()
        doubtful.clear()
    finally:
        meter.show(end="\n")
    return Review(game, [each for each, _ in found], [line for _, line in found])


def judge(engine: _Engine, game: Game, move: Move, seconds: float) -> Judged:
    """Judges `move` as the next move of `game`, by a search of all the legal moves."""
    options = engine.search_moves(game, seconds, None)
    best, played = options[0], next(each for each in options if each.move == move.pit)
    exact = all(each.exact for each in options)
    judged = verdict(game.position, move, played.value, played.bounds[1], best, exact=exact)
    return judged, best.line


def judge_exactly(engine: _Engine, position: Position, move: Move, seconds: float) -> Verdict:
    """Judges a move by solving both of its positions, or raises `TimeoutError`."""
    following = position.play(move.pit)
    best, after = (engine.solve(each, seconds / 2, None) for each in (position, following))
    return _proven(position, move, best, after)


def _proven(position: Position, move: Move, best: Analysis, after: Analysis) -> Verdict:
    """The verdict from the solutions of the positions before and after `move`."""
    value = after.value if move.replay else -after.value
    return verdict(position, move, value, value, best, exact=True)


def _first_pass(engine: _Engine, game: Game, seconds: float, deadline: float) -> Iterator[Judged]:
    """Judges the moves from the last to the first."""
    left, rules = len(game.moves), game.rules

    def solve(position: Position) -> Analysis | None:
        spare = deadline - time.monotonic() - _RESERVED_FRACTION * seconds * left
        try:
            return engine.solve(position, max(spare, 0), None)
        except TimeoutError:
            return None

    # The exact solution of the position after the move, until one times out. There is none in
    # Oware, where a position's value depends on the repetition history.
    after = solve(game.position) if left and not isinstance(rules, Oware) else None
    share = None
    while left:
        move = game.pop()
        best = solve(game.position) if after else None
        if after and best:
            yield _proven(game.position, move, best, after), best.line
        else:
            if share is None:
                share = max(deadline - time.monotonic(), 0) / left
            yield judge(engine, game, move, _FIRST_PASS_FRACTION * share)
        after, left = best, left - 1


def _doubtful(rules: Rules, verdicts: list[Verdict]) -> Iterator[int]:
    """The index of each estimate that looks like a loss, by its own search or by the next one."""
    for index, each in enumerate(verdicts):
        afterwards = [each.value, *map(value_before, verdicts[index + 1 : index + 2])]
        best = seen_by(each.move.side, value_before(each))
        worst = min(seen_by(each.move.side, value) for value in afterwards)
        if not each.exact and lost_chances(rules, best, worst) >= _DOUBTFUL_LOSS:
            yield index
