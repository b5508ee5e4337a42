"""What the benchmarks share: interleaved timing, and a report line."""

import statistics
import time


class Times(dict):
    """Each work's median time in seconds, with the times of all its `rounds`."""

    def __init__(self, rounds):
        super().__init__({name: statistics.median(times) for name, times in rounds.items()})
        self.rounds = rounds

    def spread(self, over, under):
        """The ratios of single rounds: their middle half, or all of them if there are few."""
        ratios = [a / b for a, b in zip(self.rounds[over], self.rounds[under], strict=True)]
        ends = statistics.quantiles(ratios) if len(ratios) > 5 else ratios
        return f"{min(ends):.2f} to {max(ends):.2f}"

    def report(self, what, over, under, **target):
        report(f"{what} (rounds: {self.spread(over, under)})", self[over] / self[under], **target)


def median_times(rounds, **works):
    """The works take turns, so that noise falls on all alike."""
    times = {name: [] for name in works}
    for _ in range(rounds):
        for name, work in works.items():
            start = time.perf_counter()
            work()
            times[name].append(time.perf_counter() - start)
    return Times(times)


def report(what, figure, *, at_least=None, at_most=None, unit="x"):
    """Prints a figure, beside its target if it has one."""
    if at_least is None and at_most is None:
        print(f"{what}: {figure:.2f}{unit}")
        return
    met = figure >= at_least if at_most is None else figure <= at_most
    target = f"at least {at_least}" if at_most is None else f"at most {at_most}"
    print(f"{what}: {figure:.2f}{unit} (target: {target}{unit}, {'met' if met else 'MISSED'})")
