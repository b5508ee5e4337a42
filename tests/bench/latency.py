"""How soon the engine answers: python tests/bench/latency.py"""

import signal
import statistics
import subprocess
import sys
import threading
import time

from awale import Engine, Kalah, Oware, Position
from timing import median_times, report

ENDLESS = Position(Kalah(6, 15))
ENDING = Position(Oware(), [2] * 6 + [15], [1] * 6 + [15])
ANALYSED = [
    Position(Oware()),
    ENDING,
    Position(Kalah()),
    ENDLESS,
    Position(Kalah(capture="none", relay=True)),
    Position(Kalah(7, 17, capture="none", relay=True)),
]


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


def analysis_delays(position, after):
    """The wait for a new engine's first result, and for the end after a `close`."""
    start = time.perf_counter()
    results = Engine().analyse(position)
    next(results)
    first = time.perf_counter() - start
    worker = threading.Thread(target=list, args=[results])
    worker.start()
    time.sleep(after)
    start = time.perf_counter()
    results.close()
    worker.join()
    return first, time.perf_counter() - start


def uci_stop_delays(waits):
    """The time from `stop` to `bestmove`, after each wait."""
    command, pipe = [sys.executable, "-m", "awale", "uci"], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, bufsize=1) as engine:
        print("isready", file=engine.stdin)
        engine.stdout.readline()
        for position in (Position(Oware()), ENDING):
            for wait in waits:
                print(f"position fen {position.fen()}\ngo infinite", file=engine.stdin)
                time.sleep(wait)
                start = time.perf_counter()
                print("stop", file=engine.stdin)
                next(line for line in engine.stdout if line.startswith("bestmove"))
                yield time.perf_counter() - start


def report_delays(what, delays, worst_ms):
    median = f"median of {len(delays)}: {1000 * statistics.median(delays):.1f} ms"
    report(f"{what}, {median}, worst", 1000 * max(delays), at_most=worst_ms, unit=" ms")


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)
    small = median_times(20, solve=lambda: Engine().solve(Position(Kalah(4, 3))))["solve"]
    print(f"Kalah(4,3) from a new Engine: {1000 * small:.1f} ms")
    delays = [ctrl_c_delay(0.01 * 1.5**step) for step in range(17)]
    report_delays("delay after Ctrl-C", delays, 200)
    engine = Engine(memory_mb=4000)
    overruns = [
        overrun(engine, position, seconds)
        for position in (ENDLESS, Position(Oware()), Position(Kalah(5, 15)), ENDING)
        for seconds in (0, 0.01, 0.1, 1, 4, 0.01)
    ]
    report_delays("overrun of search", overruns, 50)
    waits = (0, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3)
    timed = [analysis_delays(position, wait) for position in ANALYSED for wait in waits]
    firsts, stops = zip(*timed, strict=True)
    report_delays("wait for a first analysis", firsts, 50)
    report_delays("delay in closing an analysis", stops, 50)
    report_delays("delay after UCI's stop", list(uci_stop_delays(waits)), 50)
