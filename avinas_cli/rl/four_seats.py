"""All four seats as a PettingZoo environment."""

from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray
from pettingzoo import AECEnv

from avinas_cli.game.encoding.arrays import ACTIONS, action_mask, allowed_action, observe
from avinas_cli.game.encoding.observation import OBSERVATION_SIZE
from avinas_cli.game.game import Game
from avinas_cli.game.scoring import Sheet
from avinas_cli.game.seats import SEATS
from avinas_cli.rl.episodes import Episodes
from avinas_cli.rl.rendering import RENDER_MODES, checked_mode, rendered
from avinas_cli.rl.tables import new_game

_AGENTS = {seat: f"player_{number}" for number, seat in enumerate(SEATS)}
_SEATS = {agent: seat for seat, agent in _AGENTS.items()}


class FourSeats(AECEnv):  # type: ignore[misc]
    metadata: ClassVar = {
        "name": "avinas_v0",
        "render_modes": RENDER_MODES,
        "is_parallelizable": False,
    }
    _game: Game | None = None

    def __init__(self, episodes: Episodes, honest: bool, render_mode: str | None) -> None:
        super().__init__()
        self._episodes = episodes
        self._honest = honest
        self.render_mode = checked_mode(render_mode)
        self.possible_agents = list(_SEATS)
        self.state_space = spaces.Box(0, 1, (4 * OBSERVATION_SIZE,), np.float32)
        self.action_spaces = {agent: spaces.Discrete(len(ACTIONS)) for agent in _SEATS}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, (OBSERVATION_SIZE,), np.float32),
                action_mask=spaces.Box(0, 1, (len(ACTIONS),), np.int8),
            )
            for agent in _SEATS
        }

    @property
    def game(self) -> Game:
        if self._game is None:
            raise ResetNeeded("no episode has begun; call reset()")
        return self._game

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._episodes.reseed(seed)
        self._episodes.start_from(options)
        self._game = new_game(self._episodes)
        self.agents = list(_SEATS)
        self.rewards, self._cumulative_rewards = (dict.fromkeys(_SEATS, 0.0) for _ in range(2))
        self.terminations, self.truncations = (dict.fromkeys(_SEATS, False) for _ in range(2))
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in _SEATS}
        self.agent_selection = _AGENTS[self.game.view().seat]

    def observe(self, agent: str) -> dict[str, Any]:
        view = self.game.view(_SEATS[agent])
        return {"observation": observe(view), "action_mask": action_mask(view, self._honest)}

    def state(self) -> NDArray[np.float32]:
        """All four seats' observations, from N to W. It is for a critic: no bot may know it."""
        return np.concatenate([observe(self.game.view(seat)) for seat in SEATS])

    def step(self, action: int | None) -> None:
        game = self.game
        if game.is_over:
            self._was_dead_step(action)
            return
        game.apply(allowed_action(action, action_mask(game.view(), self._honest)))
        if ending := game.result:
            reward = self._episodes.reward(ending, game.sheet, game.deal_number)
            self.rewards = dict(zip(_SEATS, (reward, -reward) * 2, strict=True))
            self.terminations = dict.fromkeys(_SEATS, True)
            self._accumulate_rewards()
        else:
            self.agent_selection = _AGENTS[game.view().seat]
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        return rendered([self.game.view(seat) for seat in SEATS], self.render_mode)

    def close(self) -> None:
        pass


def env(
    *,
    episode: str = "deal",
    reward: str = "result",
    sheet: Sheet | None = None,
    honest: bool = True,
    render_mode: str | None = None,
    **terms: Any,
) -> FourSeats:
    """A PettingZoo AEC environment, in which `player_0` to `player_3` sit N, E, S and W.

    `terms` are those of `Game`. An action that the mask does not allow raises ValueError.
    """
    return FourSeats(Episodes(episode, reward, sheet, terms), honest, render_mode)
