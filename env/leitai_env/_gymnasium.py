"""Many matches at once, as a Gymnasium vector environment."""

import copy
import os
from collections.abc import Sequence
from functools import cached_property
from typing import Any, Unpack

import numpy as np
from gymnasium import Space, vector
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from leitai_core.game.canonical import MAX_EXACT_INTEGER
from leitai_env._action_space import Choices, action_space, read_choices
from leitai_env._batch import Batch, Rows
from leitai_env._common import Copyable, metadata, picture, state_space, states
from leitai_env._options import Arrays, Options, bad_option, whole_number
from leitai_env._replay import save_replay
from leitai_env._setup import Setup

MAX_MATCHES = 16_384
MAX_THREADS = 256
_AUTORESET_MODES = {"next_step": AutoresetMode.NEXT_STEP, "same_step": AutoresetMode.SAME_STEP}

_Array = NDArray[Any]


class VectorEnv(vector.VectorEnv[Arrays, Any, _Array], Copyable):
    """Plays `matches` matches of `game`. Its arrays have a row for each agent, match by match."""

    def __init__(
        self,
        game: str,
        matches: int,
        *,
        autoreset_mode: str | AutoresetMode = "next_step",
        start_every: int = 1,
        threads: int = 1,
        **options: Unpack[Options],
    ) -> None:
        own = {"autoreset_mode": autoreset_mode, "start_every": start_every, "threads": threads}
        Copyable.__init__(self, game, matches, **own, **options)
        self.matches = whole_number("matches", matches, 1, MAX_MATCHES)
        self._start_every = whole_number("start_every", start_every, 1, 1000)
        mode = _autoreset_mode(autoreset_mode)
        self._is_same_step = mode is AutoresetMode.SAME_STEP
        if self._is_same_step and start_every > 1:
            raise bad_option("With same_step no match waits to reset. Leave start_every out.")
        threads = min(self.matches, whole_number("threads", threads, 1, MAX_THREADS))
        self._steps = 0
        setup = Setup(game, **options)
        self._batch = Batch(setup, self.matches, threads)
        self.agents = list(setup.agents)
        self.num_envs = self.matches * len(self.agents)
        self.metadata = metadata(setup) | {"autoreset_mode": mode}
        self.render_mode = setup.render_mode
        self.single_observation_space = copy.deepcopy(setup.space)
        self.single_action_space = action_space(setup.mask_shape)
        self.single_state_space = state_space(setup)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = Choices((self.num_envs, *setup.mask_shape), 1)

    @cached_property
    def state_space(self) -> Space[Any]:
        return batch_space(self.single_state_space, self.matches)

    def reset(
        self, *, seed: int | Sequence[int] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Arrays, dict[str, Any]]:
        """Match `i` gets the seed `seed + i`, or `seed[i]`."""
        if isinstance(options, dict) and "reset_mask" in options:
            raise bad_option("Matches reset themselves, or all together. Leave reset_mask out.")
        rows = self._batch.reset(None if seed is None else self._seeds(seed), options)
        self._steps = 0
        return rows.observations, _info(rows)

    def step(self, actions: Any) -> tuple[Arrays, _Array, _Array, _Array, dict[str, Any]]:
        batch, what, final = self._batch, "The actions", {}
        choices = read_choices(actions, (self.num_envs, *batch.setup.mask_shape[1:]), what)
        were_over = batch.over
        rows = batch.step(choices, what)
        self._steps += 1
        if self._is_same_step and rows.at_the_end:
            final = _final(rows)
            batch.restart(batch.over, rows)
            # Beside the next episode's seed and opponent, the result would be taken for theirs.
            rows.at_the_end = {}
        elif len(were_over) and self._steps % self._start_every == 0:
            batch.restart(were_over, rows)
        return rows.observations, rows.rewards, rows.terminated, rows.truncated, _info(rows) | final

    def state(self) -> _Array:
        """Return, for each match, the latest observations of all its seats."""
        return states(self._batch)

    def render(self) -> tuple[Any, ...]:
        """Return a picture of each match."""
        return tuple(picture(self._batch, match) for match in range(self.matches))

    def save_replay(self, path: str | os.PathLike[str], match: int) -> None:
        """Write the replay of that match's last episode that ended."""
        save_replay(self._batch.ended[whole_number("match", match, 0, self.matches - 1)], path)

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


def _autoreset_mode(given: object) -> AutoresetMode:
    for name, mode in _AUTORESET_MODES.items():
        if given in (name, mode, mode.value):
            return mode
    raise bad_option(f"autoreset_mode is {given!r:.60}. Give 'next_step' or 'same_step'.")


def _info(rows: Rows) -> dict[str, Any]:
    everywhere = np.ones_like(rows.terminated)
    ended = rows.terminated | rows.truncated
    return _marked(rows.always, everywhere) | _marked(rows.at_the_end, ended)


def _final(rows: Rows) -> dict[str, Any]:
    """Keep the last observation and info of the episodes that ended, as Gymnasium does."""
    ended = rows.terminated | rows.truncated
    observations = np.full(len(ended), None)
    for row in np.flatnonzero(ended):
        observations[row] = {name: array[row].copy() for name, array in rows.observations.items()}
    info = {name: array.copy() for name, array in (rows.always | rows.at_the_end).items()}
    return _marked({"final_obs": observations, "final_info": _marked(info, ended)}, ended)


def _marked(info: dict[str, Any], rows: NDArray[np.bool_]) -> dict[str, Any]:
    """Add Gymnasium's `_name`, which marks the rows that have `name`."""
    marks = rows[None].repeat(len(info), axis=0)
    return info | {f"_{name}": mark for name, mark in zip(info, marks, strict=True)}
