"""The environment behind `awale.rl.env`."""

from typing import Any

from awale._core import Game, Kalah, Oware, Position
from awale._extras import needs
from awale._values import Side

with needs("awale.rl.env", "pettingzoo", "rl"):
    import numpy as np
    from gymnasium import logger, spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers.order_enforcing import OrderEnforcingWrapper

Observation = dict[str, np.ndarray[Any, Any]]


def make(rules: Kalah | Oware, render_mode: str | None) -> AECEnv[str, Observation, int]:
    return OrderEnforcingWrapper(Environment(rules, render_mode))


class Environment(AECEnv[str, Observation, int]):
    """A `Game` in PettingZoo's terms.

    Pickles hold this class's module, name and attributes, so those are a stored format.
    """

    def __init__(self, rules: Kalah | Oware, render_mode: str | None) -> None:
        modes = ["ansi", "human"]
        if render_mode not in (None, *modes):
            error = ValueError if isinstance(render_mode, str) else TypeError
            raise error(f"render_mode must be None, 'ansi' or 'human', not {render_mode!r}")
        self._game = Game(Position(rules))
        self.metadata = {"name": "awale_v0", "render_modes": modes, "is_parallelizable": False}
        self.render_mode = render_mode
        self.possible_agents = [side.name.lower() for side in Side]
        seeds = 2 * rules.pits * rules.seeds
        self.action_spaces: dict[str, spaces.Space[Any]] = {
            agent: spaces.Discrete(rules.pits) for agent in self.possible_agents
        }
        self.observation_spaces: dict[str, spaces.Space[Any]] = {
            agent: spaces.Dict(
                observation=spaces.Box(0, seeds, (2, rules.pits + 1), np.uint8),
                action_mask=spaces.Box(0, 1, (rules.pits,), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Start a new game. It has no chance in it, so `seed` has no effect."""
        self._game = Game(self._game.start)
        self.agents = self.possible_agents[:]
        self.rewards = dict.fromkeys(self.agents, 0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}
        self._show_turn()

    def observe(self, agent: str) -> Observation:
        if agent not in self.possible_agents:
            raise ValueError(f"agent must be 'south' or 'north', not {agent!r}")
        position, side = self._game.position, self.possible_agents.index(agent)
        rows = position.south, position.north
        mask = np.zeros(position.rules.pits, np.int8)
        mask[position.legal_moves()] = position.turn == side
        return {
            "observation": np.array([rows[side], rows[1 - side]], np.uint8),
            "action_mask": mask,
        }

    def step(self, action: int) -> None:
        if self._game.position.is_over:
            self._was_dead_step(action)
            return
        self._game.push(action)
        if outcome := self._game.outcome:
            for side, agent in zip(Side, self.possible_agents, strict=True):
                self.rewards[agent] = (
                    0 if outcome.winner is None else 1 if outcome.winner == side else -1
                )
                self.terminations[agent] = True
            self._accumulate_rewards()
        self._show_turn()

    def _show_turn(self) -> None:
        self.agent_selection = self.possible_agents[self._game.position.turn]
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        if self.render_mode == "ansi":
            return str(self._game)
        if self.render_mode == "human":
            print(self._game)
        else:
            logger.warn("render() does nothing without a render_mode")
        return None

    def close(self) -> None:
        """There is nothing to release."""
