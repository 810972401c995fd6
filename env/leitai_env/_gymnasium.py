"""Many matches at once, as a Gymnasium vector environment."""

import os
from collections.abc import Sequence
from typing import Any, Unpack

import numpy as np
from gymnasium import vector
from gymnasium.utils import EzPickle
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from leitai_core.game.canonical import MAX_EXACT_INTEGER
from leitai_env._action_space import Choices, action_space, read_choices
from leitai_env._batch import Batch, Rows
from leitai_env._episode import save_replay
from leitai_env._setup import Arrays, Options, bad_option, resolve_setup, whole_number

MAX_MATCHES = 16_384

_Array = NDArray[Any]


class VectorEnv(vector.VectorEnv[Arrays, Any, _Array], EzPickle):
    """Plays `matches` matches of `game`. Its arrays have a row for each agent, match by match."""

    def __init__(
        self, game: str, matches: int, *, start_every: int = 1, **options: Unpack[Options]
    ) -> None:
        EzPickle.__init__(self, game, matches, start_every=start_every, **options)
        self.matches = whole_number("matches", matches, 1, MAX_MATCHES)
        self._start_every = whole_number("start_every", start_every, 1, 1000)
        self._steps = 0
        setup = resolve_setup(game, **options)
        batch = self._batch = Batch(setup, self.matches)
        self.agents = list(setup.agents)
        self.num_envs = self.matches * len(self.agents)
        self.metadata = {"autoreset_mode": vector.AutoresetMode.NEXT_STEP}
        self.single_observation_space = batch.observation_space()
        self.single_action_space = action_space(batch.mask_shape)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = Choices((self.num_envs, *batch.mask_shape), 1)

    def reset(
        self, *, seed: int | Sequence[int] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Arrays, dict[str, Any]]:
        """Match `i` gets the seed `seed + i`, or `seed[i]`."""
        if options and "reset_mask" in options:
            raise bad_option("Matches reset themselves, or all together. Leave reset_mask out.")
        rows = self._batch.reset(None if seed is None else self._seeds(seed))
        self._steps = 0
        return rows.observations, _info(rows)

    def step(self, actions: Any) -> tuple[Arrays, _Array, _Array, _Array, dict[str, Any]]:
        count, *shape = self._batch.mask_shape
        choices = read_choices(actions, (self.num_envs, *shape), count, "The actions")
        self._steps += 1
        rows = self._batch.step(choices, restart=self._steps % self._start_every == 0)
        return rows.observations, rows.rewards, rows.terminated, rows.truncated, _info(rows)

    def save_replay(self, path: str | os.PathLike[str], match: int) -> None:
        """Write the replay of that match's last episode that ended."""
        episode = self._batch.ended[whole_number("match", match, 0, self.matches - 1)]
        save_replay(self._batch.pool, episode, path)

    def close_extras(self, **kwargs: Any) -> None:
        self._batch.close()

    def _seeds(self, seed: Any) -> list[int]:
        if not np.iterable(seed):
            first = whole_number("seed", seed, 0, MAX_EXACT_INTEGER - self.matches + 1)
            return list(range(first, first + self.matches))
        seeds = [whole_number("A seed", each, 0, MAX_EXACT_INTEGER) for each in seed]
        if len(seeds) != self.matches:
            raise bad_option(f"Give one seed, or one for each of the {self.matches} matches.")
        return seeds


def _info(rows: Rows) -> dict[str, Any]:
    """Build Gymnasium's info dictionary, in which `_name` marks the rows that have `name`."""
    ended = rows.terminated | rows.truncated
    info = {f"_{name}": np.ones_like(ended) for name in rows.always} | rows.always
    if ended.any():
        info |= {f"_{name}": ended.copy() for name in rows.at_the_end} | rows.at_the_end
    return info
