import inspect
import pickle
import typing
from importlib.metadata import requires, version
from pathlib import Path

import numpy as np
import pytest
from numpy.typing import NDArray

import awale
from helpers import python


def test_the_version_is_the_distributions():
    assert awale.__version__ == version("awale")


def test_nothing_is_required_at_run_time():
    assert [line for line in requires("awale") if "extra ==" not in line] == []


def test_ships_its_types():
    assert {"py.typed", "_core.pyi"} <= {p.name for p in Path(awale.__file__).parent.iterdir()}


def test_importing_needs_no_extra():
    extras = "{'numpy', 'pettingzoo', 'gymnasium', 'anywidget'}"
    assert (
        python(f"import sys; from awale import *; print({extras} & {{*sys.modules}})").stdout
        == "set()\n"
    )


@pytest.mark.parametrize(
    ("package", "call"),
    [
        ("numpy", "awale.play_batch([], [], 0)"),
        ("numpy", "awale.VectorGame(awale.Kalah(), 1)"),
        ("pettingzoo", "awale.rl.env()"),
        ("gymnasium", "awale.rl.gym_env()"),
        ("anywidget", "awale.widget.Board(awale.Kalah())"),
    ],
)
def test_a_missing_extra_says_what_to_install(package, call):
    error = python(f"import sys; sys.modules[{package!r}] = None; import awale; {call}").stderr
    assert error.splitlines()[-1].startswith("ImportError")
    assert f"pip install {package}" in error


def test_every_public_annotation_resolves():
    names = [getattr(awale, name) for name in awale.__all__] + [awale.rl.env, awale.rl.gym_env]
    methods = [method for name in names if isinstance(name, type) for method in vars(name).values()]
    for subject in names + methods:
        if inspect.isfunction(subject) or inspect.isclass(subject):
            typing.get_type_hints(subject)
    assert typing.get_type_hints(awale.Step)["rewards"] == NDArray[np.int8]


def test_playing_a_turn_imports_only_the_core():
    script = """
import sys
before = set(sys.modules)
import awale
awale.play([4] * 7, [4] * 7, 0)
print(sorted(set(sys.modules) - before), {*awale.__all__, "rl"} <= {*dir(awale)})
"""
    assert python(script).stdout == "['awale', 'awale._core'] True\n"


@pytest.mark.parametrize(
    "stored",
    [awale.Game.from_ogn("A"), awale.Engine(), awale.Tablebase.open, awale.Bot(1)],
    ids=["Game", "Engine", "Tablebase.open", "Bot"],
)
def test_a_pickle_may_be_the_first_use_of_the_package(stored):
    script = f"""
import pickle
pickle.loads({pickle.dumps(stored)})
from awale import Game, Kalah
print(Game(Kalah()).push(0).side.name, Game(Kalah()).svg()[:4])
"""
    assert python(script).stdout == "SOUTH <svg\n"


def test_what_public_calls_return_is_exported():
    result = awale.match({"a": 0, "b": 1}, awale.Kalah(2, 1), games=2, opening=0)
    assert type(result.standings) is awale.Standings and type(result.standings[0]) is awale.Standing
    assert type(awale.Engine().search_moves(result.games[0].start)) is awale.Analyses
    assert isinstance(awale.Kalah(), awale.Rules) and isinstance(awale.Oware(), awale.Rules)
    assert not isinstance(result.games[0], awale.Rules)
