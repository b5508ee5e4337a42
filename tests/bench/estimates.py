"""How near a timed search is to the exact value: python tests/bench/estimates.py

The positions are early in Kalah(6,4): two to six random moves from the start, with 42 or more seeds
in play. For each time limit, one engine on one thread searches them all.
"""

import random
import statistics

from awale import Engine, Kalah, Position, Tablebase
from timing import report

POSITIONS = 120
RAWLINGS = [2, 2, 0, 0, 0, -2]


def early_positions(rng):
    found = {}
    while len(found) < POSITIONS:
        position = Position(Kalah())
        for _ in range(rng.randint(2, 6)):
            position = position.play(rng.choice(position.legal_moves()))
        if sum(position.south[:-1] + position.north[:-1]) >= 42:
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


if __name__ == "__main__":
    truth = exact_move_values(early_positions(random.Random(1)))
    measure(truth, 0.1, has_targets=True)
    measure(truth, 0.02, has_targets=False)
    found = Engine().search_moves(Position(Kalah(6, 6, capture="empty")), seconds=10)
    print("Kalah(6,6), empty capture, 10 s:", {each.move: each.value for each in found})
    agrees = [each.value for each in found] == RAWLINGS
    print(f"Rawlings's values are {RAWLINGS}: {'met' if agrees else 'MISSED'}")
