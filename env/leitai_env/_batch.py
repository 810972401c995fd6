"""Steps a batch of episodes, and gives their rewards and info. Each environment builds on it."""

import copy
import random
import secrets
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leitai_core.game.canonical import MAX_EXACT_INTEGER
from leitai_env._actions import Actions
from leitai_env._episode import Episode
from leitai_env._matches import ASKED, FIRST_EVENT, IS_OVER, SCORE, TICK
from leitai_env._options import MASK, Arrays, not_running
from leitai_env._setup import Encoding, Setup
from leitai_env._shards import Shards, Slots, corner, seats_index

_SEED_BITS = MAX_EXACT_INTEGER.bit_length()


@dataclass(slots=True)
class Rows:
    """The result of a step, with a row for each agent of each match."""

    observations: Arrays
    rewards: NDArray[np.float64]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    always: Arrays
    at_the_end: Arrays
    """The info arrays that are valid only in the rows whose episode ended. Empty if none did."""


class Batch:
    def __init__(self, setup: Setup, matches: int, threads: int = 1) -> None:
        self.setup = setup
        self.ended: list[Episode | None] = [None] * matches
        """For each match, the last episode to end."""
        setup.opponents.open(self)
        self._shards = Shards(setup, matches, threads)
        self.events = self._shards.events
        self._boards = setup.boards
        self._episodes: dict[int, Episode] = {}
        self._actions = Actions(setup, self._shards, self._episodes)
        self._is_running = False
        self._seats = list(setup.agents.values())
        self._agents = seats_index(self._seats)
        by_seat, by_agent = (matches, setup.seats), (matches, len(self._seats))
        self._seen_at = np.full(by_seat, -1)
        """The tick of each seat's latest view."""
        self._scores = np.zeros(by_agent, np.int64)
        self._labels = {"seed": np.zeros(by_agent, np.int64), "board": np.full(by_agent, None)}
        if setup.bots:
            self._labels["opponent"] = np.full(by_agent, None)

    @property
    def over(self) -> Slots:
        """The matches whose episode has ended."""
        return self._shards.status[:, 0, IS_OVER].nonzero()[0]

    def reset(self, seeds: list[int] | None, options: object) -> Rows:
        self._boards = self.setup.boards_for(options)
        self.setup.opponents.open(self)
        if seeds is None:
            last = map(self._episodes.get, range(len(self.ended)))
            seeds = [_next_seed(it) if it else secrets.randbits(_SEED_BITS) for it in last]
        self._is_running = self._actions.lacks_bots = False
        for episode in self._episodes.values():
            episode.abandon()
        self._start(list(range(len(seeds))), seeds)
        rows = self._rows(self._shards.read(None, self._agents), self.over)
        self._is_running = True
        return rows

    def step(self, choices: NDArray[Any], what: str) -> Rows:
        """Play one step, given a row of `choices` for each agent. An error calls them `what`."""
        if not self._is_running:
            raise not_running()
        shards, were_over = self._shards, self.over
        shards.choose(
            None, self._agents, choices.reshape(*self._scores.shape, *choices.shape[1:]), what
        )
        # An exception would leave the matches out of step, so require a reset until this succeeds.
        self._is_running = False
        actions, ending = self._actions.gather()
        rows = self._rows(shards.step(actions, ending, self._agents), were_over)
        self._is_running = True
        return rows

    def restart(self, slots: Slots, rows: Rows) -> None:
        """Start the next episode of matches that are over, and show that in `rows`."""
        self._is_running = False
        listed = slots.tolist()
        self._start(listed, [_next_seed(self._episodes[slot]) for slot in listed])
        arrays, status = self._shards.read(slots, self._agents), self._status(slots)
        _blank(arrays, status[ASKED] == 0)
        info = self._info(status, slots)
        # The events go with the step's rewards.
        fresh = arrays | {name: it for name, it in info.items() if name not in self.events}
        places = (slots[:, None] * len(self._seats) + np.arange(len(self._seats))).ravel()
        for name, array in (rows.observations | rows.always).items():
            if name in fresh:
                array[places] = fresh[name].reshape(len(places), *array.shape[1:])
        self._is_running = True

    def latest(self, slots: Slots | None = None) -> Arrays:
        """Return every seat's latest arrays, by match and seat."""
        if len(self._episodes) < len(self.ended):
            raise not_running()
        return self._shards.read(slots, slice(None))

    def scene(self, slot: int) -> tuple[Encoding, Arrays, int]:
        """Return a match's encoding, its unpadded arrays, and the seat that was last asked."""
        latest, board = self.latest(np.array([slot])), self._episodes[slot].board
        arrays = {
            name: latest[name][corner(space.shape or ())][0]
            for name, space in self.setup.space_on(board).items()
        }
        return self.setup.encoding_on(board), arrays, int(self._seen_at[slot].argmax())

    def close(self) -> None:
        self._is_running = False
        for episode in self._episodes.values():
            episode.abandon()
        self.setup.opponents.close(self)

    def __deepcopy__(self, memo: dict[int, Any]) -> "Batch":
        memo[id(self._boards)] = self._boards
        other = memo[id(self)] = copy.copy(self)
        vars(other).update(copy.deepcopy(vars(self), memo))
        other._actions.lacks_bots = True
        self.setup.opponents.open(other)
        return other

    def _start(self, slots: list[int], seeds: list[int]) -> None:
        boards = [self._boards.draw(seed) for seed in seeds]
        self._shards.start(slots, seeds, boards)
        for slot, seed, board in zip(slots, seeds, boards, strict=True):
            episode = self._episodes[slot] = Episode(self.setup, board, seed)
            self._actions.begin(slot)
            self._labels["seed"][slot], self._labels["board"][slot] = seed, board.header.id
            if episode.names:
                self._labels["opponent"][slot] = ", ".join(episode.names.values())
        status = self._shards.status[slots]
        self._seen_at[slots] = status[..., ASKED] - 1
        self._scores[slots] = status[:, self._agents, SCORE]

    def _rows(self, arrays: Arrays, were_over: Slots) -> Rows:
        shards, status = self._shards, self._status(slice(None))
        np.copyto(self._seen_at, shards.status[..., TICK], where=shards.status[..., ASKED] != 0)
        status[FIRST_EVENT : FIRST_EVENT + len(self.events), were_over] = 0
        rewards, is_shown = np.zeros(self._scores.shape), status[ASKED] != 0
        if self.setup.rewards_score:
            rewards += status[SCORE] - self._scores
            self._scores[:] = status[SCORE]
        terminated, truncated = np.zeros((2, *rewards.shape), bool)
        at_the_end: Arrays = {}
        if ended := sorted({*self.over.tolist()} - {*were_over.tolist()}):
            ranks, scores = np.zeros((2, *rewards.shape), np.int64)
            reasons = np.full(rewards.shape, None)
            at_the_end = {"rank": ranks.ravel(), "score": scores.ravel(), "reason": reasons.ravel()}
            at_limit = "turn_limit", getattr(self.setup.encoding, "turn_limit_reason", None)
            for slot, report in zip(ended, shards.reports(ended), strict=True):
                episode = self.ended[slot] = self._episodes[slot]
                result = episode.end(report)
                ranks[slot] = [result.ranks[seat] for seat in self._seats]
                scores[slot] = [result.scores[seat] for seat in self._seats]
                reasons[slot] = result.reason
                (truncated if result.reason in at_limit else terminated)[slot] = True
                if not self.setup.rewards_score:
                    rewards[slot] = [rank_reward(result.ranks, seat) for seat in self._seats]
                # An ended match has no views, and a truncated one's value is still wanted.
                is_shown[slot] = self._seen_at[slot, self._agents] >= 0
        _blank(arrays, ~is_shown)
        observations = {name: it.reshape(-1, *it.shape[2:]) for name, it in arrays.items()}
        flat = rewards.ravel(), terminated.ravel(), truncated.ravel()
        return Rows(observations, *flat, self._info(status, slice(None)), at_the_end)

    def _status(self, slots: Slots | slice) -> NDArray[np.int64]:
        """Return a copy of the agents' status, by column, match and agent."""
        status = self._shards.status[slots][:, self._agents].transpose(2, 0, 1).copy()
        status[ASKED] *= ~self._actions.is_out[slots][:, self._agents]
        return status

    def _info(self, status: NDArray[np.int64], slots: Slots | slice) -> Arrays:
        columns = status.reshape(len(status), -1)
        names = (*self.events, *self._shards.counts)
        info = {name: array[slots].flatten() for name, array in self._labels.items()}
        info["asked"], info["tick"] = columns[ASKED] != 0, columns[TICK]
        return info | dict(zip(names, columns[FIRST_EVENT:], strict=True))


def rank_reward(ranks: list[int], seat: int) -> float:
    """Return the share of opponents that the seat beat, less the share that beat it."""
    margin = sum((other > ranks[seat]) - (other < ranks[seat]) for other in ranks)
    return margin / max(1, len(ranks) - 1)


def _blank(arrays: Arrays, rows: NDArray[np.bool_]) -> None:
    if rows.any():
        where = rows.nonzero()
        for name, array in arrays.items():
            # A mask that allowed nothing would give a policy nothing to normalise by.
            array[where] = name == MASK


def _next_seed(episode: Episode) -> int:
    return random.Random(episode.seed).getrandbits(_SEED_BITS)
