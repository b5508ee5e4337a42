"""The games as environments for PettingZoo and Gymnasium. They need the extra `rl`."""

from __future__ import annotations

from contextlib import suppress
from typing import Any, SupportsIndex, get_args

from awale import _hints
from awale._agents.players import Player
from awale._games import Kalah, Position, Rules

__all__ = ["env", "gym_env"]


def env(
    rules: Rules | Position = Kalah(),  # noqa: B008  # Rules are immutable.
    render_mode: str | None = None,
) -> _hints.AECEnv[str, dict[str, _hints.NDArray[Any]], int]:
    """An AEC environment whose agents are "south" and "north", from rules or a `Position`.

    An observation is `{"observation": rows, "action_mask": pits}`, with the observer's row first.
    `render_mode` is None, "ansi" to return the board as text, "human" to print it, or "rgb_array"
    to return its picture.
    """
    from awale._environment import make

    return make(rules, render_mode)


def gym_env(
    rules: Rules | Position = Kalah(),  # noqa: B008  # Rules are immutable.
    opponent: Player = 3,
    *,
    side: SupportsIndex | None = None,
    opening: SupportsIndex = 0,
    render_mode: str | None = None,
) -> _hints.Env[_hints.NDArray[_hints.np.float32], Any]:
    """A Gymnasium environment: one agent against a level, or a function from a `Game` to a pit.

    An observation is the agent's row and then the opponent's, and `action_masks()` gives the legal
    pits. The reward is +1, 0 or -1 at the end, and an illegal action loses. The agent plays `side`,
    or one that is drawn at each reset. Each game begins with `opening` random moves.

    >>> env = gym_env(Kalah(3, 2), opponent=1, side=Side.SOUTH)
    >>> board, info = env.reset(seed=0)
    >>> board, reward, terminated, truncated, info = env.step(1)
    >>> board.tolist(), env.action_masks().tolist()
    ([[2.0, 0.0, 3.0, 1.0], [2.0, 2.0, 2.0, 0.0]], [True, False, True])
    """
    from awale._agents.gym import GymEnvironment

    return GymEnvironment(rules, opponent, side, opening, render_mode)


# `gymnasium.make("awale.rl:awale/Kalah-v0")` imports this module, and then looks for the id.
with suppress(ImportError):
    from gymnasium import register

    from awale._agents import gym as _gym

    # Gymnasium looks here for the render modes, to offer others such as "rgb_array_list".
    vars(gym_env)["metadata"] = _gym.GymEnvironment.metadata
    for _class in get_args(Rules):
        register(f"awale/{_class.__name__}-v0", "awale.rl:gym_env", kwargs={"rules": _class()})
