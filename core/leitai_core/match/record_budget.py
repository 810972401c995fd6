"""Limits on what each seat may add to a match's record, so that no bot can make it too large.

With `MAX_SEASON_TURNS` turns, every budget spent, and a game whose deltas repeat the actions, a
replay and its logs still fit in a runner's report without being compressed.
"""

import contextlib
from dataclasses import dataclass
from typing import Self

import msgspec
from msgspec import Raw

from leitai_core.game.actions import MAX_ACTION_BYTES, MAX_NOTES_BYTES, BadActionError, read_strict
from leitai_core.match.order_limits import Refused

MAX_REPORT_BYTES = 512 << 20
MAX_SEASON_TURNS = 1 << 17
"""The most turns (ticks times seats) that one match of a season may have."""
BY_TICK = ("deltas", "slips", "ticks")
GROWING = (*BY_TICK, "private")
"""The keys of a replay that grow with its match."""

_ACTIONS_A_TICK_BYTES = 512 << 10
"""Half of an engine request's size limit. The other half is for the state."""
_ACTIONS_BYTES = 128 << 20
_MIN_BYTES_A_TURN = _ACTIONS_BYTES // MAX_SEASON_TURNS
_NOTES_BYTES = 64 << 20
_REFUSALS_BYTES = 8 << 20


@dataclass(frozen=True, kw_only=True)
class RecordBudget:
    """How many bytes one seat may add to the record."""

    one_action: int
    actions: int
    notes: int
    refusals: int

    @classmethod
    def of(cls, seats: int, max_turns: int) -> Self:
        return cls(
            one_action=min(MAX_ACTION_BYTES, _ACTIONS_A_TICK_BYTES // seats),
            actions=max(_ACTIONS_BYTES // max(4, seats), _MIN_BYTES_A_TURN * max_turns),
            notes=_NOTES_BYTES // max(2, seats),
            refusals=_REFUSALS_BYTES // max(4, seats),
        )


class RecordUsage:
    """Counts the bytes that one seat adds to the record, and enforces its budget."""

    def __init__(self, budget: RecordBudget) -> None:
        self.budget = budget
        self.notes: dict[int, Raw] = {}
        self.dropped_notes = 0
        self._action_bytes = self._note_bytes = self._refusal_bytes = 0

    def add_action(self, action: bytes) -> bool:
        """Say whether the seat's actions are still within their budget."""
        self._action_bytes += len(action)
        return self._action_bytes <= self.budget.actions

    def add_notes(self, tick: int, text: str) -> None:
        """Store a tick's notes, unless they are malformed or over the budget."""
        if self._note_bytes + MAX_NOTES_BYTES > self.budget.notes:
            self.dropped_notes += 1
            return
        with contextlib.suppress(BadActionError):
            self.notes[tick] = Raw(read_strict(text, MAX_NOTES_BYTES))
            self._note_bytes += len(self.notes[tick])

    def add_refused(self, refused: Refused) -> Refused:
        """Return what the record keeps of dropped orders: past the budget, only their counts."""
        self._refusal_bytes += len(msgspec.json.encode(refused.first))
        fits = self._refusal_bytes <= self.budget.refusals
        return refused if fits else Refused(refused.counts, [])
