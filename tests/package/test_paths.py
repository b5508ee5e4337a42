"""A message names a file as the user did."""

import os
from concurrent.futures import Executor

import pytest

from awale import Kalah, Position, Tablebase, cluster, write_games
from helpers import command

NOTES, MISSING = os.path.join("club", "notes"), os.path.join("missing", "new.ogn")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "club").mkdir()
    (tmp_path / NOTES).write_text("1. F f")


@pytest.mark.parametrize(
    ("call", "name"),
    [
        (Tablebase.open, NOTES),
        (Tablebase.open, MISSING),
        (lambda path: Tablebase.build(Kalah(), 2, path), NOTES),
        (lambda path: Tablebase.build(Kalah(), 2, path), MISSING),
        (lambda path: cluster.solve(Position(Kalah()), Executor(), journal=path), NOTES),
    ],
)
def test_tablebases_and_journals(call, name):
    for given in (name, os.path.abspath(name)):
        with pytest.raises((OSError, ValueError)) as refusal:
            call(given)
        assert f'"{given}"' in str(refusal.value).replace(".partial", "")


def test_files_of_games():
    with pytest.raises(FileNotFoundError) as refusal:
        write_games(MISSING, [])
    assert refusal.value.filename == MISSING
    for arguments in (["play", "--save"], ["review", NOTES, "--output"]):
        assert f"cannot open {MISSING!r}: " in command(*arguments, MISSING)[2]


def test_an_existing_file_is_noticed_however_it_is_spelt():
    for _ in range(2):
        write_games("kept.ogn/", [])
    assert "'kept.ogn/' exists; add --force" in command("review", NOTES, "--output", "kept.ogn/")[2]


@pytest.mark.skipif(os.name != "posix", reason="makes links")
def test_a_link_keeps_its_name_but_a_partial_file_is_beside_the_target():
    os.symlink(NOTES, "link")
    with pytest.raises(ValueError, match=r'^"link" is not a tablebase'):
        Tablebase.build(Kalah(), 2, "link")
    os.rename(NOTES, f"{NOTES}.partial")
    with pytest.raises(ValueError, match=f'{NOTES}.partial" is not a tablebase'):
        Tablebase.build(Kalah(), 2, "link")
