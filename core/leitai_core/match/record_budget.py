"""Limits on what each seat may add to a match's record, so that no bot can make it too large.

With `MAX_SEASON_TURNS` turns, every budget spent, and a game whose deltas repeat the actions, a
replay and its logs still fit in a runner's report without being compressed.
"""

from dataclasses import dataclass
from typing import Self

from leitai_core.game.actions import MAX_ACTION_BYTES

MAX_REPORT_BYTES = 512 << 20
MAX_SEASON_TURNS = 1 << 17
"""In one match of a season: its ticks times its seats."""
BY_TICK = ("deltas", "slips", "ticks")
GROWING = (*BY_TICK, "private")
"""The keys of a replay that grow with its match."""

_ACTIONS_A_TICK_BYTES = 512 << 10
"""Half of what a call to the game may hold. The rest is for the state."""
_ACTIONS_BYTES = 128 << 20
_LEAST_BYTES_A_TURN = _ACTIONS_BYTES // MAX_SEASON_TURNS
_NOTES_BYTES = 64 << 20
_REFUSALS_BYTES = 8 << 20


@dataclass(frozen=True, kw_only=True)
class RecordBudget:
    """One seat's, in bytes."""

    one_action: int
    actions: int
    notes: int
    refusals: int

    @classmethod
    def of(cls, seats: int, max_turns: int) -> Self:
        return cls(
            one_action=min(MAX_ACTION_BYTES, _ACTIONS_A_TICK_BYTES // seats),
            actions=max(_ACTIONS_BYTES // max(4, seats), _LEAST_BYTES_A_TURN * max_turns),
            notes=_NOTES_BYTES // max(2, seats),
            refusals=_REFUSALS_BYTES // max(4, seats),
        )
