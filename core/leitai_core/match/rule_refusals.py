"""Reads the orders that a game's own rules refused, from the views that follow a step."""

from collections.abc import Collection
from typing import Any

import msgspec
from msgspec import Raw, Struct

from leitai_core.match.wave import Wave

_MAX_REASON_LENGTH = 40


class _Refusal(Struct, gc=False):
    reason: str


class RuleRefusals:
    def __init__(self, key: str) -> None:
        """`key` is the game's `orders.refusals`."""
        listed: Any = [("listed", list[_Refusal], [])]
        view = msgspec.defstruct("View", listed, rename={"listed": key})
        self._read_view: Any = msgspec.json.Decoder(view).decode

    async def after_step(self, wave: Wave, acted: Collection[int]) -> dict[int, list[str]]:
        """Return the reasons by seat, given the seats that had an action on that step."""
        views = wave.views[0]
        # The game gives no view unasked at its end, nor to a seat that is out or is not to move.
        if wave.is_over or not views.keys() >= set(acted):
            views = await wave.every_view() or views
        return {seat: self.reasons(view) for seat, view in views.items()}

    def reasons(self, view: Raw) -> list[str]:
        try:
            return [each.reason[:_MAX_REASON_LENGTH] for each in self._read_view(view).listed]
        except msgspec.ValidationError:
            return []
