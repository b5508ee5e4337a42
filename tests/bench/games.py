"""Moves from Python beside OpenSpiel's: python tests/bench/games.py"""

import random

import pyspiel

from awale import Game, Kalah, Oware
from timing import median_times


def samples(name, rules):
    """The same 100 random games for both, and each position in them with its move."""
    rng, peer = random.Random(0), pyspiel.load_game(name)
    games, positions, states = [], [], []
    for _ in range(100):
        game, state = Game(rules), peer.new_initial_state()
        while not game.outcome:
            pit, action = rng.choice(
                list(zip(game.legal_moves(), state.legal_actions(), strict=True))
            )
            positions.append((game.position, pit))
            states.append((state.clone(), action))
            game.push(pit)
            state.apply_action(action)
        games.append(([move.pit for move in game.moves], state.history()))
    return peer, games, positions, states


def measure(name, rules):
    peer, games, positions, states = samples(name, rules)

    def play():
        for position, pit in positions:
            position.play(pit)

    def child():
        for state, action in states:
            state.child(action)

    def legal_moves():
        for position, _ in positions:
            position.legal_moves()

    def legal_actions():
        for state, _ in states:
            state.legal_actions()

    def push():
        for pits, _ in games:
            game = Game(rules)
            for pit in pits:
                game.push(pit)

    def apply_action():
        for _, actions in games:
            state = peer.new_initial_state()
            for action in actions:
                state.apply_action(action)

    for ours, theirs, target in [
        (play, child, 5),
        (legal_moves, legal_actions, 3),
        (push, apply_action, 1),
    ]:
        times = median_times(50, ours=ours, theirs=theirs)
        each = " and ".join(f"{seconds / len(positions) * 1e9:.0f}" for seconds in times.values())
        what = f"{name}, {ours.__name__} beside {theirs.__name__} ({each} ns)"
        times.report(what, "theirs", "ours", at_least=target)


if __name__ == "__main__":
    measure("mancala", Kalah())
    measure("oware", Oware())
