"""How near a timed search is to the exact value: python tests/bench/estimates.py

The positions are early in Kalah(6,4): two to six random moves from the start, with 42 or more seeds
in play. For each time limit, one engine on one thread searches them all. Kalah with no capture
and avalanche have positions that are quicker to solve, and searches of a fixed depth.
"""

import random
import statistics

from awale import Engine, Kalah, Position, Tablebase
from timing import report

POSITIONS = 120
RAWLINGS = [2, 2, 0, 0, 0, -2]


def positions(rng, rules, moves, seeds):
    """Unfinished ones, after a number of random `moves` and with a number of `seeds` in play."""
    found = {}
    while len(found) < POSITIONS:
        position = Position(rules)
        for _ in range(rng.choice(moves)):
            if not position.is_over:
                position = position.play(rng.choice(position.legal_moves()))
        if sum(position.south[:-1] + position.north[:-1]) in seeds:
            found[position] = None
    return list(found)


def exact_move_values(positions):
    solver = Engine(memory_mb=4000, tablebase=Tablebase.build(Kalah(), 26))
    return {position: solver.move_values(position) for position in positions}


def measure(truth, seconds, *, has_targets):
    engine, errors, worse, exact = Engine(threads=1), [], 0, 0
    for position, values in truth.items():
        found, best = engine.search(position, seconds=seconds), max(values.values())
        errors.append(abs(found.value - best))
        worse += values[found.move] < best
        exact += found.exact
    print(f"seconds={seconds}: {exact} of {len(truth)} exact, {worse} worse moves")
    for what, figure, target, unit in [
        ("mean error", statistics.mean(errors), 0.3, " seeds"),
        ("worst error", max(errors), 3, " seeds"),
        ("worse moves", 100 * worse / len(truth), 2, "%"),
    ]:
        report(f"  {what}", figure, at_most=target if has_targets else None, unit=unit)


def measure_at_depth(rules, depth):
    engine, errors, worse = Engine(), [], 0
    for position in positions(random.Random(1), rules, range(2, 40), range(24, 29)):
        values, found = engine.move_values(position), engine.search(position, depth=depth)
        errors.append(abs(found.value - max(values.values())))
        worse += values[found.move] < max(values.values())
    print(f"{rules}, depth={depth}: mean error {statistics.mean(errors):.2f}, {worse} worse moves")


if __name__ == "__main__":
    measure_at_depth(Kalah(capture="none"), 4)
    measure_at_depth(Kalah(capture="none", relay=True), 2)
    truth = exact_move_values(positions(random.Random(1), Kalah(), range(2, 7), range(42, 49)))
    measure(truth, 0.1, has_targets=True)
    measure(truth, 0.02, has_targets=False)
    found = Engine().search_moves(Position(Kalah(6, 6, capture="empty")), seconds=10)
    print("Kalah(6,6), empty capture, 10 s:", {each.move: each.value for each in found})
    agrees = [each.value for each in found] == RAWLINGS
    print(f"Rawlings's values are {RAWLINGS}: {'met' if agrees else 'MISSED'}")
