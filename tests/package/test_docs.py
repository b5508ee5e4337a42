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
from helpers import ROOT, needs

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def pages_with(*languages):
    pages = [page for page in PAGES if any(blocks(page, each) for each in languages)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


def import_what_it_needs(example):
    for word, module in [("widget", "anywidget"), ("IPython",) * 2, ("distributed",) * 2]:
        if word in example:
            needs(module)


class AnyTime(doctest.OutputChecker):
    """Takes any time for a move in a match's standings, since that depends on the machine."""

    def check_output(self, want, got, optionflags):
        want, got = (re.sub(r"[0-9,.]+ ms$", "ms", text, flags=re.M) for text in (want, got))
        return super().check_output(want, got, optionflags)


def check_session(text, name, names):
    test = doctest.DocTestParser().get_doctest(text, names, name, name, 0)
    assert doctest.DocTestRunner(AnyTime(), optionflags=doctest.ELLIPSIS).run(test).failed == 0


def check_commands(block, folder):
    """Each `$` line, with any here-document, must print the lines that follow it."""
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    command = r"^\$ (.*<<END\n(?:.*\n)*?END|.*)\n((?:(?!\$).*\n)*)"
    for line, expected in re.findall(command, block, re.M):
        run = subprocess.run(
            ["sh", "-c", f"exec 2>&1\n{line}"],
            cwd=folder,
            env={**os.environ, "PATH": path},
            input="",
            capture_output=True,
            text=True,
        )
        # Every error opens with the command's name, and nothing else does.
        status = 2 if expected.startswith("awale: ") else 0
        # A page leaves out the space after a prompt.
        assert (run.returncode, run.stdout.replace("> \n", ">\n")) == (status, expected)


@pages_with("pycon", "console")
def test_commands_and_sessions(page, tmp_path, monkeypatch):
    """A page's session may read the files that its commands made."""
    if blocks(page, "console") and not shutil.which("sh"):
        pytest.skip("needs a POSIX shell")
    for block in blocks(page, "console"):
        check_commands(block, tmp_path)
    monkeypatch.chdir(tmp_path)
    session = "\n".join(blocks(page, "pycon"))
    import_what_it_needs(session)
    check_session(session, page.name, {})


@pages_with("python")
def test_scripts(page, tmp_path):
    for block in blocks(page, "python"):
        import_what_it_needs(block)
        (tmp_path / "example.py").write_text(block, "utf-8")
        subprocess.run([sys.executable, "example.py"], cwd=tmp_path, check=True, timeout=300)


def anchors(page):
    """Those that GitHub gives the page's headings."""
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links():
    for page in [*PAGES, ROOT / "CHANGELOG.md"]:
        prose = re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.M | re.S)
        for link in re.findall(r'(?:\]\(|src=")([^")]+)', prose):
            name, _, anchor = link.partition("#")
            target = page.parent / name if name else page
            assert target.exists() and (not anchor or anchor in anchors(target)), (page, link)


def test_the_readmes_picture_is_current():
    picture = awale.draw([5, 1, 0, 6, 2, 2, 3], [3, 4, 0, 3, 3, 2, 2], 3)
    assert (ROOT / "docs" / "turn.svg").read_text("utf-8") == picture


def docstrings_with_examples():
    """Those of the package, of its public names, and of their methods and properties."""
    public = {name: getattr(awale, name) for name in awale.__all__}
    subjects = {"awale": awale, "cluster.solve": awale.cluster.solve}
    subjects |= {"rl.env": awale.rl.env, "rl.gym_env": awale.rl.gym_env}
    for name, subject in public.items():
        members = dir(subject) if inspect.isclass(subject) else []
        subjects |= {name: subject} | {f"{name}.{m}": getattr(subject, m, None) for m in members}
    docstrings = {name: inspect.getdoc(subject) or "" for name, subject in subjects.items()}
    return {name: text for name, text in docstrings.items() if ">>>" in text}, public


def test_docstrings():
    docstrings, public = docstrings_with_examples()
    assert {"play", "Position.perft", "Game.from_ogn", "Engine.review"} <= set(docstrings)
    for name, text in docstrings.items():
        check_session(text, name, public | {"gym_env": awale.rl.gym_env})


def test_the_tour_runs_in_a_real_kernel_and_gives_its_stored_outputs(tmp_path, monkeypatch):
    needs("nbclient")
    import tour

    monkeypatch.chdir(tmp_path)
    fresh = tour.executed()
    assert "nodes, value +" in str(tour.shown(fresh)) and tour.WIDGET in str(tour.shown(fresh))
    assert tour.shown(tour.lasting(fresh)) == tour.shown(tour.stored())
