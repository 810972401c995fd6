"""One match at a time, as a PettingZoo parallel environment."""

import copy
import os
from collections.abc import Mapping
from typing import Any, Unpack

import numpy as np
import pettingzoo  # type: ignore[import-untyped]
from gymnasium import Space, spaces
from numpy.typing import NDArray

from leitai_core.game.canonical import MAX_EXACT_INTEGER
from leitai_env._action_space import action_space, bad_action, read_action
from leitai_env._batch import Batch, Rows
from leitai_env._common import Copyable, metadata, picture, state_space, states
from leitai_env._options import Arrays, Options, not_running, whole_number
from leitai_env._replay import save_replay
from leitai_env._setup import Setup

_Infos = dict[str, dict[str, Any]]


class ParallelEnv(pettingzoo.ParallelEnv, Copyable):  # type: ignore[misc]
    """A match of `game`, with an agent `seat_N` in each seat that has no opponent."""

    def __init__(self, game: str, **options: Unpack[Options]) -> None:
        Copyable.__init__(self, game, **options)
        setup = self._setup = Setup(game, **options)
        self._batch = Batch(setup, 1)
        self.metadata = metadata(setup)
        self.render_mode = setup.render_mode
        self.state_space = state_space(setup)
        self.possible_agents = list(setup.agents)
        self.agents: list[str] = []
        self.observation_spaces = {agent: copy.deepcopy(setup.space) for agent in setup.agents}
        self.action_spaces = {agent: action_space(setup.mask_shape) for agent in setup.agents}
        self._events = self._batch.events
        self._asked: list[bool] = []

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: object = None
    ) -> tuple[dict[str, Arrays], _Infos]:
        """Start a match. `seed` is as for `leitai play --seed`, and also fixes later episodes."""
        seeds = None if seed is None else [whole_number("seed", seed, 0, MAX_EXACT_INTEGER)]
        return self._by_agent(self._batch.reset(seeds, options))

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[dict[str, Arrays], dict[str, float], dict[str, bool], dict[str, bool], _Infos]:
        if not self.agents:
            raise not_running()
        rows = self._batch.step(self._choices(actions), "The actions")
        observations, infos = self._by_agent(rows)
        rewards, terminated, truncated = (
            dict(zip(self.possible_agents, each.tolist(), strict=True))
            for each in (rows.rewards, rows.terminated, rows.truncated)
        )
        return observations, rewards, terminated, truncated, infos

    def state(self) -> NDArray[Any]:
        """Return the latest observations of all the seats."""
        state: NDArray[Any] = states(self._batch)[0]
        return state

    def render(self) -> NDArray[np.uint8]:
        return picture(self._batch, 0)

    def save_replay(self, path: str | os.PathLike[str]) -> None:
        """Write the replay of the last episode that ended."""
        save_replay(self._batch.ended[0], path)

    def close(self) -> None:
        self.agents = []
        self._batch.close()

    def _choices(self, actions: Mapping[str, Any]) -> np.ndarray:
        agents = self.possible_agents
        asked = {agent for agent, is_asked in zip(agents, self._asked, strict=True) if is_asked}
        if not (isinstance(actions, Mapping) and asked <= actions.keys() <= set(agents)):
            raise bad_action(f"Give a dictionary with an action for each of {', '.join(agents)}.")
        choices = np.zeros((len(agents), *self._setup.mask_shape[1:]), np.int64)
        for row, agent in enumerate(agents):
            if agent in asked:
                choices[row] = read_action(agent, actions[agent], self._setup.mask_shape)
        return choices

    def _by_agent(self, rows: Rows) -> tuple[dict[str, Arrays], _Infos]:
        is_over = rows.terminated[0] or rows.truncated[0]
        info = rows.always | rows.at_the_end if is_over else rows.always
        self.agents = [] if is_over else self.possible_agents[:]
        self._asked = rows.always["asked"].tolist()
        observations, infos = {}, {}
        for row, agent in enumerate(self.possible_agents):
            observations[agent] = {name: array[row] for name, array in rows.observations.items()}
            infos[agent] = {name: array.item(row) for name, array in info.items()}
        return observations, infos
