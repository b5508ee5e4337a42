"""`Tablebase`: its values, its file, and builds that go wrong."""

import copy
import errno
import io
import os
import pickle
import random
import re
import struct
import subprocess
import sys
import time
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from math import comb
from pathlib import Path

import pytest

import reference
from awale import Engine, Game, Kalah, Oware, Position, Tablebase, cluster
from helpers import in_forked_child, interrupted_on_seeing, python, with_own_mounts
from samples import each_solved_game, played, random_position

EXACT = Oware(cycle="split", end_at_majority=False)
ENDING = Position.from_fen("0-0-0-0-1-2-1-1-0-0-1-0-21-21-S", EXACT)


@pytest.fixture
def path(tmp_path):
    """A file of 7 seeds of Oware."""
    return Tablebase.build(Oware(), 7, tmp_path / "endings é.tb").path


def partial(path):
    return Path(f"{path}.partial")


@each_solved_game
def test_kalah_has_the_values_of_the_slow_reference(game, tmp_path):
    rng, rules = random.Random(1), game(3)
    tablebase = Tablebase.build(rules, 7, tmp_path / "kalah")
    for position in (random_position(rng, rules, seeds) for seeds in [*range(8)] * 4):
        slow = reference.Game.of(position)
        assert tablebase.probe(position) == reference.minimax(slow, slow.turn)


def test_oware_is_built_to_the_last_seed_whatever_the_rules_say():
    tablebase = Tablebase.build(Oware(6, 3, repeats=5), 6)
    assert tablebase.rules == Oware(6, 3, cycle="split", end_at_majority=False)
    assert (tablebase.seeds, tablebase.path) == (6, None)
    exact = Position.from_fen(ENDING.fen(), tablebase.rules)
    assert tablebase.probe(ENDING) == tablebase.probe(Game(ENDING)) == Engine().solve(exact).value


@pytest.mark.parametrize("rules", [Oware(), Oware(cycle="split"), Oware(end_at_majority=False)])
def test_a_probe_refuses_what_solve_refuses(rules):
    position = Position.from_fen("1-0-0-0-1-1-0-0-0-0-0-0-22-23-S", rules)
    tablebase = Tablebase.build(rules, 3)
    for call in (tablebase.probe, Engine().solve):
        with pytest.raises(ValueError, match="only with cycle='split' and end_at_majority=False"):
            call(position)
    assert tablebase.probe(Position(tablebase.rules, position.south, position.north)) == -1


def test_a_search_is_not_misled_by_a_tablebase_of_other_rules():
    position = Position.from_fen("1-0-0-0-1-1-0-0-0-0-0-0-22-23-S", Oware())
    best = Engine(tablebase=Tablebase.build(Oware(), 3)).search(position, seconds=60)
    assert (best.value, best.exact) == (2, True)


@pytest.mark.parametrize(
    ("built", "probed", "message"),
    [
        (Oware(), EXACT, "has 48 seeds in play, and this tablebase holds up to 2"),
        (Oware(), Oware(5), r"is of Oware\(pits=5.* is for Oware\(pits=6"),
        (Oware(), Oware(grand_slam="capture"), "is of .*grand_slam='capture'"),
        (Oware(), Kalah(), "is of Kalah"),
        (Kalah(), Kalah(capture="empty"), "is of .*capture='empty'"),
        (Kalah(relay=True), Kalah(), "is for .*relay=True"),
        (Kalah(), Kalah(ends="mover"), "is of .*ends='mover'"),
    ],
)
def test_a_probe_refuses_what_it_does_not_hold(built, probed, message):
    with pytest.raises(ValueError, match=message):
        Tablebase.build(built, 2).probe(Position(probed))


def test_the_file_is_as_documented(path):
    data = path.read_bytes()
    magic, version, seeds, rules, *checksums, own = struct.unpack("<16sII228s64II", data[:512])
    assert (magic, version, seeds, own) == (b"awale tablebase\n", 1, 7, zlib.crc32(data[:508]))
    assert rules.rstrip(b"\0") == b"Oware Abapa end_at_majority=false cycle=split"
    ends = [512 + 2 * (comb(level + 12, 12) - 1) for level in range(8)]
    assert len(data) == ends[7]
    assert checksums[1:8] == [zlib.crc32(data[ends[n] : ends[n + 1]]) for n in range(7)]


def test_opens_and_pickles_by_its_path(path, monkeypatch):
    monkeypatch.chdir(path.parent)
    tablebase = Tablebase.open(path.name)
    monkeypatch.chdir(path.anchor)
    data = pickle.dumps(tablebase)
    assert len(data) < 500 and os.listdir(path.parent) == [path.name]
    for same in (tablebase, pickle.loads(data), Tablebase.open(path, verify=False)):
        assert (same.seeds, same.path, same.probe(ENDING)) == (7, path, 4)
    assert in_forked_child(lambda: tablebase.probe(ENDING)) == 4
    in_memory = Tablebase.build(Oware(), 1)
    assert copy.copy(in_memory) is copy.deepcopy(in_memory) is in_memory
    with pytest.raises(TypeError, match="pickles as its path, and this one has none"):
        pickle.dumps(in_memory)


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: b"", "is empty"),
        (lambda data: data[:9], "is truncated"),
        (lambda data: data[:511], "is truncated"),
        (lambda data: data[:-1], "is truncated: it has"),
        (lambda data: data + b"\0", "is damaged: it has"),
        (lambda data: flipped(data, 20), "is damaged in its header"),
        (lambda data: flipped(data, 16), "is damaged in its header"),
        (lambda data: flipped(data, 300), "is damaged in its header"),
        (lambda data: flipped(data, 512), "is damaged: level 1 fails its checksum"),
        (lambda data: flipped(data, len(data) - 1), "is damaged: level 7 fails"),
        (lambda data: b"[Event ...]" * 100, "is not a tablebase"),
        (lambda data: data[:16] + b"\2" + data[17:], "is from a newer awale.* version 2"),
    ],
)
def test_a_bad_file_says_what_is_wrong(path, tmp_path, spoil, message):
    (tmp_path / "bad").write_bytes(spoil(path.read_bytes()))
    with pytest.raises(ValueError, match=f'bad" {message}'):
        Tablebase.open(tmp_path / "bad")


@pytest.mark.parametrize("rules", [Kalah(4), Oware(4, cycle="split", end_at_majority=False)])
def test_unverified_noise_gives_wrong_answers_and_no_crash(rules, tmp_path):
    rng, data = random.Random(2), Tablebase.build(rules, 8, tmp_path / "good").path.read_bytes()
    (tmp_path / "noise").write_bytes(data[:512] + rng.randbytes(len(data) - 512))
    engine = Engine(memory_mb=1, tablebase=Tablebase.open(tmp_path / "noise", verify=False))
    for position in (random_position(rng, rules, rng.randint(4, 10)) for _ in range(100)):
        for best in (engine.solve(position), engine.search(position, depth=4)):
            assert best.move in (position.legal_moves() or [None])


@pytest.mark.parametrize(
    ("options", "checksum"),
    [
        ({"capture": "none", "relay": True}, 2555410061),
        ({"ends": "empty_board"}, 3313657090),
        ({"relay": True, "ends": "empty_board"}, 4225114463),
    ],
)
def test_relays_and_passes_give_the_bytes_of_a_builder_that_plays_every_move(
    tmp_path, options, checksum
):
    """The checksums are of the files of commit 2fa80da."""
    Tablebase.build(Kalah(**options), 12, path := tmp_path / "kalah.tb")
    assert zlib.crc32(path.read_bytes()[512:]) == checksum


def test_threads_do_not_change_the_file(tmp_path):
    files = [Tablebase.build(Oware(), 10, tmp_path / str(n), threads=n).path for n in (1, 4)]
    assert files[0].read_bytes() == files[1].read_bytes()


def test_a_killed_build_harms_nothing_and_goes_on(path, tmp_path):
    old = path.read_bytes()
    script = f"import awale; awale.Tablebase.build(awale.Oware(), 18, {str(path)!r}, threads=1)"
    with subprocess.Popen([sys.executable, "-c", script]) as build:
        try:
            while not partial(path).exists() or partial(path).stat().st_size < 1_400_000:
                assert build.poll() is None
                time.sleep(0.005)
            with pytest.raises(OSError, match="another build is writing it"):
                Tablebase.build(Oware(), 8, path)
        finally:
            build.kill()
    assert path.read_bytes() == old
    seeds = max(10, partial(path).read_bytes()[20])
    fresh = Tablebase.build(Oware(), seeds, tmp_path / "fresh").path
    assert Tablebase.build(Oware(), seeds, path).path.read_bytes() == fresh.read_bytes()
    assert not partial(path).exists()


def test_a_build_takes_over_the_sound_levels_alone(path, tmp_path):
    whole, again = path.read_bytes(), tmp_path / "again"
    for left in [b"", whole[:50], whole[:600], whole + b"torn", flipped(whole, 9000)]:
        partial(again).write_bytes(left)
        assert Tablebase.build(Oware(), 7, again).path.read_bytes() == whole
    # A mark in the last level, under true checksums, shows that the level was not built again.
    marked = bytearray(flipped(whole, len(whole) - 1))
    marked[280:284] = struct.pack("<I", zlib.crc32(marked[-2 * comb(18, 11) :]))
    marked[508:512] = struct.pack("<I", zlib.crc32(marked[:508]))
    partial(again).write_bytes(marked)
    assert Tablebase.build(Oware(), 8, again).path.read_bytes()[512:].startswith(marked[512:])


@pytest.mark.parametrize("rules", [Oware(), Kalah()])
def test_ctrl_c_and_progress(rules, tmp_path, capsys):
    path = Tablebase.build(rules, 7, tmp_path / "endings").path
    old, seeds = path.read_bytes(), 18 if rules == Oware() else 24
    shown = interrupted_on_seeing(
        r"s, [1-9]", lambda: Tablebase.build(rules, seeds, path, progress=True)
    )
    assert re.search(r"\r[\d.]+ s, [\d,]+ of [\d,]+ positions, \d?\d% *\n$", shown)
    assert path.read_bytes() == old
    Tablebase.build(rules, max(9, partial(path).read_bytes()[20]), path, progress=True)
    assert re.search(r" ([\d,]+) of \1 positions, 100% *\n$", capsys.readouterr().err)


def test_a_build_replaces_only_a_tablebase(tmp_path):
    (tmp_path / "games").write_text("a")
    (tmp_path / "more.partial").write_text("a")
    for name in ("games", "more"):
        with pytest.raises(ValueError, match="is not a tablebase, so a build will not replace it"):
            Tablebase.build(Oware(), 2, tmp_path / name)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["a"] * 2


@pytest.mark.parametrize("is_partial", [False, True])
@pytest.mark.parametrize(
    ("rules", "seeds", "version", "message"),
    [
        (Oware(), 6, 1, "holds up to 7 seeds of Oware"),
        (Kalah(), 8, 1, "holds up to 7 seeds of Oware"),
        (Oware(grand_slam="capture"), 8, 1, "holds up to 7 seeds of Oware"),
        (Oware(), 8, 2, "is from a newer awale"),
    ],
)
def test_a_build_keeps_a_tablebase_that_it_would_not_hold(
    path, is_partial, rules, seeds, version, message
):
    data = bytearray(path.read_bytes())
    data[16] = version
    path.unlink()
    (kept := partial(path) if is_partial else path).write_bytes(data)
    with pytest.raises(ValueError, match=f"{message}.*, so a build will not replace it; delete it"):
        Tablebase.build(rules, seeds, path)
    assert os.listdir(path.parent) == [kept.name] and kept.read_bytes() == data


def test_a_build_replaces_one_of_the_same_game_and_size(path):
    assert Tablebase.build(Oware(seeds=3, repeats=2), 7, path).rules.seeds == 3


SMALL = Position(Kalah(), [0, 1, 0, 2, 0, 1, 0], [1, 0, 0, 1, 0, 1, 0])
USES = [
    lambda engine: engine.solve(SMALL),
    lambda engine: engine.move_values(SMALL),
    lambda engine: engine.search(SMALL),
    lambda engine: engine.search_moves(SMALL, depth=2),
    lambda engine: next(engine.analyse(SMALL)),
    lambda engine: engine.review(played(SMALL, 1)),
    lambda engine: engine.move_values_batch(Kalah(), [SMALL.board]),
    lambda engine: engine.move_values_batch(Kalah(), [SMALL.board], depth=1),
    lambda engine: cluster.solve(Position(Kalah(6, 2)), ThreadPoolExecutor(1), engine=engine),
]


@pytest.mark.skipif(sys.platform == "win32", reason="a mapped file cannot be written there")
@pytest.mark.parametrize(("capture", "seeds"), [("empty", 8), ("standard", 2), ("standard", 9)])
def test_a_file_that_is_copied_over_an_open_one_gives_no_value(tmp_path, capture, seeds):
    tablebase = Tablebase.build(Kalah(), 8, tmp_path / "open")
    other = Tablebase.build(Kalah(capture=capture), seeds, tmp_path / "other").path
    engine, original, stamp = (
        Engine(tablebase=tablebase),
        tablebase.path.read_bytes(),
        os.stat(tablebase.path),
    )
    results = engine.analyse(Position(Kalah()))
    next(results)
    # Not even with its old time, nor once the old content is back.
    for data in (other.read_bytes(), original):
        tablebase.path.write_bytes(data)
        os.utime(tablebase.path, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
        for use in [*USES, lambda _: tablebase.probe(SMALL), lambda _: next(results)]:
            with pytest.raises(ValueError, match=r'open" has changed since .*; open it again'):
                use(engine)
    assert Tablebase.open(tablebase.path).probe(SMALL) == Engine().solve(SMALL).value


@pytest.mark.skipif(sys.platform == "win32", reason="a mapped file cannot be written there")
def test_a_change_during_a_call_is_noticed_before_its_result(tmp_path, monkeypatch):
    tablebase = Tablebase.build(Kalah(), 8, tmp_path / "open")
    os.utime(tablebase.path, (0, 0))
    engine = Engine(tablebase=Tablebase.open(tablebase.path))

    class Stderr(io.StringIO):
        def write(self, text):
            with tablebase.path.open("r+b") as file:
                file.seek(600)
                file.write(b"\0")

    monkeypatch.setattr(sys, "stderr", Stderr())
    with pytest.raises(ValueError, match="has changed"):
        while True:
            with suppress(TimeoutError):
                engine.solve(Position(Kalah(6, 9)), seconds=0.1, progress=True)


@pytest.mark.skipif(sys.platform == "win32", reason="an open file cannot be replaced there")
def test_an_open_tablebase_outlives_its_name(path):
    tablebase = Tablebase.open(path)
    path.chmod(0o600)
    Tablebase.build(Oware(), 8, path)
    assert (tablebase.seeds, tablebase.probe(ENDING)) == (7, 4)


@pytest.mark.skipif(sys.platform != "win32", reason="elsewhere an open file can be replaced")
def test_an_open_tablebase_is_refused_before_the_build(path):
    engine = Engine(tablebase=Tablebase.open(path))
    with pytest.raises(PermissionError, match=re.escape(f'"{path}": it is open, so Windows')):
        Tablebase.build(Oware(), 8, path)
    assert os.listdir(path.parent) == [path.name] and Tablebase.open(path).seeds == 7
    del engine
    assert Tablebase.build(Oware(), 8, path).seeds == 8


@pytest.mark.skipif(os.name != "posix", reason="needs modes")
def test_a_rebuild_keeps_the_mode_and_respects_a_read_only_file(path):
    path.chmod(0o640)
    assert Tablebase.build(Oware(), 7, path).path.stat().st_mode & 0o777 == 0o640
    path.chmod(0o444)
    with pytest.raises(PermissionError, match="it is read-only"):
        Tablebase.build(Oware(), 8, path)
    assert Tablebase.open(path).seeds == 7 and not partial(path).exists()


def test_a_file_that_comes_during_a_build_is_not_replaced(tmp_path, monkeypatch):
    late = tmp_path / "late"

    class Stderr:
        def write(self, text):
            # Only once: a rewrite empties the file for a moment, and an empty file may be replaced.
            if not late.exists():
                late.write_text("my notes")

        def flush(self):
            pass

    monkeypatch.setattr(sys, "stderr", Stderr())
    with pytest.raises(ValueError, match="will not replace it"):
        Tablebase.build(Oware(), 13, late, threads=1, progress=True)
    assert late.read_text() == "my notes"


@pytest.mark.skipif(sys.platform == "win32", reason="makes links")
def test_links(path, tmp_path):
    link, old = tmp_path / "link", path.read_bytes()
    link.symlink_to("elsewhere")
    for seeds in (2, 3):
        Tablebase.build(Oware(), seeds, link)
        assert link.is_symlink() and Tablebase.open(tmp_path / "elsewhere").seeds == seeds
    (tmp_path / "new.partial").symlink_to(path)
    with pytest.raises(ValueError, match="is a link"):
        Tablebase.build(Kalah(), 2, tmp_path / "new")
    assert path.read_bytes() == old


@pytest.mark.skipif(sys.platform != "linux", reason="limits the size of files")
def test_a_failed_write_leaves_the_old_file(path):
    old = path.read_bytes()
    error = python(f"""
import awale, resource
resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))
awale.Tablebase.build(awale.Oware(), 9, {str(path)!r})
""").stderr
    assert re.search(f"OSError: cannot write .*{os.strerror(errno.EFBIG)}", error)
    assert path.read_bytes() == old


def test_too_little_disk_is_refused_at_once(tmp_path):
    script = "from awale import *; Tablebase.build(Oware(), 18, 'disk/endings')"
    shown = with_own_mounts("mkdir -p disk; mount -t tmpfs -o size=1m none disk", script, tmp_path)
    refusal = 'OSError: seeds=18 needs 173.0 MB of disk, and "disk/endings" has room for 1.0 MB'
    assert refusal in shown


def test_a_filesystem_that_reports_no_size_is_not_full(tmp_path):
    script = "from awale import *; print(Tablebase.build(Oware(), 5, 'disk/endings').seeds)"
    assert with_own_mounts("mkdir -p disk; mount -t ramfs none disk", script, tmp_path) == "5\n"


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: Tablebase.build(Oware(), 48, "x"), MemoryError, r"needs 2\.9 TB of memory"),
        (lambda: Tablebase.build(Oware(), 64), ValueError, "seeds must be from 0 to 63, not 64"),
        (lambda: Tablebase.build("Oware", 4), TypeError, "rules must be Kalah"),
        (lambda: Tablebase.build(Oware(), 4, threads=0), ValueError, "threads must be from 1"),
        (lambda: Tablebase.build(Oware(), 4, 7), TypeError, "path must be a str or a Path, not 7"),
        (lambda: Tablebase.build(Oware(), 4, "no/x"), FileNotFoundError, "cannot write .*no.+x"),
        (lambda: Tablebase.build(Oware(), 4, "."), IsADirectoryError, "cannot write"),
        (lambda: Tablebase.open("x"), FileNotFoundError, "cannot read .*x"),
        (lambda: Tablebase.open("x\0"), ValueError, "cannot read"),
        (lambda: Tablebase.open("x", verify=0), TypeError, "verify must be True or False"),
        (lambda: Tablebase("x"), TypeError, "use Tablebase.build"),
        (lambda: Tablebase.build(Oware(), 0).probe(3), TypeError, "position must be a Position"),
        (lambda: Engine(tablebase="x"), TypeError, "tablebase must be a Tablebase.*not 'x'"),
    ],
)
def test_bad_arguments(call, error, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(error, match=message):
        call()
    assert not os.listdir()


def test_an_engine_solves_kalah_alike_with_any_tablebase(path, tmp_path):
    start = Position(Kalah(4, 3))
    plain = Engine().solve(start)
    small, whole = Tablebase.build(Kalah(4), 3), Tablebase.build(Kalah(4), 24, tmp_path / "kalah")
    for tablebase in (small, whole, Tablebase.open(path)):
        best = Engine(memory_mb=1, tablebase=tablebase).solve(start)
        assert (best.value, best.line) == (plain.value, plain.line)
        assert (best.nodes == 0) == (tablebase is whole)
