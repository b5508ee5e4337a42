import copy
import pickle
import random

import pytest
from pettingzoo.test import api_test, seed_test, state_test
from pettingzoo.utils import TerminateIllegalWrapper
from pettingzoo.utils.conversions import turn_based_aec_to_parallel

import awale
from awale import Game, IllegalMoveError, Kalah, Oware, Position, Side

RULES = [
    Kalah(),
    Oware(),
    Kalah(3, 2, capture="empty"),
    Oware(2, 2, end_at_majority=False),
    Kalah(7, 7, relay=True, ends="mover"),
    Kalah(3, 3, relay=True, ends="empty_board"),
    Oware(7, 1, grand_slam="forbidden", cycle="split", repeats=2),
]
START = Position(Kalah(2, 1), [3, 1, 9], [0, 2, 1], Side.NORTH)


# PettingZoo's advice on names and spaces excuses its own board games by name.
@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("rules", [*RULES, START], ids=repr)
def test_passes_pettingzoos_own_tests(rules):
    api_test(awale.rl.env(rules), num_cycles=1000)
    seed_test(lambda: awale.rl.env(rules), num_cycles=200)
    state_test(awale.rl.env(rules), turn_based_aec_to_parallel(awale.rl.env(rules)), 200)


@pytest.mark.parametrize("rules", RULES, ids=repr)
def test_follows_a_game(rules):
    rng, env = random.Random(2), awale.rl.env(rules, "ansi")
    for _ in range(10):
        env.reset()
        game, rewards = Game(rules), {}
        for agent in env.agent_iter():
            seen, rewards[agent], over, _, _ = env.last()
            assert over == bool(game.outcome) and env.render() == str(game)
            if over:
                env.step(None)
                continue
            other = {"south": "north", "north": "south"}[agent]
            rows = [list(getattr(game.position, name)) for name in (agent, other)]
            assert agent == game.position.turn.name.lower()
            assert (
                seen["observation"].tolist()
                == rows
                == env.observe(other)["observation"].tolist()[::-1]
            )
            assert seen["action_mask"].nonzero()[0].tolist() == game.legal_moves()
            assert not env.observe(other)["action_mask"].any()
            env.step(game.push(rng.choice(game.legal_moves())).pit)
        south = {0: 1, None: 0, 1: -1}[game.outcome.winner]
        assert rewards == {"south": south, "north": -south}


def test_an_illegal_action_changes_nothing(capsys):
    env = awale.rl.env(render_mode="human")
    env.reset()
    env.step(2)
    with pytest.raises(IllegalMoveError):
        env.step(2)
    assert env.agent_selection == "south"
    assert capsys.readouterr().out.count("South to move") == 2


def test_bad_arguments():
    with pytest.raises(ValueError, match="render_mode"):
        awale.rl.env(render_mode="png")
    with pytest.raises(TypeError, match="rules"):
        awale.rl.env("kalah")
    env = awale.rl.env()
    env.reset()
    with pytest.raises(ValueError, match="agent must be 'south' or 'north', not 'player_0'"):
        env.observe("player_0")


def test_starts_from_a_position_for_good_or_for_one_game():
    env, other = awale.rl.env(START), Position(START.rules)
    env.reset(options={"start": other})
    assert (env.agent_selection, env.unwrapped.game.start) == ("south", other)
    env = pickle.loads(pickle.dumps(env))
    env.reset()
    assert (env.agent_selection, env.state().tolist()) == ("north", [3, 1, 9, 0, 2, 1, 1])
    env.step(1)
    assert [move.letter for move in env.unwrapped.game.moves] == ["b"]


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"start": Position(Oware(2, 1))}, ValueError, "a position of Oware"),
        ({"start": Position(START.rules, [0, 0, 1], [0, 0, 1])}, ValueError, "finished"),
        (
            {"start": Position(START.rules, [9, 0, 0], [9, 0, 0])},
            ValueError,
            "18 seeds.* allows 16",
        ),
        ({"start": START.fen()}, TypeError, "must be a Position"),
        (START, TypeError, "options must be a dict"),
    ],
)
def test_a_refused_start_changes_nothing(options, error, message):
    env = awale.rl.env(START)
    env.reset()
    env.step(1)
    with pytest.raises(error, match=message):
        env.reset(options=options)
    assert len(env.unwrapped.game.moves) == 1


@pytest.mark.parametrize("stopped", [["south"], ["south", "north"], None])
def test_agents_that_a_wrapper_has_stopped_leave_with_none(stopped):
    env = TerminateIllegalWrapper(awale.rl.env(), illegal_reward=-1)
    env.reset()
    env.step(2)
    if stopped:
        env.unwrapped.truncations.update(dict.fromkeys(stopped, True))
    else:
        env.last()
        env.step(2)
    for _ in env.agent_iter():
        assert any(env.last()[2:4])
        env.step(None)
    assert not env.agents and len(env.unwrapped.game.moves) == 1


def test_a_sample_is_legal_but_not_in_a_copy_of_the_space():
    env = awale.rl.env()
    env.reset()
    env.step(2)
    space = pickle.loads(pickle.dumps(env)).action_space("south")
    space.seed(0)
    twin = copy.deepcopy(space)
    samples = [twin.sample() for _ in range(60)]
    assert 2 in samples
    assert [space.sample() for _ in range(40)] == [pit for pit in samples if pit != 2][:40]
    with pytest.raises(TypeError, match="seed"):
        env.reset(START)


def test_the_wrapper_lets_a_collector_ignore_the_mask():
    rng, env, ends = random.Random(0), TerminateIllegalWrapper(awale.rl.env(), -1), set()
    for _ in range(20):
        env.reset()
        for _ in env.agent_iter():
            _, reward, is_over, _, _ = env.last()
            ends |= {reward} if is_over else set()
            env.step(None if is_over else rng.randrange(6))
        assert not env.agents
    assert {-1, 0} <= ends
