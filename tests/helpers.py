"""What several test files share."""

import importlib.util
import io
import multiprocessing
import os
import re
import shutil
import signal
import subprocess
import sys
import sysconfig
import threading
import time
from base64 import b64decode
from contextlib import redirect_stderr
from pathlib import Path
from xml.etree import ElementTree

import pytest

ROOT = Path(__file__).parent.parent
SVG = "{http://www.w3.org/2000/svg}"


def missing(what):
    """Skips a test, or a whole file, for want of a tool. CI sets the variable, and so fails."""
    if os.environ.get("AWALE_REQUIRE_DEV"):
        pytest.fail(f"needs {what}")
    pytest.skip(f"needs {what}", allow_module_level=True)


def needs(module):
    """Imports a module that only the extra `dev` installs."""
    if not importlib.util.find_spec(module):
        missing(f'{module}: pip install ".[dev]"')
    return importlib.import_module(module)


def command(*arguments, data=b""):
    """Runs `python -m awale` and returns (status, stdout, stderr)."""
    run = subprocess.run(
        [sys.executable, "-m", "awale", *map(str, arguments)],
        input=data,
        capture_output=True,
        timeout=120,
    )
    out, err = (stream.decode().replace("\r\n", "\n") for stream in (run.stdout, run.stderr))
    return run.returncode, out, err


def python(script, **options):
    """Runs a script in a new process."""
    return subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, timeout=120, **options
    )


def with_little_memory(setup, work):
    """What `work` prints in a process that may take only 40 MB more than `setup` left it with."""
    if sys.platform != "linux":
        pytest.skip("limits the address space")
    limit = """
import resource
size = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (size + (40 << 20),) * 2)
"""
    run = python(setup + limit + work)
    assert run.returncode == 0, run.stderr
    return run.stdout


def texts(svg):
    """The visible texts of a picture."""
    return [text.text for text in ElementTree.fromstring(svg).iter(SVG + "text")]


def image_in(html):
    """The picture in some HTML, which must be in the form that an untrusted notebook shows."""
    assert "<svg" not in html
    return b64decode(
        re.search(r'<img [^>]*src="data:image/svg\+xml;base64,([^"]*)"', html)[1]
    ).decode()


def pit_elements(svg):
    """The element of each pit and store, by (row, index); row 0 is at the bottom."""
    groups = ElementTree.fromstring(svg).iter(SVG + "g")
    return {(int(g.get("data-row")), int(g.get("data-index"))): g for g in groups}


def counts(svg):
    """The counts that a picture shows: the bottom row, then the top one."""
    rows = [], []
    for (row, _), group in sorted(pit_elements(svg).items()):
        rows[row].append(int(group.findall(SVG + "text")[-2].text))
    return rows


def send(board, action, index=-1, text="", **more):
    """Gives a notebook board the message that a browser sends, and returns it."""
    message = {"action": action, "index": int(index), "text": text, **more}
    message["revision"] = board._view["revision"]
    # Not through ipywidgets, which would swallow an exception.
    board._receive(board, message, [])
    return message


def new_game(board):
    """Clicks "New game", and accepts what its dialog offers."""
    view = board._view
    send(board, "new", view["chosen"], rules=view["menu"]["chosen"], side=view["player"])


def shows(board, game):
    """Whether a board has the pits of a game's own picture, which hold its last move too."""
    pits = (re.findall(r"</title>(.*?)</g>", svg) for svg in (board._view["svg"][0], game.svg()))
    return next(pits) == next(pits) != []


def assert_interrupted(endless, after=0.1):
    """`endless` would outlast the test run, were it not for Ctrl-C."""
    ctrl_c = threading.Timer(after, signal.raise_signal, [signal.SIGINT])
    # A shell starts its background jobs with SIGINT ignored.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            # On a busy machine the signal can come before `start` returns.
            ctrl_c.start()
            endless()
    finally:
        ctrl_c.cancel()
        signal.signal(signal.SIGINT, previous)


def interrupted_on_seeing(pattern, endless):
    """What `endless` writes to stderr. Ctrl-C is pressed once that matches `pattern`."""

    class Screen(io.StringIO):
        is_pressed = False

        def write(self, text):
            length = super().write(text)
            if not self.is_pressed and re.search(pattern, text):
                self.is_pressed = True
                signal.raise_signal(signal.SIGINT)
            return length

    with redirect_stderr(Screen()) as screen:
        assert_interrupted(endless, after=60)
    assert screen.is_pressed, screen.getvalue()
    return screen.getvalue()


def in_forked_child(work):
    """The result of `work()` in a child that inherits this process's objects."""
    if "fork" not in multiprocessing.get_all_start_methods():
        pytest.skip("needs fork")
    fork = multiprocessing.get_context("fork")
    results = fork.Queue()
    child = fork.Process(target=lambda: results.put(work()))
    child.start()
    try:
        return results.get(timeout=60)
    finally:
        child.kill()
        child.join()


def releases_the_gil(work):
    """Whether another thread runs while `work` is inside the core. None is forced to switch."""
    if sysconfig.get_config_var("Py_GIL_DISABLED"):
        pytest.skip("needs a GIL")
    state = {"inside": False, "seen": False, "over": False}

    def track(frame, event, function):
        if event in ("c_call", "c_return"):
            owner = f"{function.__module__} {type(function.__self__).__module__}"
            state["inside"] = event == "c_call" and "awale" in owner

    def watch():
        while not state["over"]:
            state["seen"] |= state["inside"]
            time.sleep(0.0001)

    interval, watcher = sys.getswitchinterval(), threading.Thread(target=watch)
    sys.setswitchinterval(1000)
    watcher.start()
    sys.setprofile(track)
    try:
        return any((work(), state["seen"])[1] for _ in range(200))
    finally:
        sys.setprofile(None)
        state["over"] = True
        watcher.join()
        sys.setswitchinterval(interval)


def with_own_mounts(setup, script, folder):
    """What a Python `script` prints in `folder`, after shell commands that mount for it alone."""
    unshare = ["unshare", "--map-root-user", "--mount", "sh", "-ec"]
    options = {"cwd": folder, "capture_output": True, "text": True, "timeout": 120}
    if not shutil.which("unshare") or subprocess.run([*unshare, setup], **options).returncode:
        pytest.skip("needs to mount filesystems")
    run = subprocess.run([*unshare, f'{setup}; "$0" -c "$1"', sys.executable, script], **options)
    return run.stdout + run.stderr
