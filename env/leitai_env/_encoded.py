"""Plays matches in waves, and turns their JSON views into arrays with the encoding in Python."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

import msgspec
import numpy as np
from msgspec import Raw

from leitai_core.game.actions import MAX_ACTION_BYTES, BadActionError, read_strict
from leitai_core.game.boards import Board
from leitai_env._matches import ASKED, FIRST_EVENT, IS_OVER, SCORE, TICK, Place, Report, Steps
from leitai_env._options import MASK, bad_encoding
from leitai_env._setup import Decode, Setup
from leitai_env._waves import Match, WavePool


class EncodedMatches:
    """Implements `Matches` for any engine. Scores are kept up to date only if they are rewarded."""

    events: Sequence[str] = ()
    counts: Sequence[str] = ()

    def __init__(self, setup: Setup, board: Board, slots: int) -> None:
        self._setup, self._encoding = setup, setup.encoding_on(board)
        self._pool = WavePool(setup)
        self._matches = [Match(0, board, is_over=True) for _ in range(slots)]
        self._memories: dict[Place, dict[Any, Any]] = {}
        self._decoders: list[tuple[list[tuple[Place, Match]], Decode]] = []
        """For each lot of views that awaits its actions."""
        rows = slots, setup.seats
        self.arrays = {
            name: np.zeros((*rows, *(space.shape or ())), space.dtype)
            for name, space in setup.space_on(board).items()
        }
        self.status = np.zeros((*rows, FIRST_EVENT), np.int64)
        self.status[..., IS_OVER] = 1
        self.choices = np.zeros((*rows, *self.arrays[MASK].shape[3:]), np.int64)
        self.choosing, self.ending = np.zeros(rows, bool), np.zeros(slots, bool)

    def start(self, slots: list[int], seeds: list[int], board: Board) -> None:
        self.status[slots, :, IS_OVER] = 1
        self._abandon_ended()
        for slot, seed in zip(slots, seeds, strict=True):
            self._matches[slot] = Match(seed, board)
            self._memories |= {(slot, seat): {} for seat in range(self._setup.seats)}
        for array in self.arrays.values():
            array[slots] = 0
        self._pool.start([self._matches[slot] for slot in slots])
        self._show(slots)

    def take_unchecked(self) -> list[tuple[Place, str]]:
        self._abandon_ended()
        settings, choosing, unchecked = self._setup.terms.settings, self.choosing.tolist(), []
        needs_checks = settings.orders or settings.illegal_move_loses
        for seats, decode in self._decoders:
            actions = decode(self.choices[tuple(np.transpose([place for place, _ in seats]))])
            if len(actions) != len(seats):
                raise bad_encoding("it must give an action for each view")
            for ((slot, seat), match), action in zip(seats, _canonical(actions), strict=True):
                if match.is_over or not choosing[slot][seat]:
                    continue
                if needs_checks or len(action) > MAX_ACTION_BYTES:
                    unchecked.append(((slot, seat), str(action, "utf-8")))
                elif action:
                    match.actions[seat] = action
        return unchecked

    def step(self, actions: list[tuple[Place, Raw]]) -> None:
        self._abandon_ended()
        playing = [slot for slot, match in enumerate(self._matches) if not match.is_over]
        for (slot, seat), action in actions:
            self._matches[slot].actions[seat] = action
        for slot in np.flatnonzero(self.ending).tolist():
            self._matches[slot].is_ending = True
        self._decoders = []
        self._pool.step()
        self._show(playing)

    def views(self, places: list[Place]) -> list[Raw]:
        return [self._matches[slot].views[seat] for slot, seat in places]

    def reports(self, slots: list[int]) -> list[Report]:
        def report(match: Match) -> Report:
            return Report(match.standing, lambda: self._steps_of(match))

        # A copy keeps its tick, and the history up to a tick never changes.
        return [report(replace(self._matches[slot])) for slot in slots]

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """Play the matches again, since an encoding's memories and decoders may not be copied."""
        other = type(self)(self._setup, self._matches[0].board, len(self._matches))
        self._abandon_ended()
        pasts = {n: self._steps_of(it) for n, it in enumerate(self._matches) if not it.is_over}
        # Each starts as many steps before the end as it has had, so all arrive together.
        starts = defaultdict[int, dict[Board, list[int]]](dict)
        for slot, steps in pasts.items():
            starts[len(steps)].setdefault(self._matches[slot].board, []).append(slot)
        for left in range(max(starts, default=0), -1, -1):
            for board, slots in starts[left].items():
                other.start(slots, [self._matches[slot].seed for slot in slots], board)
            if left:
                due = {slot: steps[-left] for slot, steps in pasts.items() if len(steps) >= left}
                other.step([((n, seat), it) for n in due for seat, it in due[n].items()])
        other.arrays = {name: array.copy() for name, array in self.arrays.items()}
        other.status = self.status.copy()
        return other

    def _steps_of(self, match: Match) -> Steps:
        return list(match.past_actions())[:: self._setup.turns_per_step]

    def _abandon_ended(self) -> None:
        ended = [self._matches[slot] for slot in np.flatnonzero(self.status[:, 0, IS_OVER])]
        if abandoned := [match for match in ended if not match.is_over]:
            for match in abandoned:
                match.is_over = True
            self._pool.forget_ended()
            self._decoders = [it for it in self._decoders if any(not m.is_over for _, m in it[0])]

    def _show(self, slots: list[int]) -> None:
        """Write these matches' status, and the arrays of their new views."""
        matches = [self._matches[slot] for slot in slots]
        self.status[slots] = 0
        self.status[slots, :, IS_OVER] = np.reshape([it.is_over for it in matches], (-1, 1))
        self.status[slots, :, TICK] = np.reshape([it.tick for it in matches], (-1, 1))
        for slot, match in zip(slots, matches, strict=True):
            if match.standing:
                self.status[slot, :, SCORE] = match.standing.scores
        seats = [((n, seat), it) for n, it in zip(slots, matches, strict=True) for seat in it.views]
        if not seats:
            return
        views = [bytes(match.views[seat]) for (_, seat), match in seats]
        encoded, decode = self._encoding.encode(views, [self._memories[it] for it, _ in seats])
        rows = tuple(np.transpose([place for place, _ in seats]))
        self.status[(*rows, ASKED)] = 1
        for name, array in self.arrays.items():
            if name not in encoded or encoded[name].shape != (len(seats), *array.shape[2:]):
                raise bad_encoding(f"it must give `{name}`, of shape {array.shape[2:]} for a view")
            array[rows] = encoded[name]
        self._decoders.append((seats, decode))


def _canonical(actions: list[Any]) -> list[Raw]:
    """Canonicalise all at once, which costs a tenth as much as one by one. None becomes empty."""
    try:
        text = msgspec.json.encode(actions)
        texts = msgspec.json.decode(read_strict(text, 8 * len(text)), type=list[Raw])
    except (BadActionError, TypeError) as error:
        raise bad_encoding(f"the referee would not take its action: {error}") from None
    return [Raw() if action is None else it for action, it in zip(actions, texts, strict=True)]
