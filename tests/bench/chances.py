"""Fits the review's curve from a margin to winning chances: python tests/bench/chances.py

Bots of levels 3 to 6 play against their own level: between unequal players, a lead would also tell
who is stronger. The engine values every third position, and a logistic curve is fitted to the
games' results by maximum likelihood. A draw counts as half a win.
"""

import random

import numpy as np

from awale import Bot, Engine, Game, Kalah, Mangala, Oware

GAMES, LEVELS, SECONDS = 1000, range(3, 7), 0.005
POINTS = {"1-0": 1, "1/2-1/2": 0.5, "0-1": 0}


def bot_game(rng, rules, levels=LEVELS):
    """A whole game in which one of the `levels` plays both sides."""
    game, bot = Game(rules), Bot(rng.choice(levels), seed=rng.getrandbits(32))
    while not game.outcome:
        game.push(bot(game))
    return game


def samples(rng, rules):
    """South's margin in some positions, each with South's points in that game."""
    engine = Engine()
    for _ in range(GAMES):
        game = bot_game(rng, rules)
        points = POINTS[game.result]
        while game.moves:
            game.pop()
            if len(game.moves) % 3 == 0:
                value = engine.search(game, seconds=SECONDS).value
                yield -value if game.position.turn else value, points


def curve(margins, scale):
    return 1 / (1 + np.exp(-margins / scale))


def fit(rules):
    margins, points = np.array(list(samples(random.Random(1), rules))).T
    # Seen by the leader, which the curve's symmetry allows.
    margins, points = abs(margins), np.where(margins < 0, 1 - points, points)

    def likelihood(scale):
        chances = curve(margins, scale).clip(max=1 - 1e-9)
        return np.sum(points * np.log(chances) + (1 - points) * np.log(1 - chances))

    scale = max(np.arange(1, 40, 0.1), key=likelihood)
    print(f"{rules}: scale {scale:.1f}, from {len(margins):,} positions")
    for low, high in [(1, 3), (4, 7), (8, 12), (13, 20), (21, 255)]:
        if (chosen := (low <= margins) & (margins <= high)).any():
            seen, fitted = points[chosen].mean(), curve(margins[chosen], scale).mean()
            print(f"  leads of {low} to {high} scored {seen:.0%}, and the curve gives {fitted:.0%}")


if __name__ == "__main__":
    for rules in (Oware(), Kalah(), Mangala()):
        fit(rules)
