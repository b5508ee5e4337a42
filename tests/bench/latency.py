"""How soon the engine answers: python tests/bench/latency.py"""

import signal
import threading
import time

from awale import Engine, Kalah, Oware, Position
from timing import median_times, report

ENDLESS = Position(Kalah(6, 15))
ENDING = Position(Oware(), [2] * 6 + [15], [1] * 6 + [15])


def ctrl_c_delay(after):
    engine, start = Engine(memory_mb=4000), time.perf_counter()
    threading.Timer(after, signal.raise_signal, [signal.SIGINT]).start()
    try:
        engine.solve(ENDLESS)
    except KeyboardInterrupt:
        return time.perf_counter() - start - after


def overrun(engine, position, seconds):
    start = time.perf_counter()
    engine.search(position, seconds=seconds)
    return time.perf_counter() - start - seconds


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)
    small = median_times(20, solve=lambda: Engine().solve(Position(Kalah(4, 3))))["solve"]
    print(f"Kalah(4,3) from a new Engine: {1000 * small:.1f} ms")
    delays = [ctrl_c_delay(0.01 * 1.5**step) for step in range(17)]
    report("worst delay after Ctrl-C", 1000 * max(delays), at_most=200, unit=" ms")
    engine = Engine(memory_mb=4000)
    overruns = [
        overrun(engine, position, seconds)
        for position in (ENDLESS, Position(Oware()), Position(Kalah(5, 15)), ENDING)
        for seconds in (0, 0.01, 0.1, 1, 4, 0.01)
    ]
    report("worst overrun of search", 1000 * max(overruns), at_most=50, unit=" ms")
