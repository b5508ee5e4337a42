"""`play` beside pure Python: python tests/bench/play.py"""

from functools import partial
from timeit import Timer

import awale
from timing import median_times

CALLS = 20_000
OP, MY = [5, 1, 0, 6, 2, 2, 3], [3, 4, 0, 3, 3, 2, 2]


def loop(op, my, num):
    ring = my + op[:6]
    grains, ring[num] = ring[num], 0
    for _ in range(grains):
        num = (num + 1) % 13
        ring[num] += 1
    return ring[7:] + op[6:], ring[:7], num == 6


def copy_only(op, my, num):
    return op[:], my[:], False


def calls(function, my):
    names = {"function": function, "OP": OP, "MY": my}
    timer = Timer("f(op, my, 0)", "f, op, my = function, OP, MY", globals=names)
    return partial(timer.timeit, CALLS)


if __name__ == "__main__":
    assert loop(OP, MY, 0) == awale.play(OP, MY, 0)
    times = median_times(
        200,
        play=calls(awale.play, MY),
        loop=calls(loop, MY),
        copy_only=calls(copy_only, MY),
        play_1000=calls(awale.play, [1000, *MY[1:]]),
    )
    for name, seconds in times.items():
        print(f"{name}: {seconds / CALLS * 1e9:.0f} ns")
    times.report("speed beside the loop", "loop", "play", at_least=3.3)
    times.report("time beside copying", "play", "copy_only", at_most=1.4)
    times.report("time with 1,000 grains", "play_1000", "play", at_most=1.2)
