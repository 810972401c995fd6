"""Gathers a step's actions from the opponents, and applies the referee's checks and forfeits."""

from collections import defaultdict

import numpy as np
from msgspec import Raw
from numpy.typing import NDArray

from leitai_core.game.actions import BadActionError
from leitai_env._action_space import read_choices
from leitai_env._episode import Episode
from leitai_env._matches import ASKED, TICK, Place
from leitai_env._opponents import Member
from leitai_env._options import bad_encoding
from leitai_env._replay import catch_up
from leitai_env._setup import Setup
from leitai_env._shards import Shards


class Actions:
    """Serves the `episodes` of one batch, by slot. The agents' choices are in `shards` already."""

    def __init__(self, setup: Setup, shards: Shards, episodes: dict[int, Episode]) -> None:
        self._setup, self._shards, self._episodes = setup, shards, episodes
        self._choosing = np.zeros(shards.status.shape[:2], bool)
        """The seats of agents and of callables, unless they have forfeited."""
        self.is_out = np.zeros_like(self._choosing)
        """The seats that have forfeited."""
        self.lacks_bots = False
        """Whether the episodes are copies, whose bots have yet to start."""

    def begin(self, slot: int) -> None:
        """Seat the opponents of the slot's new episode."""
        episode = self._episodes[slot]
        episode.start_bots()
        self._choosing[slot], self.is_out[slot] = True, False
        for seat, member in episode.members.items():
            self._choosing[slot, seat] = self._setup.opponents.load(member).policy is not None

    def gather(self) -> tuple[list[tuple[Place, Raw]], NDArray[np.bool_]]:
        """Return the actions that go to the engine as JSON, and the matches that a forfeit ends."""
        ending = np.zeros(len(self.is_out), bool)
        shards, episodes = self._shards, self._episodes
        bots = self._ask_opponents() if self._setup.bots else []
        texts = dict(shards.take_unchecked(self._choosing))
        if not (places := [*bots, *texts]):
            return [], ending
        ticks = shards.status[:, 0, TICK].tolist()
        views = dict(zip(places, shards.views(places), strict=True))
        # Every bot is shown its view first, so that those in other processes think at once.
        for slot, seat in bots:
            if seat in episodes[slot].players:
                episodes[slot].show(seat, ticks[slot], views[slot, seat])
        actions = []
        for (slot, seat), view in views.items():
            episode = episodes[slot]
            try:
                action = (
                    episode.check(seat, ticks[slot], view, texts[slot, seat])
                    if (slot, seat) in texts
                    else episode.answer(seat, ticks[slot], view)
                )
            except BadActionError as error:
                raise bad_encoding(f"the referee would not take its action: {error}") from None
            if action:
                actions.append(((slot, seat), action))
            elif seat in episode.forfeits:
                self._choosing[slot, seat], self.is_out[slot, seat] = False, True
                ending[slot] = episode.is_forfeited
        return actions, ending

    def _ask_opponents(self) -> list[Place]:
        """Have the callables choose, one call each, and return the asked seats that bots have."""
        if self.lacks_bots:
            self._start_bots_again()
        is_asked = (self._shards.status[..., ASKED] != 0) & ~self.is_out
        is_asked[:, list(self._setup.agents.values())] = False
        by_member = defaultdict[tuple[Member, int], list[int]](list)
        for slot, seat in np.argwhere(is_asked & self._choosing).tolist():
            by_member[self._episodes[slot].members[seat], seat].append(slot)
        for (member, seat), listed in by_member.items():
            policy, slots = self._setup.opponents.load(member).policy, np.array(listed)
            assert policy
            arrays = self._shards.read(slots, slice(seat, seat + 1))
            given = policy({name: array[:, 0] for name, array in arrays.items()})
            what = f"The actions of {self._setup.opponents.name_of(member)}"
            choices = read_choices(given, (len(slots), *self._setup.mask_shape[1:]), what)
            self._shards.choose(slots, slice(seat, seat + 1), choices[:, None], what)
        # A seat that is idle needs no view, unless it loses for making no move.
        all_count = self._setup.terms.settings.illegal_move_loses
        places = np.argwhere(is_asked & ~self._choosing).tolist()
        return [(n, seat) for n, seat in places if all_count or seat in self._episodes[n].players]

    def _start_bots_again(self) -> None:
        """A running bot cannot be copied, so a copy of the batch starts its own."""
        self.lacks_bots = False
        for slot, episode in self._episodes.items():
            if not (episode.report or episode.players):
                episode.start_bots()
                if episode.players:
                    catch_up(episode, self._shards.reports([slot])[0].steps())
