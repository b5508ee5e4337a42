"""The environment behind `awale.rl.env`."""

from collections.abc import Mapping
from typing import Any

from awale._agents.openings import as_start
from awale._agents.rendering import FRAMES_PER_SECOND, MODES, check_render_mode, render
from awale._games import Game, Position, Rules, Side
from awale._support.extras import needs

with needs("awale.rl.env", "pettingzoo", "rl"):
    import numpy as np
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers.order_enforcing import OrderEnforcingWrapper

Observation = dict[str, np.ndarray[Any, Any]]


def make(rules: Rules | Position, render_mode: str | None) -> AECEnv[str, Observation, int]:
    return OrderEnforcingWrapper(Environment(as_start(rules), render_mode))


class Pits(spaces.Discrete):
    """An agent's actions. In its turn, a sample with no mask is a legal move."""

    legal: np.ndarray[Any, Any] | None = None

    def sample(self, mask: Any = None, *others: Any, **named: Any) -> np.int64:
        is_free = all(given is None for given in (mask, *others, *named.values()))
        # Drawing again leaves a seed's legal samples as they are in a plain `Discrete`.
        while True:
            pit = super().sample(mask, *others, **named)
            if not is_free or self.legal is None or self.legal[pit]:
                return pit

    def __getstate__(self) -> dict[str, Any]:
        """A copy follows no game."""
        return {name: value for name, value in vars(self).items() if name != "legal"}


class Environment(AECEnv[str, Observation, int]):
    """A `Game` in PettingZoo's terms.

    Pickles hold this module's classes by name, with their attributes, so those are a stored format.
    """

    def __init__(self, start: Position, render_mode: str | None) -> None:
        check_render_mode(render_mode)
        self._start = start
        self._game = self._new_game("rules", start)
        self.metadata = {
            "name": "awale_v0",
            "render_modes": list(MODES),
            "render_fps": FRAMES_PER_SECOND,
            "is_parallelizable": False,
        }
        self.render_mode = render_mode
        self.possible_agents = [side.name.lower() for side in Side]
        pits = start.rules.pits
        self.action_spaces: dict[str, spaces.Space[Any]] = {
            agent: Pits(pits) for agent in self.possible_agents
        }
        self.observation_spaces: dict[str, spaces.Space[Any]] = {
            agent: spaces.Dict(
                observation=spaces.Box(0, self._most_seeds(), (2, pits + 1), np.uint8),
                action_mask=spaces.Box(0, 1, (pits,), np.int8),
            )
            for agent in self.possible_agents
        }
        self.state_space = self._state_space()

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({"_start": state["_game"].start} | state)
        vars(self).setdefault("state_space", self._state_space())
        self._mark_legal_pits()

    def _most_seeds(self) -> int:
        return max(_seeds(self._start), _seeds(Position(self._start.rules)))

    def _state_space(self) -> spaces.Box:
        highs = [self._most_seeds()] * 2 * (self._start.rules.pits + 1) + [Side.NORTH]
        return spaces.Box(0, np.array(highs, np.uint8), dtype=np.uint8)

    def _new_game(self, name: str, start: object) -> Game:
        """A game from a `start` that fits the spaces."""
        if not isinstance(start, Position):
            raise TypeError(f"{name} must be a Position, not {start!r:.60}")
        if start.rules != self._start.rules:
            raise ValueError(f"{name} is a position of {start.rules}, not of {self._start.rules}")
        if start.is_over:
            raise ValueError(f"{name} is a finished position, so no game can be played from it")
        if _seeds(start) > self._most_seeds():
            raise ValueError(
                f"{name} holds {_seeds(start)} seeds, and the observation space allows "
                f"{self._most_seeds()}: make the environment from that position"
            )
        return Game(start)

    @property
    def game(self) -> Game:
        """The game being played. Moves belong in `step`, or on a copy."""
        return self._game

    def state(self) -> np.ndarray[Any, Any]:
        """South's row, North's row and the side to move, in one flat array."""
        position = self._game.position
        return np.array([*position.south, *position.north, position.turn], np.uint8)

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Start a new game, this once from `options["start"]` if that is given.

        A game has no chance in it, so `seed` has no effect.
        """
        if isinstance(seed, Position | Mapping):
            raise TypeError(
                "seed must be an integer; for a start, pass options={'start': position}"
            )
        if not isinstance(options, Mapping | None):
            raise TypeError(
                f"options must be a dict such as {{'start': position}}, not {options!r:.60}"
            )
        start = (options or {}).get("start")
        self._game = self._new_game("options['start']", self._start if start is None else start)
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

    def step(self, action: Any) -> None:
        agent = self.agent_selection
        is_stopped = self.terminations.get(agent) or self.truncations.get(agent)
        if self._game.position.is_over or (is_stopped and action is None):
            # Nobody can play on alone.
            for other in self.agents:
                self.truncations[other] |= not self.terminations[other]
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
        self.agent_selection = self.possible_agents[self._game.turn]
        self._mark_legal_pits()
        if self.render_mode == "human":
            self.render()

    def _mark_legal_pits(self) -> None:
        for agent, space in self.action_spaces.items():
            if isinstance(space, Pits):
                mask = self.observe(agent)["action_mask"]
                space.legal = mask if mask.any() else None

    def render(self) -> str | np.ndarray[Any, Any] | None:
        return render(self._game, self.render_mode)

    def close(self) -> None:
        """There is nothing to release."""


def _seeds(position: Position) -> int:
    return sum(position.south + position.north)
