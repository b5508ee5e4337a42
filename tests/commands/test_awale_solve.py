"""`awale solve`, `awale tablebase`, and what every command does when it cannot print."""

import os
import shlex
import subprocess
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor

import pytest

from awale import Engine, Kalah, Position, Tablebase, cluster, parse_rules
from awale._cli import solve
from helpers import command
from samples import played

TURN = b"5 1 0 6 2 2 3 3 4 0 3 3 2 2 3"


@pytest.mark.parametrize(
    ("arguments", "position"),
    [
        ("--pits 4 --seeds 3 --capture empty --threads 1", Position(Kalah(4, 3, capture="empty"))),
        ("--rules 'Kalah(4,2)'", Position(Kalah(4, 2))),
        ("1-2-3-4-5-6-N --memory-mb 8", Position(Kalah(2), [1, 2, 5], [3, 4, 6], 1)),
        (
            "--rules \"Kalah(pits=3, seeds=2, capture='none', relay=True)\"",
            Position(Kalah(3, 2, capture="none", relay=True)),
        ),
        (
            "'[1] 2 0 3 / 1 2 2 [4]' --rules avalanche",
            Position(Kalah(3, capture="none", relay=True), [1, 2, 2, 4], [3, 0, 2, 1]),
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
    assert (status, int(value[0]), int(move[0])) == (0, analysis.value, analysis.move)
    (rules,) = [each for each in err.splitlines() if not each.startswith("Check the board")]
    assert parse_rules(rules.removeprefix("Solving ").partition(" (for")[0]) == position.rules
    assert played(position, *map(int, line)).outcome


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("1-2-S", 'needs 5 fields joined by hyphens, and "1-2-S" has 3'),
        ("1-2-3-4-S --pits 2", "a FEN with pits=2 needs 7 fields"),
        ("--se=2", "unrecognized arguments: --se=2"),
        ("--mem=8", "unrecognized arguments: --mem=8"),
        ("--pits 9", "pits must be from 1 to 7, not 9"),
        ("--seeds x", "--seeds: invalid int value: 'x'"),
        ("--capture all", "capture must be 'standard', 'empty' or 'none', not \"all\""),
        ("--rules Oware", "for Oware(pits=6, seeds=4), use --seconds"),
        ("--rules 'Oware cycle=split end_at_majority=false'", "up to 20: use --seconds"),
        (
            "1-0-2-0-1-1-0-2-1-0-2-0-19-19-N --memory-mb 1 "
            "--rules 'Oware cycle=split end_at_majority=false'",
            "use --seconds, or --memory-mb 2, or a Tablebase of 10 seeds",
        ),
        ("--seconds 1 --journal j", "--journal: not allowed with argument --seconds"),
        ("--rules Oware --journal j", "by a tablebase alone, with no journal"),
        ("--pits 2 --journal no-such-folder/j", "cannot write"),
        ("--seconds -1", "seconds must be finite and not negative"),
        ("--tablebase no-such-file", "cannot read"),
        ("--rules Chess", 'awari, then any settings such as pits=4, not "Chess"'),
        ("--rules Kalha 1-1-1-1-0-0-S", 'not "Kalha"'),
        ("--capture 'none relay=true'", "capture must be 'standard', 'empty' or 'none'"),
        ("--rules 'Kalah cycle=split'", 'Kalah has no setting "cycle=split"'),
        ("--rules mangala --capture none", 'Mangala has no setting "capture=none"'),
        ("--rules 'Kalah pits=3' --pits 4", "pits is set to both 3 and 4"),
        ("--memory-mb " + "9" * 12, "memory_mb is too large"),
    ],
)
def test_refuses_in_one_line(arguments, message):
    status, out, err = command("solve", *shlex.split(arguments))
    (error,) = [line for line in err.splitlines() if not line.startswith("Solving ")]
    assert (status, out) == (2, "") and message in error


def test_a_terminal_gets_the_line_in_letters(capsys, monkeypatch):
    monkeypatch.setattr(solve, "stderr_is_terminal", lambda: True)
    monkeypatch.setenv("COLUMNS", "30")
    solve.run(["--pits", "4", "--seeds", "3"])
    out, err = capsys.readouterr()
    assert err.endswith("Line: B D, then b A D C b ...\nWith best play, South wins by 6.\n")
    assert out == command("solve", "--pits", 4, "--seeds", 3)[1]


def answer(*arguments):
    status, out, err = command("solve", *arguments)
    assert status == 0 and err.startswith(("Solving ", "Searching "))
    return dict(line.split(": ") for line in out.splitlines())


def test_seconds_add_whether_it_is_exact_and_the_whole_turn():
    plain = answer("--pits", 4, "--seeds", 3)
    assert answer("--pits", 4, "--seeds", 3, "--seconds", 60) == {
        **plain,
        "exact": "yes",
        "turn": "1 3",
    }
    oware = answer("--rules", "Oware", "--seconds", 0.05)
    assert oware["exact"] == "no" and oware["turn"] == oware["move"] == oware["line"][0]
    assert answer("0-0-3-1-S", "--seconds", 1)["turn"] == "none"


def test_a_turn_of_many_relays_is_whole():
    rules, fen = Kalah(7, capture="none", relay=True), "35-37-6-25-5-31-8-9-19-11-10-0-42-17-0-0-S"
    turn = answer(fen, "--rules", rules, "--seconds", 0)["turn"].split()
    game = played(Position.from_fen(fen, rules), *map(int, turn))
    assert {move.side for move in game.moves} == {0} and (game.outcome or not game.moves[-1].replay)


def test_builds_a_tablebase_and_solves_with_it(tmp_path):
    path, fen = tmp_path / "endings", "1-0-2-0-1-1-0-2-1-0-1-0-19-20-N"
    assert command("tablebase", path, "--seeds", 9, "--rules", "Oware")[::2] == (0, "")
    best = Engine().solve(Position.from_fen(fen, Tablebase.open(path).rules))
    assert (
        answer(fen, "--tablebase", path, "--memory-mb", 1)["value"] == f"{best.value:+} for North"
    )
    assert answer("--tablebase", path, "--seeds", 3, "--seconds", 0)["exact"] == "no"
    assert "value" in answer(fen, "--tablebase", path, "--rules", "Oware", "--seconds", 0)
    status, _, err = command("solve", fen, "--tablebase", path, "--rules", "Kalah")
    assert status == 2 and "this tablebase is for Oware" in err
    status, _, err = command("tablebase", path, "--seeds", 60)
    assert status == 2 and "seeds=60 needs" in err and Tablebase.open(path).seeds == 9


@pytest.mark.parametrize("flag", [("--pits", 3), ("--capture", "none")])
def test_names_the_tablebase_that_a_flag_disagrees_with(tmp_path, flag):
    path = tmp_path / "endings"
    Tablebase.build(Kalah(4, capture="empty"), 4, path)
    status, _, err = command("solve", "--tablebase", path, *flag)
    assert status == 2 and "this tablebase is for Kalah" in err


def test_a_subcommands_name_always_means_the_subcommand(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tablebase").write_bytes(TURN)
    assert "required: FILE, --seeds" in command("tablebase")[2]
    assert command("./tablebase") == command(data=TURN)


def test_draws_the_board_at_a_terminal():
    screen, terminal = pytest.importorskip("pty").openpty()
    arguments = [sys.executable, "-m", "awale", "solve", "1-2-3-4-5-6-N"]
    run = subprocess.run(arguments, stdout=subprocess.PIPE, stderr=terminal, timeout=120)
    shown = os.read(screen, 4096).decode()
    os.close(screen)
    os.close(terminal)
    assert shown.startswith("Solving Kalah(pits=2, seeds=4)") and "--rules" in shown
    assert "North   [6]   4   3\r\nSouth         1   2  [5]" in shown
    assert run.stdout.decode() == command("solve", "1-2-3-4-5-6-N")[1]


def test_a_solve_goes_on_from_its_journal(tmp_path):
    path, arguments = tmp_path / "journal", ["--pits", 5, "--capture", "empty"]
    plain = answer(*arguments)
    assert answer(*arguments, "--journal", path) == plain
    path.write_bytes(saved := path.read_bytes()[: -20 * 32])
    assert answer(*arguments, "--journal", path) == plain
    finished = path.read_bytes()
    assert finished.startswith(saved) and finished != saved
    with ThreadPoolExecutor(1) as executor:
        start = Position(Kalah(5, capture="empty"))
        assert cluster.solve(start, executor, journal=path).nodes == 0
    assert f", going on from {path}\n" in command("solve", *arguments, "--journal", path)[2]
    status, out, err = command("solve", "--journal", path)
    assert (status, out, path.read_bytes()) == (2, "", finished) and "another position" in err


def test_an_empty_name_for_the_journal_is_refused():
    status, out, err = command("solve", "--journal", "")
    assert (status, out) == (2, "") and "--journal is empty" in err


def test_the_value_and_the_move_do_not_wait_for_the_line(tmp_path):
    # The first entry decides the value, and the second the move. The line would take days.
    header = b"awale journal 1\nKalah pits=7 seeds=7\n" + b"7-" * 14 + b"0-0-S\n"
    entries = [[7] * 14 + [50, 50, 50], [0] + [8] * 6 + [7] * 7 + [49, 49, 49]]
    entries = [bytes(entry).ljust(28, b"\0") for entry in entries]
    checked = [entry + zlib.crc32(header + entry).to_bytes(4, "little") for entry in entries]
    (path := tmp_path / "journal").write_bytes(header + b"".join(checked))
    arguments, pipe = ["solve", "--pits", "7", "--seeds", "7", "--journal", path], subprocess.PIPE
    with subprocess.Popen([sys.executable, "-m", "awale", *arguments], stdout=pipe) as process:
        lines = [process.stdout.readline().strip() for _ in range(2)]
        is_running = process.poll() is None
        process.kill()
    assert is_running and lines == [b"value: +2 for South", b"move: 0"]


def test_a_long_solve_mentions_awale_analyse():
    arguments, pipe = [sys.executable, "-m", "awale", "solve", "--seeds", "15"], subprocess.PIPE
    with subprocess.Popen([*arguments, "--threads", "1"], stdout=pipe, stderr=pipe) as process:
        _, tip = process.stderr.readline(), process.stderr.readline()
        process.kill()
        assert b"awale analyse" in tip and process.stdout.read() == b""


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
    rules = "Solving Kalah(pits=1, seeds=4) (for other rules, see --rules)\n" * (
        "--pits" in arguments
    )
    for redirection, cause in [(">/dev/full", "No space left on device"), (">&-", "it is closed")]:
        error = f"{rules}awale: cannot write to standard output: {cause}\n"
        assert in_shell(f"{arguments} {redirection}", unbuffered=unbuffered) == (2, b"", error)
    reader, writer = os.pipe()
    os.close(reader)
    assert in_shell(arguments, unbuffered=unbuffered, stdout=writer) == (1, None, rules)
    os.close(writer)


@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("redirection", ["2>&-", "2>/dev/full"])
def test_an_error_that_cannot_be_told_still_fails(redirection, unbuffered):
    assert in_shell(redirection, unbuffered=unbuffered, data=b"5 1") == (2, b"", "")
    assert in_shell(redirection, unbuffered=unbuffered)[0] == 0


@pytest.mark.parametrize("name", ["analyse", "solve", "uci"])
@pytest.mark.parametrize("rules", ["Oware", "Kalah", "avalanche pits=5"])
def test_a_tablebase_of_another_game_is_refused(tmp_path, name, rules):
    path = Tablebase.build(parse_rules("avalanche"), 2, tmp_path / "endings").path
    status, out, err = command(name, "--rules", rules, "--tablebase", path)
    assert (status, out) == (2, "") and err.endswith("this tablebase is for Avalanche\n")
