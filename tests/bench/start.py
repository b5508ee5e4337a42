"""A script that plays one turn, beside an empty one: python tests/bench/start.py [PYTHON]"""

import subprocess
import sys
from functools import partial

from timing import median_times

SCRIPTS = {
    "empty": "pass",
    "play": "import awale; awale.play([5, 1, 0, 6, 2, 2, 3], [3, 4, 0, 3, 3, 2, 2], 3)",
    "everything": "from awale import *",
}

if __name__ == "__main__":
    # Another package's start-up hook would slow the empty script too, and so flatter the ratio.
    # Give the Python of an environment that holds awale alone.
    python = sys.argv[1] if sys.argv[1:] else sys.executable
    runs = {
        name: partial(subprocess.run, [python, "-c", script], check=True)
        for name, script in SCRIPTS.items()
    }
    times = median_times(100, **runs)
    print(", ".join(f"{name} {1000 * seconds:.1f} ms" for name, seconds in times.items()))
    times.report("time to play a turn", "play", "empty", at_most=1.5)
    times.report("time to import every name", "everything", "empty")
