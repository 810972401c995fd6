"""One seat against opponents, as a Gymnasium environment with a registered id."""

import os
from collections.abc import Mapping
from typing import Any, Unpack

import gymnasium
import numpy as np
from numpy.typing import NDArray

from leitai_core.game.canonical import MAX_EXACT_INTEGER
from leitai_core.local.bundled import bundled_games
from leitai_core.local.catalogue import find_game
from leitai_env._action_space import FlatChoices, action_space, read_action
from leitai_env._batch import Batch, Rows
from leitai_env._boards import Boards
from leitai_env._common import Copyable, metadata, picture, seen_space, state_space, states
from leitai_env._opponents import OpponentChoice
from leitai_env._options import MASK, Arrays, Options, bad_option, not_running, whole_number
from leitai_env._replay import save_replay
from leitai_env._setup import Setup


class SingleAgentEnv(gymnasium.Env[Any, Any], Copyable):
    """The agent has `seat`, and `opponent` has each other seat that `bots` does not name.

    A step lasts until the agent is next asked. An action is one choice or a flat array of them,
    since libraries for a single agent take no other shape.
    """

    # `gymnasium.make` reads it from the class.
    metadata = {"render_modes": ["rgb_array"]}  # noqa: RUF012

    def __init__(
        self,
        game: str,
        *,
        seat: int = 0,
        opponent: OpponentChoice | None = None,
        **options: Unpack[Options],
    ) -> None:
        Copyable.__init__(self, game, seat=seat, opponent=opponent, **options)
        found = find_game(str(game))
        seats = Boards(found, options.get("board")).players
        seat = whole_number("seat", seat, 0, seats - 1)
        if opponent is None:
            opponent = found.release.cartridge.extras.default_bot
        bots = options.get("bots") or {}
        if isinstance(bots, Mapping):
            if seat in bots:
                raise bad_option(f"Seat {seat} is the agent's. Leave it out of `bots`.")
            options["bots"] = {it: opponent for it in range(seats) if it != seat} | dict(bots)
        setup = self._setup = Setup(game, **options)
        self._batch = Batch(setup, 1)
        self._mask: NDArray[Any] | None = None
        self._ended_unasked: Rows | None = None
        """An episode that ended before the agent's first turn, which the next step reports."""
        self._is_over = True
        self.metadata = metadata(setup)
        self.render_mode = setup.render_mode
        self.observation_space = seen_space(setup)
        self.state_space = state_space(setup)
        shape = setup.mask_shape
        self.action_space = FlatChoices(shape) if shape[1:] else action_space(shape)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Arrays, dict[str, Any]]:
        """Start a match. `seed` is as for `leitai play --seed`, and also fixes later episodes."""
        seeds = None if seed is None else [whole_number("seed", seed, 0, MAX_EXACT_INTEGER)]
        super().reset(seed=seeds[0] if seeds else None)
        rows = self._until_asked(self._batch.reset(seeds, options))
        self._ended_unasked, self._is_over = rows if rows.at_the_end else None, False
        return self._seen(rows), self._info(rows.always)

    def step(self, action: Any) -> tuple[Arrays, float, bool, bool, dict[str, Any]]:
        if self._is_over:
            raise not_running()
        count, *shape = self._setup.mask_shape
        choices = read_action("the agent", action, (count, *(self.action_space.shape or ())))
        rows = self._ended_unasked or self._until_asked(self._step(choices.reshape(1, *shape)))
        self._is_over = bool(rows.at_the_end)
        ends = rows.rewards.item(), rows.terminated.item(), rows.truncated.item()
        return self._seen(rows), *ends, self._info(rows.always | rows.at_the_end)

    def action_masks(self) -> NDArray[np.bool_]:
        """Return the mask as sb3-contrib takes it: flat, with each place's choices together."""
        if self._mask is None:
            raise not_running()
        return np.moveaxis(self._mask, 0, -1).ravel().astype(bool)

    def state(self) -> NDArray[Any]:
        """Return the latest observations of all the seats."""
        state: NDArray[Any] = states(self._batch)[0]
        return state

    def render(self) -> Any:
        return picture(self._batch, 0)

    def save_replay(self, path: str | os.PathLike[str]) -> None:
        """Write the replay of the last episode that ended."""
        save_replay(self._batch.ended[0], path)

    def close(self) -> None:
        self._is_over = True
        self._batch.close()

    def _step(self, choices: NDArray[Any]) -> Rows:
        return self._batch.step(choices, "The action of the agent")

    def _until_asked(self, rows: Rows) -> Rows:
        """Play the steps on which the agent is not asked, and add up their rewards and events."""
        while not (rows.at_the_end or rows.always["asked"][0]):
            earlier, rows = rows, self._step(np.zeros((1, *self._setup.mask_shape[1:]), np.int8))
            rows.rewards += earlier.rewards
            for name in self._batch.events:
                rows.always[name] += earlier.always[name]
        return rows

    def _seen(self, rows: Rows) -> Arrays:
        seen = {name: array[0] for name, array in rows.observations.items()}
        self._mask = seen.pop(MASK)
        return seen

    def _info(self, arrays: Arrays) -> dict[str, Any]:
        return {name: array.item() for name, array in arrays.items()} | {MASK: self._mask}


def register() -> None:
    """Register an id for each bundled game, and one that takes any game as `game`."""
    entry_point = f"{__name__}:{SingleAgentEnv.__name__}"
    gymnasium.register("leitai/Game-v0", entry_point)
    for name in bundled_games():
        gymnasium.register(f"leitai/{name.capitalize()}-v0", entry_point, kwargs={"game": name})
