"""Counts what one seat adds to the record, and holds it to its budget."""

import contextlib

import msgspec
from msgspec import Raw

from leitai_core.game.actions import MAX_NOTES_BYTES, BreachError, read_strict
from leitai_core.match.orders import Refused
from leitai_core.match.record_budget import RecordBudget


class Ledger:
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
        """Notes that are malformed or past the budget are dropped."""
        if self._note_bytes + MAX_NOTES_BYTES > self.budget.notes:
            self.dropped_notes += 1
            return
        with contextlib.suppress(BreachError):
            self.notes[tick] = Raw(read_strict(text, MAX_NOTES_BYTES))
            self._note_bytes += len(self.notes[tick])

    def add_refused(self, refused: Refused) -> Refused:
        """Return what the record keeps of them: past the budget, only the counts."""
        self._refusal_bytes += len(msgspec.json.encode(refused.first))
        fits = self._refusal_bytes <= self.budget.refusals
        return refused if fits else Refused(refused.counts, [])
