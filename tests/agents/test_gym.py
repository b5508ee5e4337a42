"""`rl.gym_env`."""

import copy
import random
from functools import partial

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AsyncVectorEnv, SyncVectorEnv
from gymnasium.wrappers import DtypeObservation, RescaleObservation

from awale import Bot, Game, IllegalMoveError, Kalah, Mangala, Oware, Position, Side, parse_rules
from awale.rl import env as aec_env
from awale.rl import gym_env
from helpers import python
from samples import letters

RULES = [Kalah(), Oware(), parse_rules("congkak"), Kalah(3, 2, ends="empty_board")]


def last(game):
    return game.legal_moves()[-1]


def episode(env, seed=None):
    env.reset(seed=seed)
    while env.action_masks().any():
        env.step(env.action_masks().argmax())
    return letters(env._game)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rules", RULES, ids=repr)
def test_passes_gymnasiums_checks(rules):
    check_env(gym_env(rules))
    check_env(gym_env(Position(rules).play(0), last, side=1, opening=2, render_mode="ansi"))


@pytest.mark.parametrize("rules", RULES, ids=repr)
def test_follows_a_game_from_the_agents_side(rules):
    rng, env, seen = random.Random(0), gym_env(rules, last), set()
    for seed in range(30):
        (board, info), game, reward, is_over = env.reset(seed=seed), Game(rules), 0, False
        side = info["side"]
        while True:
            while not game.outcome and game.position.turn != side:
                game.push(last(game))
            rows = game.position.south, game.position.north
            assert board.tolist() == [list(rows[side]), list(rows[1 - side])]
            assert np.flatnonzero(env.action_masks()).tolist() == game.legal_moves()
            assert np.array_equal(info["action_mask"], env.action_masks())
            assert is_over == bool(game.outcome)
            if is_over:
                break
            assert reward == 0
            pit = game.push(rng.choice(game.legal_moves())).pit
            board, reward, is_over, is_truncated, info = env.step(np.int64(pit))
            assert not is_truncated
        assert reward == {side: 1, None: 0}.get(game.outcome.winner, -1)
        seen |= {("side", side), ("reward", reward)}
    assert {("side", 0), ("side", 1), ("reward", 1), ("reward", -1)} <= seen


@pytest.mark.parametrize("opponent", [0, 6, Bot(2)], ids=repr)
def test_a_seed_repeats_the_opponent(opponent):
    env, twin = (gym_env(Oware(), opponent, opening=1) for _ in range(2))
    episode(twin)
    games = [episode(env, 5), episode(env), episode(env)]
    assert games == [episode(twin, 5), episode(twin), episode(twin)] and len(set(games)) == 3


def test_wrappers_that_scale_an_observation_keep_it():
    env = gym_env(side=Side.SOUTH)
    board = env.reset()[0]
    assert board.dtype == env.observation_space.dtype == np.float32
    scaled = RescaleObservation(env, np.float32(-1), np.float32(1)).reset()[0]
    assert scaled == pytest.approx(board / 24 - 1)
    assert DtypeObservation(env, np.uint8).reset()[0].tolist() == [[4] * 6 + [0]] * 2


@pytest.mark.parametrize("rules", [Kalah(), Mangala(), Oware()], ids=repr)
def test_gymnasium_makes_it_by_its_id(rules):
    name = f"awale.rl:awale/{type(rules).__name__}-v0"
    env = gymnasium.make(name, opponent=last, side=Side.SOUTH)
    assert episode(env.unwrapped) == episode(gym_env(rules, last, side=Side.SOUTH))
    run = python(f"import gymnasium; print(gymnasium.make({name!r}, opponent=3).action_space)")
    assert (run.stdout, run.stderr) == ("Discrete(6)\n", "")
    film = gymnasium.make(name, render_mode="rgb_array_list")
    film.reset()
    assert [frame.ndim for frame in film.render()] == [3]


@pytest.mark.parametrize(
    "make", [partial(gym_env, opponent=last, side=0), aec_env], ids=["gym", "aec"]
)
def test_rgb_array_is_the_games_picture(make):
    env = make(Kalah(), render_mode="rgb_array")
    env.reset()
    before = env.render()
    env.step(5)
    after = env.render()
    assert "rgb_array" in env.metadata["render_modes"] and env.metadata["render_fps"]
    assert (before.shape, before.dtype) == (after.shape, after.dtype) == ((408, 648, 3), np.uint8)
    # A white corner, the dark frame, and yellow in North's row once a seed is sown there.
    assert (before[0, 0].tolist(), before[5, 300].tolist()) == ([255] * 3, [0x2E, 0x1D, 0x11])
    assert [
        (each == (0xF2, 0xC1, 0x4E)).all(2)[90:190, 80:560].any() for each in (before, after)
    ] == [False, True]


def test_an_illegal_action_loses():
    env = gym_env(side=Side.SOUTH)
    with pytest.raises(ResetNeeded):
        env.step(0)
    env.reset()
    before = env.step(2)[0]
    with pytest.raises(ValueError, match="action must be from 0 to 5, not 6"):
        env.step(6)
    board, *result, info = env.step(2)
    assert result == [-1, True, False] and info["illegal_action"]
    assert np.array_equal(board, before) and not env.action_masks().any()
    with pytest.raises(ResetNeeded):
        env.step(0)


def test_a_faulty_opponent_changes_nothing():
    env = gym_env(Kalah(), lambda game: game.pop().pit + 6, side=Side.SOUTH)
    env.reset()
    with pytest.raises(IllegalMoveError, match="the opponent's move was refused"):
        env.step(0)
    assert not env._game.moves and copy.deepcopy(env).step(2)[1:3] == (0, False)


def test_an_episode_never_starts_finished():
    env = gym_env(Kalah(2, 1), 0, opening=1)
    assert all(env.reset(seed=seed)[1]["action_mask"].any() for seed in range(50))
    with pytest.raises(ValueError, match="over before the agent's first move"):
        gym_env(Kalah(1, 1), side=Side.NORTH).reset()


def test_a_start_among_the_options_is_not_ignored():
    with pytest.raises(ValueError, match="pass that position to gym_env"):
        gym_env().reset(options={"start": Position(Kalah()).play(0)})


def test_vector_environments_agree():
    def rewards(envs):
        _, info = envs.reset(seed=0)
        for _ in range(60):
            _, reward, _, _, info = envs.step(info["action_mask"].argmax(axis=1))
            assert np.array_equal(envs.call("action_masks"), info["action_mask"])
            yield reward.tolist()
        envs.close()

    makers = [partial(gym_env, Kalah(), 1)] * 2
    in_process = list(rewards(SyncVectorEnv(makers)))
    assert in_process == list(rewards(AsyncVectorEnv(makers, context="spawn")))
    assert np.count_nonzero(in_process) >= 4


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"rules": "kalah"}, TypeError, "rules"),
        ({"opponent": 9}, ValueError, "opponent must be from 0 to 8"),
        ({"opponent": None}, TypeError, "opponent must be a level or a function"),
        ({"side": 2}, ValueError, "side"),
        ({"opening": -1}, ValueError, "opening"),
        ({"render_mode": "png"}, ValueError, "render_mode"),
    ],
)
def test_bad_arguments(arguments, error, message):
    with pytest.raises(error, match=message):
        gym_env(**arguments)
