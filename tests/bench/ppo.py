"""Trains MaskablePPO at Kalah, and plays it against the levels: python tests/bench/ppo.py

It needs `pip install sb3-contrib`.
"""

import time

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env

from awale import Kalah
from awale.rl import gym_env
from duel import duel, score_error
from timing import report

RULES, STEPS, GAMES = Kalah(), 2_000_000, 400


def train():
    env = make_vec_env(lambda: gym_env(RULES, opponent=4, opening=2), n_envs=16, seed=0)
    network = {"net_arch": [128, 128]}
    model = MaskablePPO(
        "MlpPolicy", env, n_steps=256, batch_size=512, policy_kwargs=network, seed=0
    )
    return model.learn(STEPS)


def as_player(model):
    def choose(game):
        board, mask = np.array(game.position.board), np.isin(range(RULES.pits), game.legal_moves())
        return int(model.predict(board, action_masks=mask, deterministic=True)[0])

    return choose


if __name__ == "__main__":
    torch.set_num_threads(1)
    start, player = time.perf_counter(), as_player(train())
    print(f"{STEPS:,} steps took {time.perf_counter() - start:.0f} s")
    for level in range(8):
        standing, _ = duel(player, level, RULES, games=GAMES)
        report(
            f"level {level}, score (± {score_error(standing):.1f})", 100 * standing.score, unit="%"
        )
