"""`search` against OpenSpiel's C++ MCTS bot at 20 ms a move: python tests/bench/match.py

It plays 100 games from openings of two random moves. A draw scores a half. Random moves often
decide a game of Kalah, so its target counts only openings that are not lost.
"""

from functools import cache

import pyspiel

from awale import Engine, Kalah, Oware, Side
from duel import Timed, duel
from timing import report

SECONDS, GAMES, OPENING_MOVES = 0.02, 100, 2


def mcts(name):
    """OpenSpiel's bot as a player. Its time includes replaying the game, which is far shorter."""
    peer, evaluator = pyspiel.load_game(name), pyspiel.RandomRolloutEvaluator(1, 0)
    bot = pyspiel.MCTSBot(
        peer, evaluator, 2**0.5, 10**9, 1000, True, 0, False, max_wall_clock_time=SECONDS
    )

    def offset(side):
        return 1 + 7 * side if name == "mancala" else 0

    def choose(game):
        state = peer.new_initial_state()
        for move in game.moves:
            state.apply_action(move.pit + offset(move.side))
        return bot.step(state) - offset(game.position.turn)

    return choose


def against_mcts(name, rules):
    engine = Engine()
    ours, theirs = Timed(lambda game: engine.search(game, seconds=SECONDS).move), Timed(mcts(name))
    standing, games = duel(ours, theirs, rules, games=GAMES, opening=OPENING_MOVES)
    print(f"{name}: ours took {ours}, and the bot {theirs}")
    report(
        f"{name}, worst overrun", max(ours.milliseconds) - 1000 * SECONDS, at_most=50, unit=" ms"
    )
    return standing, games


def split_by_opening(games):
    solve, groups = cache(Engine(memory_mb=4000).solve), {"lost": [], "not lost": []}
    for game in games:
        side, position = Side(game.tags["North"] == "ours"), game.start
        for move in game.moves[:OPENING_MOVES]:
            position = position.play(move.pit)
        value = solve(position).value * (1 if position.turn == side else -1)
        points = {side: 1, None: 0.5}.get(game.outcome.winner, 0)
        groups["lost" if value < 0 else "not lost"].append(points)
    for name, points in groups.items():
        print(f"from openings {name} under perfect play: {sum(points)} of {len(points)}")
    dropped = len(groups["not lost"]) - sum(groups["not lost"])
    report("points dropped from openings that are not lost", dropped, at_most=0, unit="")


if __name__ == "__main__":
    _, kalah_games = against_mcts("mancala", Kalah())
    split_by_opening(kalah_games)
    oware, _ = against_mcts("oware", Oware())
    report("oware, score", 100 * oware.score, at_least=95, unit="%")
