"""`awale solve`, and what every command does when it cannot print."""

import os
import shlex
import subprocess
import sys

import pytest

from awale import Engine, Kalah, Position
from helpers import command
from samples import played

TURN = b"5 1 0 6 2 2 3 3 4 0 3 3 2 2 3"


@pytest.mark.parametrize(
    ("arguments", "position"),
    [
        ("--pits 4 --seeds 3 --capture empty --threads 1", Position(Kalah(4, 3, capture="empty"))),
        ("1-2-3-4-5-6-N --memory-mb 8", Position(Kalah(2), [1, 2, 5], [3, 4, 6], 1)),
        (
            "--rules \"Kalah(pits=3, seeds=2, capture='none', relay=True)\"",
            Position(Kalah(3, 2, capture="none", relay=True)),
        ),
        ("--rules 'Kalah pits=3 relay=true' --seeds 3", Position(Kalah(3, 3, relay=True))),
        (
            "0-0-0-0-0-2-1-1-0-0-0-0-0-3-0-0-S --rules 'kalah ends=mover'",
            Position(Kalah(7, ends="mover"), [0, 0, 0, 0, 0, 2, 1, 0], [1, 0, 0, 0, 0, 0, 3, 0]),
        ),
    ],
)
def test_solves(arguments, position):
    status, out, err = command("solve", *shlex.split(arguments))
    value, move, line = (text.split(": ")[1].split() for text in out.splitlines())
    analysis = Engine().solve(position)
    assert (status, err, int(value[0]), int(move[0])) == (0, "", analysis.value, analysis.move)
    assert played(position, *map(int, line)).outcome


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("1-2-S", 'needs 5 fields joined by hyphens, and "1-2-S" has 3'),
        ("1-2-3-4-S --pits 2", "a FEN with pits=2 needs 7 fields"),
        ("--pits 9", "pits must be from 1 to 7, not 9"),
        ("--seeds x", "--seeds: invalid int value: 'x'"),
        ("--capture all", "capture must be 'standard', 'empty' or 'none', not \"all\""),
        ("--rules Oware", "only Kalah can be solved exactly, not Oware(pits=6, seeds=4)"),
        ("--rules Chess", 'Kalah, then any settings such as pits=4, not "Chess"'),
        ("--rules Kalha 1-1-1-1-0-0-S", 'not "Kalha"'),
        ("--capture 'none relay=true'", "capture must be 'standard', 'empty' or 'none'"),
        ("--rules 'Kalah cycle=split'", 'Kalah has no setting "cycle=split"'),
        ("--rules 'Kalah pits=3' --pits 4", "pits is set to both 3 and 4"),
        ("--memory-mb " + "9" * 12, "memory_mb is too large"),
    ],
)
def test_refuses_in_one_line(arguments, message):
    status, out, err = command("solve", *shlex.split(arguments))
    assert (status, out, len(err.splitlines())) == (2, "", 1)
    assert message in err


def test_names_the_rules_at_a_terminal():
    screen, terminal = pytest.importorskip("pty").openpty()
    arguments = [sys.executable, "-m", "awale", "solve", "1-2-3-4-5-6-N"]
    run = subprocess.run(arguments, stdout=subprocess.PIPE, stderr=terminal, timeout=120)
    shown = os.read(screen, 4096).decode()
    os.close(screen)
    os.close(terminal)
    assert shown.startswith("Solving Kalah(pits=2, seeds=4)") and "--rules" in shown
    assert run.stdout.decode() == command("solve", "1-2-3-4-5-6-N")[1]


def in_shell(arguments, *, unbuffered, data=TURN, stdout=subprocess.PIPE):
    """Runs the command with a shell's redirections, and returns (status, stdout, stderr)."""
    if sys.platform != "linux":
        pytest.skip("needs /dev/full and a POSIX shell")
    run = subprocess.run(
        ["sh", "-c", f'exec "$0" -m awale {arguments}', sys.executable],
        env={**os.environ, "PYTHONUNBUFFERED": unbuffered},
        input=data,
        stdout=stdout,
        stderr=subprocess.PIPE,
        timeout=120,
    )
    return run.returncode, run.stdout, run.stderr.decode()


@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("arguments", ["", "--help", "--version", "solve -h", "solve --pits 1"])
def test_output_that_fails(arguments, unbuffered):
    for redirection, cause in [(">/dev/full", "No space left on device"), (">&-", "it is closed")]:
        error = f"awale: cannot write to standard output: {cause}\n"
        assert in_shell(f"{arguments} {redirection}", unbuffered=unbuffered) == (2, b"", error)
    reader, writer = os.pipe()
    os.close(reader)
    assert in_shell(arguments, unbuffered=unbuffered, stdout=writer) == (1, None, "")
    os.close(writer)


@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("redirection", ["2>&-", "2>/dev/full"])
def test_an_error_that_cannot_be_told_still_fails(redirection, unbuffered):
    assert in_shell(redirection, unbuffered=unbuffered, data=b"5 1") == (2, b"", "")
    assert in_shell(redirection, unbuffered=unbuffered)[0] == 0
