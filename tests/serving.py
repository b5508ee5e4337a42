"""Runs `awale board` on loopback."""

import subprocess
import sys
from contextlib import contextmanager


@contextmanager
def serving(folder, *arguments):
    """Gives the process, with its address as `address`, and stops it at the end."""
    command = [sys.executable, "-m", "awale", "board", "--no-browser", *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, cwd=folder, text=True, **pipes) as server:
        try:
            server.address = server.stdout.readline().strip()
            assert server.address, server.stderr.read()
            yield server
        finally:
            server.terminate()
