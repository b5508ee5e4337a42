"""How well a review's marks agree with exact values: python tests/bench/review.py

The games are between the middle levels of `Bot`, and each review has the default time.

- Oware: the part of a game with 15 to 24 seeds in play, under the rules that a tablebase holds
  exactly. Each review has a new engine, which does not have that tablebase.
- Kalah: the first 8 moves, since the rest would be solved. One engine reviews all the games, and
  soon solves them too. So they are reviewed again, each with a new engine.

It needs 5 GB and about a quarter of an hour.
"""

import random
from collections import Counter

from awale import Engine, Game, Kalah, Oware, Tablebase
from chances import bot_game
from timing import report

OWARE_GAMES, FEWEST_SEEDS, MOST_SEEDS, MOST_MOVES = 400, 15, 24, 20
KALAH_GAMES, OPENING_MOVES = 150, 8
# A game is undecided while best play would give neither side more than this margin.
UNDECIDED, LARGE_LOSS = 8, 6


def in_play(position):
    return sum(position.south[:-1] + position.north[:-1])


def with_truth(start, moves, solver):
    """The game of these moves, and for each the exact values of the best move and of itself."""
    game, truth = Game(start), []
    for move in moves:
        values = solver.move_values(game)
        truth.append((max(values.values()), values[move.pit]))
        game.push(move.pit)
    return game, truth


def oware_middle_games(rng, tablebase):
    """Each is undecided at its start."""
    solver, games = Engine(tablebase=tablebase), []
    while len(games) < OWARE_GAMES:
        game, moves = bot_game(rng, tablebase.rules), []
        start = game.position
        while game.moves:
            move = game.pop()
            if FEWEST_SEEDS <= in_play(game.position) <= MOST_SEEDS:
                start, moves = game.position, [move, *moves]
        if moves and abs(tablebase.probe(start)) <= UNDECIDED:
            games.append(with_truth(start, moves[:MOST_MOVES], solver))
    return games


def kalah_openings(rng, tablebase):
    solver = Engine(memory_mb=4000, tablebase=tablebase)
    openings = (bot_game(rng, Kalah()).moves[:OPENING_MOVES] for _ in range(KALAH_GAMES))
    return [with_truth(Kalah(), moves, solver) for moves in openings]


def measure(name, games, review):
    count = Counter()
    for game, truth in games:
        for verdict, (best, played) in zip(review(game), truth, strict=True):
            is_large = abs(best) <= UNDECIDED and best - played >= LARGE_LOSS
            marks = "?!" if verdict.mark == "?!" else "? and ??" if verdict.mark else "none"
            for kind in ["all"] if verdict.exact else ["all", "estimated"]:
                count[kind, "moves"] += 1
                count[kind, "large"] += is_large
                count[kind, "found"] += is_large and marks == "? and ??"
                count[kind, marks] += 1
                count[kind, marks, "false"] += best == played
    for kind in ("all", "estimated"):
        moves, large, found = (count[kind, key] for key in ("moves", "large", "found"))
        print(f"{name}, {kind} verdicts: {moves:,}")
        what = f"  marked ? or ??, {found} of {large} large losses"
        report(what, 100 * found / max(large, 1), at_least=90, unit="%")
        for marks in ("? and ??", "?!"):
            false, given = count[kind, marks, "false"], count[kind, marks]
            what = f"  {marks} on a move that loses nothing, {false} of {given}"
            report(what, 100 * false / max(given, 1), at_most=2, unit="%")


if __name__ == "__main__":
    rng = random.Random(1)
    games = oware_middle_games(rng, Tablebase.build(Oware(), MOST_SEEDS))
    measure("Oware", games, lambda game: Engine().review(game))
    games = kalah_openings(rng, Tablebase.build(Kalah(), 26))
    measure("Kalah, one engine", games, Engine().review)
    measure("Kalah, new engines", games, lambda game: Engine().review(game))
