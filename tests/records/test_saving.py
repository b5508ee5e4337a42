"""Files of games that are shared: no save and no review may damage one."""

import io
import os
import re
import signal
import stat
import subprocess
import sys
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from awale import Engine, Game, Kalah, read_games, write_games
from awale._cli import review
from awale._records.saver import Saver
from helpers import assert_interrupted, command, in_forked_child, python, with_own_mounts
from samples import letters, played

CLUB = """\
% Club night
[south  “Ɔsɛi”] [Result "23-25"]
EeBcEfDaAbBfEcCcFeDcBaDdCeFfFbEfFdDeAfFdEaAcDeFdAeBfBaEbCcAdDeFf ; agreed
23-25


[Variant "Kalah pits=1 seeds=1"]
[Result "0-1 (forfeit)"]
1.A"""
MISTAKE = '[Variant "Kalah pits=4 seeds=3"] 1. A\n'
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files and signals")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "club.ogn"


def saved(path):
    return [letters(game) for game in read_games(path)]


def saver(path, rules=Kalah()):  # noqa: B008  # Rules are immutable.
    """A function that plays pits in a new game, None for an undo, and saves after each."""
    game = Game(rules)
    saving = Saver(str(path), game, lambda warning: print(warning, file=sys.stderr))

    def play(*pits):
        for pit in pits:
            game.pop() if pit is None else game.push(pit)
            saving.save()

    return play


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("bom", "encoding"),
    [("", "utf-8"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-le"), ("\ufeff", "utf-16-be")],
)
def test_a_save_leaves_every_other_byte(path, bom, encoding, newline):
    def encoded(text):
        return text.replace("\n", newline).encode(encoding)

    path.write_bytes(before := encoded(bom + CLUB))
    play = saver(path)
    play(2)
    with path.open("ab") as file:
        file.write(after := encoded('\n% Round 2\n; late\n[event "Later"]  FfBe'))
    play(5, 1, None)
    assert path.read_bytes() == before + encoded("\n\n" + played(Kalah(), 2, 5).ogn()) + after


@pytest.mark.parametrize(
    "text",
    [
        *('[Club "Accra"]', '[Variant "Kalah"]\n', "Ff", "F f ; late", "F f *\n\x1a", "F\n% end"),
        *("F 1-0\n\n{Rain}", "F *\n\n\n{Rain}\n\n; Wind\n\n", "F\n\n{Rain}\n", "F 1-0 {Rain}"),
        *('[Result "1-0"]\n\n{Absent}\n', "F 0-1\r\n\r\n{Rain}\r\n", "F 1-0\n\n% end\n"),
    ],
)
def test_a_save_stays_apart_from_any_last_game(path, text):
    path.write_bytes(text.encode())
    (old,) = read_games(path)
    play = saver(path)
    play(2, 5)
    first, second = read_games(path)
    assert [first.ogn(), second.ogn()] == [old.ogn(), played(Kalah(), 2, 5).ogn()]
    assert path.read_bytes().startswith(text.encode()) and not second._with_escaped_lines("")
    play(None, None)
    assert path.read_bytes() == text.encode()


def test_a_comment_stays_with_a_game_that_ends_after_another_was_added(path):
    play = saver(path, Kalah(2, 1))
    play(1)
    path.write_text(path.read_text() + "\n{Rain}\n\n" + played(Kalah(), 2).ogn())
    play(0)
    first, second = read_games(path)
    assert first.outcome and (first.comments, second.comments) == ({2: "Rain"}, {})


def test_a_save_leaves_a_game_that_begins_like_its_own(path):
    first, second = saver(path), saver(path)
    first(2)
    second(2, 5)
    first(0)
    assert sorted(saved(path)) == ["CA", "CF"]


@pytest.mark.parametrize("data", [b'{"seeds": 4}', b"3-6", '[South "Zoë"] F'.encode("cp1252")])
def test_a_file_of_anything_else_is_left_alone(path, data):
    path.write_bytes(data)
    status, out, err = command("play", "--save", path, data=b"C\n")
    assert (status, out, path.read_bytes()) == (2, "", data) and "cannot add a game" in err


def test_a_game_keeps_a_name_that_is_added_in_the_file(path):
    play = saver(path)
    play(2)
    path.write_text("% Mine\n" + path.read_text().replace('[South "?"]', '[South "Ama"]'))
    play(5, 1)
    (game,) = read_games(path)
    assert (letters(game), game.tags) == ("CFb", {"South": "Ama"})
    assert path.read_text().startswith("% Mine\n")


def test_a_game_goes_on_in_another_file_if_its_own_is_spoilt(path, capsys):
    play = saver(path)
    play(2)
    path.write_text(spoilt := path.read_text() + '\n[South "Kofi"] 1. B B')
    play(5, 1)
    other, (game,) = other_games(path)
    assert (path.read_text(), letters(game)) == (spoilt, "CFb")
    assert other.name in capsys.readouterr().err


def test_players_at_the_same_time_lose_no_game(path):
    arguments = ["play", "--rules", "Kalah pits=4 seeds=3", "--level", 1, "--save", path]
    with ThreadPoolExecutor(6) as pool:
        runs = list(pool.map(lambda _: command(*arguments, data=b"A\nB\nC\nD\n" * 60), range(6)))
    turns = [re.findall(r"th played((?: [A-Da-d]\b)+)", out) for _, out, _ in runs]
    shown = ["".join(each).replace(" ", "") for each in turns]
    assert sorted(saved(path)) == sorted(shown)
    assert all(game.outcome for game in read_games(path))


@posix
def test_reading_and_writing_wait_for_the_lock(path):
    fcntl = pytest.importorskip("fcntl")
    path.write_text("Ff")
    with path.open() as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        assert_interrupted(lambda: read_games(path))
        assert_interrupted(lambda: write_games(path, []))
        assert path.read_text() == "Ff"
        threading.Timer(0.05, fcntl.flock, [held, fcntl.LOCK_UN]).start()
        write_games(path, [])
    assert path.read_text() == ""


def review_during(change, *arguments):
    """Runs `awale review`, and calls `change` in the middle of it."""
    real, changes = Engine.review, [change]

    def reviewing(*args, **options):
        while changes:
            changes.pop()()
        return real(*args, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Engine, "review", reviewing)
        review.run([*map(str, arguments), "--seconds", "10"])


def other_games(path):
    (other,) = set(path.parent.iterdir()) - {path, path.with_name("in.ogn")}
    return other, list(read_games(other))


def test_a_review_keeps_escaped_lines_with_their_games(path):
    path.write_text(f"% Round 1\n{MISTAKE}\n% Round 2\n{MISTAKE}\n% Round 3\n{MISTAKE}")
    for _ in range(2):
        review_during(lambda: None, path, "--output", path)
        lines = [line for line in path.read_text().splitlines() if line.startswith(("%", "[Var"))]
        assert lines[::2] == ["% Round 1", "% Round 2", "% Round 3"] and len(lines) == 6


def test_a_review_keeps_a_game_whose_end_depends_on_the_next_one(path):
    path.write_text('[Event "a"]\n% kept\n[Event "b"]\n\n{Next}\n[Event "c"]')
    before = [game.ogn() for game in read_games(path)]
    review_during(lambda: None, path, "--output", path)
    assert [game.ogn() for game in read_games(path)] == before and '"a; b"' in before[0]
    assert "% kept" in path.read_text()


def test_a_review_names_the_rules_at_a_terminal(path):
    path.write_text('[Varient "Kalah"] 1. A')
    screen, terminal = pytest.importorskip("pty").openpty()
    arguments = [sys.executable, "-m", "awale", "review", path, "--seconds", "0"]
    subprocess.run(arguments, stdout=subprocess.PIPE, stderr=terminal, check=True, timeout=120)
    shown = os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    assert shown.startswith(b"Rules: Oware(pits=6, seeds=4)")


def test_a_review_keeps_the_games_that_are_saved_meanwhile(path):
    path.write_text("% Club night\n" + MISTAKE)
    review_during(lambda: saver(path)(2, 5), path, "--output", path)
    assert [(letters(game), game.marks) for game in read_games(path)] == [
        ("A", {1: "??"}),
        ("CF", {}),
    ]
    assert path.read_text().startswith("% Club night\n[") and os.listdir(path.parent) == [path.name]


def test_the_notes_on_a_game_that_changed_meanwhile_are_kept_apart(path, capsys):
    path.write_text(MISTAKE)
    play = saver(path, Kalah(4, 3))
    play(1, 0)
    review_during(lambda: play(0), path, "--output", path)
    assert [(letters(game), game.marks) for game in read_games(path)] == [
        ("A", {1: "??"}),
        ("BAa", {}),
    ]
    other, (game,) = other_games(path)
    assert (letters(game), game.marks) == (
        "BA",
        {2: "??"},
    ) and other.name in capsys.readouterr().err


def test_a_game_goes_on_with_the_notes_of_a_review(path):
    play = saver(path, Kalah(4, 3))
    play(0)
    review_during(lambda: None, path, "--output", path)
    play(0, 2)
    assert [(letters(game), game.marks) for game in read_games(path)] == [("AaC", {1: "??"})]


@pytest.mark.parametrize("source", ["club.ogn", "in.ogn"])
def test_a_review_that_cannot_be_written_is_kept(path, source):
    path.with_name(source).write_text(MISTAKE)
    with pytest.raises(ValueError, match=r"was not written: .* The review is in .*club-review-"):
        review_during(lambda: path.write_text("my notes"), path.with_name(source), "--output", path)
    assert path.read_text() == "my notes" and other_games(path)[1][0].marks == {1: "??"}


def test_a_review_replaces_another_file_only_by_force(path):
    (source := path.with_name("in.ogn")).write_text(MISTAKE)
    path.write_text("my notes")
    status, out, err = command("review", source, "--output", path)
    assert (status, out, path.read_text()) == (2, "", "my notes") and "add --force" in err
    assert command("review", source, "--output", path, "--force")[0] == 0
    assert saved(path) == ["A"]


def test_a_review_goes_to_stdout_in_utf_8(path, monkeypatch):
    monkeypatch.chdir(path.parent)
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    path.write_text(f'[South "Ɔsɛi"]{MISTAKE}{MISTAKE}', "utf-8")
    status, out, err = command("review", path, "--output", "-", "--seconds", 10)
    first, second = read_games(io.StringIO(out))
    assert (status, first.tags, second.marks) == (0, {"South": "Ɔsɛi"}, {1: "??"})
    assert "1 blunder" in err and os.listdir() == [path.name]


def identity(path):
    found = path.stat()
    return found.st_uid, found.st_gid, stat.S_IMODE(found.st_mode)


@pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="acts as other users")
@pytest.mark.parametrize("user", [0, 2001, 2002])
def test_a_rewrite_keeps_the_owner_the_group_and_the_mode(user):
    def rewrite():
        os.setgroups([3000])
        os.setgid(user)
        os.setuid(user)
        write_games(path, [played(Kalah(), 2)] * 3)
        write_games(path, [played(Kalah(), 3)])

    # Other users cannot reach pytest's own folders.
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o777)
        (path := Path(folder, "club.ogn")).write_text("Ff")
        os.chown(path, 2001, 3000)
        path.chmod(0o660)
        in_forked_child(rewrite)
        assert (identity(path), saved(path)) == ((2001, 3000, 0o660), ["D"])
        assert os.listdir(folder) == [path.name]


@posix
def test_a_rewrite_keeps_hard_links(path):
    path.write_text(CLUB, "utf-8")
    (link := path.with_name("link")).hardlink_to(path)
    write_games(path, [played(Kalah(), 2)])
    assert saved(link) == ["C"] and len(os.listdir(path.parent)) == 2


def test_a_file_that_is_a_mount_point_is_written_in_place(path):
    (host := path.with_name("host")).write_text("Ff")
    path.touch()
    script = "from awale import *; write_games('club.ogn', [*read_games('club.ogn')] * 2)"
    assert with_own_mounts("mount --bind host club.ogn", script, path.parent) == ""
    assert saved(host) == ["Ff", "Ff"] and sorted(os.listdir(path.parent)) == ["club.ogn", "host"]


def test_a_read_only_file_is_refused(path):
    path.write_text("Ff")
    path.chmod(0o444)
    with pytest.raises(PermissionError, match=r"club\.ogn"):
        write_games(path, [])
    assert path.read_text() == "Ff"


@posix
@pytest.mark.parametrize("is_in_place", [False, True])
def test_a_full_disk_changes_nothing(path, is_in_place):
    path.write_text("Ff")
    names = {path.name}
    if is_in_place:
        path.with_name("link").hardlink_to(path)
        names.add("link")
    error = python(f"""
import awale, resource
resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
awale.write_games({str(path)!r}, [awale.Game(awale.Kalah())] * 100)
""").stderr
    assert "OSError: cannot write" in error
    assert (path.read_text(), set(os.listdir(path.parent))) == ("Ff", names)


@posix
@pytest.mark.parametrize("is_in_place", [False, True])
def test_sigterm_leaves_a_whole_file_and_no_draft(path, is_in_place):
    path.write_text("Ff")
    if is_in_place:
        path.with_name("link").hardlink_to(path)
    names = set(os.listdir(path.parent))
    script = f"""
import awale
game = awale.Game.from_ogn("A {{" + "x" * 300_000 + "}}")
while True:
    awale.write_games({str(path)!r}, [game])
    print(flush=True)
"""
    for attempt in range(5):
        with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as run:
            run.stdout.readline()
            # A draft is seen only if it has a name.
            any(set(os.listdir(path.parent)) != names for _ in range(2000 + 300 * attempt))
            run.terminate()
            assert run.wait(60) == -signal.SIGTERM
        assert (saved(path), set(os.listdir(path.parent))) == (["A"], names)
