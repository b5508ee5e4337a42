"""How well a review finds mistakes in Kalah(6,4): python tests/bench/review.py

Each of 50 games is perfect play with one move in five at random. Each review has a new engine.
"""

import random
from collections import Counter

from awale import Engine, Game, Kalah

GAMES = 50


def game_with_truth(rng, solver):
    """A game, and the exact values of the best move and of each move played."""
    game, truth = Game(Kalah()), []
    while not game.outcome:
        values = solver.move_values(game)
        pit = rng.choice(list(values)) if rng.random() < 0.2 else max(values, key=values.get)
        game.push(pit)
        truth.append((max(values.values()), values[pit]))
    return game, truth


def measure(games, seconds):
    count = Counter()
    for game, truth in games:
        review = Engine().review(game, seconds=seconds)
        for verdict, (best, played) in zip(review, truth, strict=True):
            changed = (best > 0, best < 0) != (played > 0, played < 0)
            assert not verdict.exact or verdict.loss == best - played
            count.update(
                {
                    "moves": 1,
                    "exact": verdict.exact,
                    "change the result": changed,
                    "of those, marked ??": changed and verdict.mark == "??",
                    "of those, marked ?": changed and verdict.mark == "?",
                    "marks": bool(verdict.mark),
                    "marks on a best move": bool(verdict.mark) and best == played,
                    "?? that keep the result": verdict.mark == "??" and not changed,
                    "? that deserve none": verdict.mark == "?"
                    and not changed
                    and best - played < 4,
                }
            )
    print(f"seconds={seconds}:", ", ".join(f"{number} {name}" for name, number in count.items()))


if __name__ == "__main__":
    rng, solver = random.Random(1), Engine(memory_mb=2000)
    games = [game_with_truth(rng, solver) for _ in range(GAMES)]
    for seconds in (0.1, 0.01):
        measure(games, seconds)
