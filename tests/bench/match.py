"""`search` against OpenSpiel's C++ MCTS bot at 20 ms a move: python tests/bench/match.py

Each of 50 random openings is played twice, with the sides swapped. A draw scores a half.
Random moves often decide a game of Kalah, so its target counts only openings that are not lost.
"""

import random
import time

import pyspiel

from awale import Engine, Game, Kalah, Oware, Side
from timing import report

SECONDS, OPENINGS, OPENING_MOVES = 0.02, 50, 2


def match(name, rules):
    peer, engine = pyspiel.load_game(name), Engine()
    points, starts, ours, theirs = [], [], [], []
    for opening in range(OPENINGS):
        for side in Side:
            evaluator = pyspiel.RandomRolloutEvaluator(1, opening)
            bot = pyspiel.MCTSBot(
                peer,
                evaluator,
                2**0.5,
                10**9,
                1000,
                True,
                opening,
                False,
                max_wall_clock_time=SECONDS,
            )
            rng, game, state = random.Random(opening), Game(rules), peer.new_initial_state()
            while not game.outcome:
                pits, actions, start = (
                    game.legal_moves(),
                    state.legal_actions(),
                    time.perf_counter(),
                )
                if len(game.moves) == OPENING_MOVES:
                    starts.append((game.position, side))
                if len(game.moves) < OPENING_MOVES:
                    pit = rng.choice(pits)
                elif game.position.turn == side:
                    pit = engine.search(game, seconds=SECONDS).move
                    ours.append(time.perf_counter() - start)
                else:
                    pit = pits[actions.index(bot.step(state))]
                    theirs.append(time.perf_counter() - start)
                game.push(pit)
                state.apply_action(actions[pits.index(pit)])
            points.append({side: 1, None: 0.5}.get(game.outcome.winner, 0))
    print(f"{name}: {points.count(1)} won, {points.count(0.5)} drawn, {points.count(0)} lost")
    means = [f"{1000 * sum(times) / len(times):.1f} ms" for times in (ours, theirs)]
    print(f"{name}, mean time a move: ours {means[0]}, the bot's {means[1]}")
    report(f"{name}, worst overrun", 1000 * (max(ours) - SECONDS), at_most=50, unit=" ms")
    return zip(starts, points, strict=True)


def split_by_opening(results):
    engine, groups = Engine(memory_mb=4000), {"lost": [], "not lost": []}
    for (position, side), points in results:
        value = engine.solve(position).value * (1 if position.turn == side else -1)
        groups["lost" if value < 0 else "not lost"].append(points)
    for name, points in groups.items():
        print(f"from openings {name} under perfect play: {sum(points)} of {len(points)}")
    dropped = len(groups["not lost"]) - sum(groups["not lost"])
    report("points dropped from openings that are not lost", dropped, at_most=0, unit="")


if __name__ == "__main__":
    split_by_opening(match("mancala", Kalah()))
    points = [points for _, points in match("oware", Oware())]
    report("oware, score", 100 * sum(points) / len(points), at_least=95, unit="%")
