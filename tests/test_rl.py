import random

import pytest
from pettingzoo.test import api_test, seed_test

import awale
from awale import Game, IllegalMoveError, Kalah, Oware

RULES = [
    Kalah(),
    Oware(),
    Kalah(3, 2, capture="empty"),
    Oware(2, 2, end_at_majority=False),
    Kalah(7, 7, relay=True, ends="mover"),
    Oware(7, 1, grand_slam="forbidden", cycle="split", repeats=2),
]


# PettingZoo's advice on names and spaces excuses its own board games by name.
@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("rules", RULES, ids=repr)
def test_passes_pettingzoos_own_tests(rules):
    api_test(awale.rl.env(rules), num_cycles=1000)
    seed_test(lambda: awale.rl.env(rules), num_cycles=200)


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
        awale.rl.env(render_mode="rgb_array")
    with pytest.raises(TypeError, match="rules"):
        awale.rl.env("kalah")
    env = awale.rl.env()
    env.reset()
    with pytest.raises(ValueError, match="agent must be 'south' or 'north', not 'player_0'"):
        env.observe("player_0")
