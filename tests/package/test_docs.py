"""The examples of the README, the manual, the docstrings and the tour."""

import doctest
import inspect
import os
import re
import shutil
import subprocess
import sys
import sysconfig

import pytest

import awale
import tour
from helpers import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def pages_with(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=[page.name for page in pages])


def check_session(text, name, names):
    test = doctest.DocTestParser().get_doctest(text, names, name, name, 0)
    assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test).failed == 0


@pages_with("pycon")
def test_sessions(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    check_session("\n".join(blocks(page, "pycon")), page.name, {})


@pages_with("python")
def test_scripts(page, tmp_path):
    for block in blocks(page, "python"):
        (tmp_path / "example.py").write_text(block, "utf-8")
        subprocess.run([sys.executable, "example.py"], cwd=tmp_path, check=True, timeout=300)


@pytest.mark.skipif(not shutil.which("sh"), reason="needs a POSIX shell")
@pages_with("console")
def test_commands(page, tmp_path):
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    for block in blocks(page, "console"):
        for line, expected in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", block, re.M):
            run = subprocess.run(
                ["sh", "-c", f"{line} 2>&1"],
                cwd=tmp_path,
                env={**os.environ, "PATH": path},
                input="",
                capture_output=True,
                text=True,
            )
            # Every error opens with the command's name, and nothing else does.
            status = 2 if expected.startswith("awale: ") else 0
            # A page leaves out the space after a prompt.
            assert (run.returncode, run.stdout.replace("> \n", ">\n")) == (status, expected)


def test_the_readmes_picture_is_current():
    picture = awale.draw([5, 1, 0, 6, 2, 2, 3], [3, 4, 0, 3, 3, 2, 2], 3)
    assert (ROOT / "docs" / "turn.svg").read_text("utf-8") == picture


def docstrings_with_examples():
    """Those of the package, of its public names, and of their methods and properties."""
    public = {name: getattr(awale, name) for name in awale.__all__}
    subjects = {"awale": awale, "cluster.solve": awale.cluster.solve}
    subjects |= {"rl.env": awale.rl.env, "rl.gym_env": awale.rl.gym_env}
    for name, subject in public.items():
        members = vars(subject) if inspect.isclass(subject) else []
        subjects |= {name: subject} | {f"{name}.{m}": getattr(subject, m, None) for m in members}
    docstrings = {name: inspect.getdoc(subject) or "" for name, subject in subjects.items()}
    return {name: text for name, text in docstrings.items() if ">>>" in text}, public


def test_docstrings():
    docstrings, public = docstrings_with_examples()
    assert {"play", "Position.perft", "Game.from_ogn", "Engine.review"} <= set(docstrings)
    for name, text in docstrings.items():
        check_session(text, name, public | {"gym_env": awale.rl.gym_env})


def test_the_tour_runs_in_a_real_kernel_and_gives_its_stored_outputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    fresh = tour.executed()
    assert "nodes, value +" in str(tour.shown(fresh)) and tour.WIDGET in str(tour.shown(fresh))
    assert tour.shown(tour.lasting(fresh)) == tour.shown(tour.stored())
