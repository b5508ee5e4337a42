"""The environment behind `awale.rl.gym_env`."""

from typing import Any, SupportsIndex

from awale._agents.openings import MAX_TRIES, as_opening, as_start, random_opening
from awale._agents.players import Chooser, Player, as_chooser, for_one_game
from awale._agents.rendering import FRAMES_PER_SECOND, MODES, check_render_mode, render
from awale._core import _check_pit
from awale._games import Game, Position, Rules, Side
from awale._games.values import as_side
from awale._support.chance import choice, new_seed, seeded_random
from awale._support.extras import needs

with needs("awale.rl.gym_env", "gymnasium", "rl"):
    import numpy as np
    from gymnasium import Env, spaces
    from gymnasium.envs.registration import EnvSpec
    from gymnasium.error import ResetNeeded
    from numpy.typing import NDArray

Board = NDArray[np.float32]
Info = dict[str, Any]


class GymEnvironment(Env[Board, Any]):
    """One agent against an opponent. Between two steps it is always the agent's turn.

    Pickles hold this class by name, with its attributes, so those are a stored format.
    """

    metadata = {"render_modes": list(MODES), "render_fps": FRAMES_PER_SECOND}  # noqa: RUF012

    def __init__(
        self,
        rules: Rules | Position,
        opponent: Player,
        side: SupportsIndex | None,
        opening: SupportsIndex,
        render_mode: str | None,
    ) -> None:
        check_render_mode(render_mode)
        self.render_mode = render_mode
        self._start, self._opening = as_start(rules), as_opening(opening)
        self._sides = list(Side) if side is None else [as_side("side", side)]
        self._opponent = self._choose = as_chooser("opponent", opponent)
        self._game, self._side, self._is_playing = Game(self._start), self._sides[0], False

        pits, seeds = self._start.rules.pits, sum(self._start.south + self._start.north)
        self.action_space = spaces.Discrete(pits)
        # Wrappers that scale an observation keep its dtype, and would garble an integer one.
        self.observation_space = spaces.Box(0, seeds, (2, pits + 1), np.float32)
        arguments = {"rules": rules, "opponent": opponent, "side": side, "opening": opening}
        self.spec = EnvSpec(
            "awale-v0", "awale.rl:gym_env", kwargs=arguments | {"render_mode": render_mode}
        )

    def action_masks(self) -> NDArray[np.bool_]:
        """Which pits the agent may play. After the end of an episode there are none."""
        mask = np.zeros(self._start.rules.pits, np.bool_)
        if self._is_playing:
            mask[self._game.legal_moves()] = True
        return mask

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Board, Info]:
        """Starts a game, and plays up to the agent's first move."""
        if options and "start" in options:
            raise ValueError("reset takes no start: pass that position to gym_env as its rules")
        super().reset(seed=seed)
        rng = seeded_random(int(self.np_random.integers(2**63)))
        for _ in range(MAX_TRIES):
            side = choice(rng, self._sides)
            choose = for_one_game(self._opponent, new_seed(rng))
            game = random_opening(self._start, self._opening, rng)
            _play_opponent(game, side, choose)
            if not game.outcome:
                self._game, self._side, self._choose, self._is_playing = game, side, choose, True
                return self._observe()
        raise ValueError(
            f"the game is over before the agent's first move, with opening={self._opening}"
        )

    def step(self, action: Any) -> tuple[Board, float, bool, bool, Info]:
        """Plays the agent's pit, and then the opponent's whole turn if one follows."""
        if not self._is_playing:
            raise ResetNeeded("no game is being played: call reset() first")
        pit = _check_pit("action", action, self._start.rules.pits)
        # If the opponent raises, the game stays as it was.
        game, reward = self._game.copy(), 0.0
        if is_legal := pit in game.legal_moves():
            game.push(pit)
            _play_opponent(game, self._side, self._choose)
            if game.outcome and game.outcome.winner is not None:
                reward = 1.0 if game.outcome.winner == self._side else -1.0
        else:
            reward = -1.0
        self._game, self._is_playing = game, is_legal and not game.outcome
        board, info = self._observe()
        return board, reward, not self._is_playing, False, info | {"illegal_action": not is_legal}

    def _observe(self) -> tuple[Board, Info]:
        if self.render_mode == "human":
            self.render()
        rows = self._game.position.south, self._game.position.north
        board = np.array([rows[self._side], rows[1 - self._side]], self.observation_space.dtype)
        return board, {"action_mask": self.action_masks().astype(np.int8), "side": int(self._side)}

    def render(self) -> Any:
        return render(self._game, self.render_mode)


def _play_opponent(game: Game, agent: Side, choose: Chooser) -> None:
    """Plays until it is the agent's turn, or the game is over."""
    while not game.outcome and game.turn != agent:
        pit = choose(game.copy())
        try:
            game.push(pit)
        except (TypeError, ValueError) as error:
            raise type(error)(f"the opponent's move was refused: {error}") from None
