"""Batches beside copying and beside OpenSpiel: python tests/bench/batch.py"""

import subprocess
import sys
import time
from functools import partial
from itertools import islice

import numpy as np
import pyspiel

from awale import Bot, Engine, Game, Kalah, Oware, Position, VectorGame, play_batch, step_batch
from timing import Times, median_times

RNG = np.random.default_rng(0)


def boards(size, dtype):
    op, my = RNG.integers(0, 16, (2, size, 7), dtype)
    return op, my, RNG.integers(0, 6, size, dtype)


def turns(dtype, target):
    op, my, num = boards(10**6, dtype)
    times = median_times(
        30, ours=lambda: play_batch(op, my, num), copy=lambda: (op.copy(), my.copy())
    )
    each = " and ".join(f"{1000 * seconds:.1f}" for seconds in times.values())
    times.report(
        f"play_batch, {dtype}, time beside copying ({each} ms)",
        "ours",
        "copy",
        at_most=target,
    )


def playouts(name, rules, target, games=5000):
    peer = pyspiel.load_game(name)
    bot = pyspiel.MCTSBot(
        peer, pyspiel.RandomRolloutEvaluator(games, 1), 2, 1, 1000, False, 1, False
    )
    times = median_times(
        10,
        ours=lambda: Position(rules).playouts(20 * games, threads=1),
        theirs=lambda: bot.mcts_search(peer.new_initial_state()),
    )
    times = Times({**times.rounds, "ours": [seconds / 20 for seconds in times.rounds["ours"]]})
    each = " and ".join(f"{seconds / games * 1e9:.0f}" for seconds in times.values())
    times.report(f"{name} playouts ({each} ns a game)", "theirs", "ours", at_least=target)


def random_moves(step):
    return (step.legal * (1 + RNG.random(step.legal.shape, np.float32))).argmax(axis=1)


def steps(name, rules, target, size=4096, count=40, rounds=15, warm_up=8):
    """Both sides replay the same random moves, `count` steps a round, and restart a game that ends.

    The rounds of the `warm_up` are not timed, so the games are at every stage, as in long training.
    """
    peer, games, moves, actions = pyspiel.load_game(name), VectorGame(rules, size), [], []
    step = games.reset()
    for _ in range(count * (warm_up + rounds)):
        moves.append(random_moves(step))
        offset = 1 + 7 * step.turn if name == "mancala" else 0
        step = games.step(moves[-1])
        actions.append(list(zip((moves[-1] + offset).tolist(), step.done.tolist(), strict=True)))
    games.reset()
    states = [peer.new_initial_state() for _ in range(size)]
    our_steps, their_steps = iter(moves), iter(actions)

    def ours():
        for pits in islice(our_steps, count):
            games.step(pits)

    def theirs():
        for row in islice(their_steps, count):
            for game, (action, done) in enumerate(row):
                state = states[game]
                state.observation_tensor()
                state.legal_actions_mask()
                state.apply_action(action)
                if done:
                    states[game] = peer.new_initial_state()

    median_times(warm_up, ours=ours, theirs=theirs)
    times = median_times(rounds, ours=ours, theirs=theirs)
    each = " and ".join(f"{seconds / size / count * 1e9:.0f}" for seconds in times.values())
    times.report(f"{name} steps ({each} ns a game)", "theirs", "ours", at_least=target)


def sample(size, seeds):
    """Boards of random games of Kalah, with a number of `seeds` in play."""
    games, found = VectorGame(Kalah(), 4096), []
    step = games.reset()
    while sum(map(len, found)) < size:
        step = games.step(random_moves(step))
        fits = np.isin(step.boards[:, :, :-1].sum(axis=(1, 2)), seeds)
        found.append(step.boards[fits & (RNG.random(len(fits)) < 0.1)])
    return RNG.permutation(np.concatenate(found))[:size]


def transitions(target, size=4096):
    rules, boards = Kalah(), sample(50_000, range(49))[:size]
    pits = random_moves(step_batch(rules, boards, -1))

    def loop():
        pairs = zip(boards.tolist(), pits.tolist(), strict=True)
        return np.array([Position(rules, *board).play(pit).board for board, pit in pairs], np.uint8)

    assert np.array_equal(loop(), step_batch(rules, boards, pits).boards)
    times = median_times(50, ours=lambda: step_batch(rules, boards, pits), loop=loop)
    each = " and ".join(f"{seconds / size * 1e9:.0f}" for seconds in times.values())
    times.report(f"step_batch ({each} ns a board)", "loop", "ours", at_least=target)


def opponents(rules, target, size=4096):
    """The boards are of random games at every stage. The loop gets them as ready-made games."""
    games = VectorGame(rules, size)
    step = games.reset()
    for _ in range(300):
        step = games.step(random_moves(step))
    singles = [Game(Position(rules, *board)) for board in step.boards.tolist()]
    for level in range(5):
        bot = Bot(level)
        times = median_times(
            15,
            ours=partial(bot.choose_batch, rules, step.boards),
            loop=lambda bot=bot: list(map(bot, singles)),
        )
        each = " and ".join(f"{seconds / size * 1e9:.0f}" for seconds in times.values())
        what = f"{rules}, {bot}.choose_batch ({each} ns a board)"
        times.report(what, "loop", "ours", at_least=target)


def labels(size=100_000):
    rules, boards = Kalah(), sample(size, range(14, 25))

    def loop():
        engine = Engine(threads=1)
        return [engine.move_values(Position(rules, *board)) for board in boards.tolist()]

    times = median_times(
        3,
        loop=loop,
        one=lambda: Engine(threads=1).move_values_batch(rules, boards),
        all=lambda: Engine().move_values_batch(rules, boards),
    )
    rates = ", ".join(f"{name} {size / seconds:,.0f}" for name, seconds in times.items())
    times.report(f"move_values_batch (boards a second: {rates})", "loop", "one")


def scale(work, size):
    """Prints the time and the added peak memory of one call, in this fresh process."""

    def status(field):
        with open("/proc/self/status") as lines:
            return next(int(line.split()[1]) for line in lines if line.startswith(field))

    inputs, pits = boards(size, "uint8"), np.zeros(size, np.uint8)
    starts, small = (
        np.tile(np.uint8(Position(rules).board), (size, 1, 1)) for rules in (Kalah(), Kalah(2, 2))
    )
    before, start = status("VmRSS"), time.perf_counter()
    if work == "play_batch":
        play_batch(*inputs)
    elif work == "step_batch":
        step_batch(Kalah(), starts, pits)
    elif work == "move_values_batch":
        Engine().move_values_batch(Kalah(2, 2), small)
    elif work == "playouts":
        Position(Kalah()).playouts(size)
    elif work == "Oware, 400 random steps":
        games = VectorGame(Oware(), size)
        step = games.reset()
        for _ in range(400):
            step = games.step(random_moves(step))
    else:
        VectorGame({"Kalah": Kalah, "Oware": Oware}[work](), size).step(pits)
    print(time.perf_counter() - start, (status("VmHWM") - before) / 1024)


def median_scale(work, size, rounds=5):
    command = [sys.executable, __file__, work, str(size)]
    runs = [subprocess.check_output(command, text=True).split() for _ in range(rounds)]
    seconds, added = np.median(np.array(runs, float), axis=0)
    print(f"{work}, {size:,} boards: {1000 * seconds:.0f} ms, {added:.0f} MB")


if __name__ == "__main__" and sys.argv[1:]:
    scale(sys.argv[1], int(sys.argv[2]))
elif __name__ == "__main__":
    turns("uint8", 2)
    turns("int64", 1.5)
    playouts("mancala", Kalah(), 35)
    playouts("oware", Oware(), 40)
    steps("mancala", Kalah(), 150)
    steps("oware", Oware(), 100)
    transitions(150)
    opponents(Kalah(), 20)
    opponents(Oware(), 20)
    labels()
    for work in ("play_batch", "step_batch", "move_values_batch", "playouts", "Kalah", "Oware"):
        for size in (10**6, 10**7):
            median_scale(work, size)
    median_scale("Oware, 400 random steps", 10**5)
