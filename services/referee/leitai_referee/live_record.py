"""Streams a running match's record as JSON lines. `OpenMatchResponse` documents the format."""

from collections.abc import Iterator

import msgspec

from leitai_core.match.replay import FORMAT, Replay
from leitai_referee.match import Match

_RESULT = ("ranks", "scores", "reason", "turns", "seats")


class LiveRecord:
    def __init__(self, match: Match) -> None:
        self._match = match
        self._has_begun = False
        self._ticks = 0
        self._deltas = 0

    def lines(self, outcome: object) -> bytes:
        """Return the lines that are new since the last call."""
        return b"".join(msgspec.json.encode(each) + b"\n" for each in self._news(outcome))

    def _news(self, outcome: object) -> Iterator[dict[str, object]]:
        match = self._match
        seats = match.seat_records()
        if not self._has_begun:
            self._has_begun = True
            header = {"format": FORMAT, **match.terms.header_fields(), "seats": seats}
            yield {**header, "deltas": [], "ticks": [], "private": [{"notes": {}}] * len(seats)}
        if ticks := range(self._ticks, len(match.ticks)):
            every = [seat.usage.notes for seat in match.seats]
            notes = [{t: kept[t] for t in ticks if t in kept} for kept in every]
            yield {
                "seats": seats,
                "deltas": match.deltas[self._deltas :],
                "ticks": match.ticks[self._ticks :],
                "private": [{"notes": each} for each in notes],
            }
            self._ticks, self._deltas = len(match.ticks), len(match.deltas)
        if isinstance(outcome, Replay):
            yield {name: getattr(outcome, name) for name in _RESULT}
