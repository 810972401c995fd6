"""Steps a batch of episodes and encodes their views as arrays. Each environment builds on it."""

import random
import secrets
from dataclasses import dataclass
from typing import Any

import msgspec
import numpy as np
from gymnasium import spaces
from msgspec import Raw
from numpy.typing import NDArray

from leitai_core.errors import LeitaiError
from leitai_core.game.actions import MAX_ACTION_BYTES, BadActionError, read_strict
from leitai_core.game.canonical import MAX_EXACT_INTEGER
from leitai_core.match.wave import run_blocking
from leitai_env._episode import Episode
from leitai_env._setup import Arrays, Decode, Setup, bad_encoding
from leitai_env._waves import Match, WavePool

_SEED_BITS = MAX_EXACT_INTEGER.bit_length()


@dataclass(frozen=True)
class Rows:
    """The result of a step, with a row for each agent of each match."""

    observations: Arrays
    rewards: NDArray[np.float64]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    always: Arrays
    at_the_end: Arrays
    """The info arrays that are valid only in the rows whose episode ended."""


class Batch:
    def __init__(self, setup: Setup, matches: int) -> None:
        self.pool = WavePool(setup.game.release, setup.terms, watch_scores=setup.rewards_score)
        # Starting a match makes the engine validate the board and the seats' options.
        run_blocking(self.pool.new_wave([0]))
        self.ended: list[Episode | None] = [None] * matches
        """For each match, the last episode to end."""
        self._setup = setup
        self._seats = list(setup.agents.values())
        self._spaces = self.observation_space()
        self.mask_shape = self._spaces.get("action_mask", spaces.Space()).shape or ()
        if not self.mask_shape:
            raise bad_encoding("its spaces must have an array named `action_mask`")
        self._episodes: list[Episode] = []
        self._count = matches * len(self._seats)
        self._memories: list[dict[Any, Any]] = [{} for _ in range(self._count)]
        self._last_views: list[Raw | None] = [None] * self._count
        self._scores = np.zeros(self._count)
        self._encoded: list[int] = []
        self._decode: Decode | None = None
        """Turns the next choices into actions. None when the batch needs a reset."""

    def observation_space(self) -> spaces.Dict:
        return spaces.Dict(self._setup.encoding.spaces())

    def reset(self, seeds: list[int] | None) -> Rows:
        if seeds is None:
            fresh = [secrets.randbits(_SEED_BITS) for _ in self.ended]
            seeds = [_next_seed(episode) for episode in self._episodes] or fresh
        self._decode = None
        self.pool.clear()
        self._episodes = [Episode(self._setup, seed) for seed in seeds]
        self._start(list(range(len(seeds))))
        return self._rows()

    def step(self, choices: NDArray[Any], *, restart: bool) -> Rows:
        """Play one step. With `restart`, a match that had ended starts its next episode instead."""
        # An exception would leave the matches out of step, so require a reset until this succeeds.
        decode, self._decode = self._decode, None
        if decode is None:
            raise not_running()
        if self._encoded:
            every_row = len(self._encoded) == self._count
            self._pass_on(decode(choices if every_row else choices[self._encoded]))
        if self._setup.bots:
            for episode in self._episodes:
                episode.ask_bots()
        if self._setup.terms.settings.illegal_move_loses:
            for episode in self._episodes:
                episode.forfeit_bad_moves()
        over = [slot for slot, episode in enumerate(self._episodes) if episode.result]
        self.pool.step()
        if restart:
            for slot in over:
                self._episodes[slot] = Episode(self._setup, _next_seed(self._episodes[slot]))
            self._start(over)
        return self._rows()

    def close(self) -> None:
        self._decode = None
        self.pool.close()

    def _start(self, slots: list[int]) -> None:
        self.pool.start([self._episodes[slot].match for slot in slots])
        for slot in slots:
            standing = self._episodes[slot].match.standing
            for row, seat in enumerate(self._seats, slot * len(self._seats)):
                self._memories[row], self._last_views[row] = {}, None
                self._scores[row] = standing.scores[seat] if standing else 0

    def _pass_on(self, actions: list[Any]) -> None:
        seats, episodes = self._seats, self._episodes
        agents, has_orders = len(seats), self._setup.terms.settings.orders is not None
        if len(actions) != len(self._encoded):
            raise bad_encoding("it must give an action for each view")
        try:
            # Canonicalise all the actions at once, which costs a tenth as much as one by one.
            text = msgspec.json.encode(actions)
            texts = msgspec.json.decode(read_strict(text, 8 * len(text)), type=list[Raw])
            for row, action, text_of_one in zip(self._encoded, actions, texts, strict=True):
                episode, seat = episodes[row // agents], seats[row % agents]
                if action is None or seat not in episode.match.views:
                    continue
                if has_orders or len(text_of_one) > MAX_ACTION_BYTES:
                    episode.act(seat, str(text_of_one, "utf-8"))
                else:
                    episode.match.actions[seat] = text_of_one
        except (BadActionError, TypeError) as error:
            raise bad_encoding(f"the referee would not take its action: {error}") from None

    def _rows(self) -> Rows:
        count, seats = self._count, self._seats
        matches = [episode.match for episode in self._episodes]
        views = [match.views.get(seat) for match in matches for seat in seats]
        always: Arrays = {
            "asked": np.array([view is not None for view in views]),
            "seed": np.repeat([match.seed for match in matches], len(seats)),
            "tick": np.repeat([match.tick for match in matches], len(seats)),
        }
        ranks, scores = np.zeros((2, count), np.int64)
        reasons = np.full(count, None)
        terminated, truncated = np.zeros((2, count), bool)
        rewards = self._score_changes(matches) if self._setup.rewards_score else np.zeros(count)

        at_limit = getattr(self._setup.encoding, "turn_limit_reason", "turn_limit")
        for slot in [slot for slot, match in enumerate(matches) if match.is_over]:
            episode = self._episodes[slot]
            if episode.result:
                continue
            self.ended[slot], result = episode, episode.end()
            for row, seat in enumerate(seats, slot * len(seats)):
                ranks[row], scores[row] = result.ranks[seat], result.scores[seat]
                reasons[row] = result.reason
                (truncated if result.reason in (at_limit, "turn_limit") else terminated)[row] = True
                if not self._setup.rewards_score:
                    rewards[row] = rank_reward(result.ranks, seat)
                # An ended match has no views, and a truncated one's value is still wanted.
                views[row] = self._last_views[row]

        self._last_views = [
            last if view is None else view
            for view, last in zip(views, self._last_views, strict=True)
        ]
        at_the_end: Arrays = {"rank": ranks, "score": scores, "reason": reasons}
        return Rows(self._encode(views), rewards, terminated, truncated, always, at_the_end)

    def _score_changes(self, matches: list[Match]) -> NDArray[np.float64]:
        standings = [match.standing for match in matches if match.standing]
        scores = np.array([each.scores[seat] for each in standings for seat in self._seats], float)
        changes: NDArray[np.float64] = scores - self._scores
        self._scores = scores
        return changes

    def _encode(self, views: list[Raw | None]) -> Arrays:
        rows = self._encoded = [row for row, view in enumerate(views) if view is not None]
        texts = [bytes(view) for view in views if view is not None]
        arrays: Arrays = {}
        decode: Decode = list
        if rows:
            arrays, decode = self._setup.encoding.encode(texts, [self._memories[r] for r in rows])
        observations = {}
        for name, space in self._spaces.items():
            array, shape = arrays.get(name), space.shape or ()
            if rows and (array is None or array.shape != (len(rows), *shape)):
                raise bad_encoding(f"it must give `{name}`, with the shape {shape} for each view")
            if array is None or len(rows) < self._count:
                # A mask that allowed nothing would give a policy nothing to normalise by.
                blank = np.ones if name == "action_mask" else np.zeros
                padded = blank((self._count, *shape), space.dtype)
                padded[rows] = 0 if array is None else array
                array = padded
            observations[name] = array.astype(space.dtype, copy=False)
        self._decode = decode
        return observations


def rank_reward(ranks: list[int], seat: int) -> float:
    """Return the share of opponents that the seat beat, less the share that beat it."""
    margin = sum((other > ranks[seat]) - (other < ranks[seat]) for other in ranks)
    return margin / max(1, len(ranks) - 1)


def not_running() -> LeitaiError:
    return LeitaiError("NEEDS_RESET", "No episode is under way. Call reset() before step().")


def _next_seed(episode: Episode) -> int:
    return random.Random(episode.match.seed).getrandbits(_SEED_BITS)
