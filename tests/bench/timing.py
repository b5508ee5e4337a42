"""What the benchmarks share: interleaved timing, and a report line."""

import math
import time


def best_times(rounds, **works):
    """Each work's least time in seconds. They take turns, so that noise falls on all alike."""
    best = dict.fromkeys(works, math.inf)
    for _ in range(rounds):
        for name, work in works.items():
            start = time.perf_counter()
            work()
            best[name] = min(best[name], time.perf_counter() - start)
    return best


def report(what, figure, *, at_least=None, at_most=None, unit="x"):
    """Prints a figure beside its target."""
    met = figure >= at_least if at_most is None else figure <= at_most
    target = f"at least {at_least}" if at_most is None else f"at most {at_most}"
    print(f"{what}: {figure:.2f}{unit} (target: {target}{unit}, {'met' if met else 'MISSED'})")
