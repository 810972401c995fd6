"""One match at a time, as a PettingZoo AEC environment, in which agents act one after another."""

import os
from itertools import product
from typing import Any, Unpack

import numpy as np
import pettingzoo  # type: ignore[import-untyped]
from gymnasium import Space, spaces
from numpy.typing import NDArray

from leitai_env._action_space import bad_action, read_action
from leitai_env._common import Copyable
from leitai_env._options import MASK, Arrays, Options, not_running
from leitai_env._pettingzoo import ParallelEnv


class AECEnv(pettingzoo.AECEnv, Copyable):  # type: ignore[misc]
    """A match of `game` that selects only the agents whom the game asks for an action.

    Agents that move on the same tick are selected in turn, and the game steps after the last.
    """

    def __init__(self, game: str, **options: Unpack[Options]) -> None:
        Copyable.__init__(self, game, **options)
        parallel = self._parallel = ParallelEnv(game, **options)
        self.metadata = parallel.metadata
        self.render_mode = parallel.render_mode
        self.state_space = parallel.state_space
        self.possible_agents = parallel.possible_agents
        self.observation_spaces = parallel.observation_spaces
        self.action_spaces = parallel.action_spaces
        self._mask_shape = self.observation_spaces[self.possible_agents[0]][MASK].shape or ()
        self.agents: list[str] = []
        self.agent_selection = self.possible_agents[0]
        self._to_move: list[str] = []
        self._actions: dict[str, Any] = {}
        self._seen: dict[str, Arrays] = {}

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: object = None) -> None:
        """Start a match. `seed` is as for `leitai play --seed`, and also fixes later episodes."""
        self._seen, self.infos = self._parallel.reset(seed, options)
        self.agents = self.possible_agents[:]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self._skip_agent_selection = None
        self._to_move, self._actions = self._asked(), {}
        self._select_next()

    def observe(self, agent: str) -> Arrays:
        """Return the agent's latest view. Its mask allows nothing unless it is still to move."""
        if not self._seen:
            raise not_running()
        seen = self._seen[agent]
        if agent in self._to_move:
            return seen
        return seen | {MASK: np.zeros_like(seen[MASK])}

    def step(self, action: Any) -> None:
        if not self.agents:
            raise not_running()
        agent = self.agent_selection
        if not self._to_move:
            if action is not None:
                raise bad_action(f"The episode is over, so step {agent} with None.")
            self._was_dead_step(action)
            return
        # A copy, since the caller may fill the same array for the next agent.
        self._actions[agent] = read_action(agent, action, self._mask_shape).copy()
        self._to_move.remove(agent)
        self._cumulative_rewards[agent] = 0.0
        self.infos[agent] = self.infos[agent] | dict.fromkeys(self._parallel._events, 0)
        self._clear_rewards()
        self._select_next()

    def state(self) -> NDArray[Any]:
        """Return the latest observations of all the seats."""
        return self._parallel.state()

    def render(self) -> NDArray[np.uint8]:
        return self._parallel.render()

    def save_replay(self, path: str | os.PathLike[str]) -> None:
        """Write the replay of the last episode that ended."""
        self._parallel.save_replay(path)

    def close(self) -> None:
        self.agents, self._to_move = [], []
        self._parallel.close()

    def _select_next(self) -> None:
        """Step the game until an agent is to move, or the match is over."""
        while not self._to_move and self._parallel.agents:
            actions, self._actions = self._actions, {}
            seen, rewards, self.terminations, self.truncations, infos = self._parallel.step(actions)
            for agent, event in product(self.agents, self._parallel._events):
                infos[agent][event] += self.infos[agent][event]
            self.infos = infos
            self._to_move = self._asked()
            self._seen |= {agent: seen[agent] for agent in self._to_move}
            self.rewards = {agent: self.rewards[agent] + rewards[agent] for agent in self.agents}
        self._accumulate_rewards()
        self.agent_selection = (self._to_move or self.agents)[0]

    def _asked(self) -> list[str]:
        return [agent for agent in self.agents if self.infos[agent]["asked"]]
