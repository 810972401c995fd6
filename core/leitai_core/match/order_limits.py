"""Filters a bot's list of unit orders by ownership, orders per tick and actions per minute."""

import heapq
from collections import deque
from collections.abc import Container, Iterable
from itertools import islice
from typing import Any

import msgspec
from msgspec import Raw, Struct

from leitai.v1 import seat_pb2 as pb
from leitai_core.game.actions import MAX_ACTION_BYTES, parse_strict, read_strict
from leitai_core.game.manifests import Orders

MINUTE_MS = 60_000
REPORTED_IN_FULL = 32
MAX_REPORTED_BYTES = 1 << 10

# Not bool, though Python holds that True == 1.
_ID_TYPES = (int, float, str)


class Refusal(Struct, frozen=True):
    """One order that was dropped."""

    index: int
    """The order's place in the action."""
    reason: str
    order: Raw
    """As JSON, since parsed it could be 25 times larger. Null if over `MAX_REPORTED_BYTES`."""


class Refused(Struct, frozen=True):
    """The orders that were dropped from one action: all counted, and the first few in full."""

    counts: dict[str, int]
    """By reason."""
    first: list[Refusal]

    def message(self) -> pb.Refused:
        """Return the form in which the bot is told, with its next observation."""
        message = pb.Refused(counts=self.counts)
        for each in self.first:
            order = msgspec.json.format(each.order, indent=-1).decode()
            message.first.add(index=each.index, reason=each.reason, order_json=order)
        return message


class OrderCheck:
    """Checks the orders of one seat in one match, and counts those of the last minute."""

    def __init__(self, rules: Orders) -> None:
        self._rules = rules
        self._passed: deque[tuple[int, int]] = deque()
        self._in_last_minute = 0
        thing = msgspec.defstruct("Thing", [("id", Any, None)], rename={"id": rules.id})
        owned: Any = [("owned", list[thing], [])]  # type: ignore[valid-type]
        view = msgspec.defstruct("View", owned, rename={"owned": rules.owned})
        self._read_view: Any = msgspec.json.Decoder(view).decode

    def check(
        self, action: Any, view: str | bytes | Raw, game_ms: int
    ) -> tuple[list[Any], Refused | None]:
        """Return the allowed orders, and a report of the rest. `view` is what the bot was sent."""
        if not action and (action is None or isinstance(action, list)):
            return [], None
        if not isinstance(action, list):
            return [], _report([action], {"NOT_A_LIST": [0]})

        actors = _actors(action, self._rules.actor, self._owned(view))
        last = sorted({actor: index for index, actor in actors.items()}.values())
        in_tick = last[: self._rules.per_tick]
        kept = in_tick[: self._spend(len(in_tick), game_ms)]
        if len(kept) == len(action):
            return action, None
        refused = {
            "NOT_YOURS": [index for index in range(len(action)) if index not in actors],
            "SUPERSEDED": sorted(actors.keys() - last),
            "OVER_TICK_BUDGET": last[len(in_tick) :],
            "OVER_APM": in_tick[len(kept) :],
        }
        return [action[index] for index in kept], _report(action, refused)

    def _owned(self, view: str | bytes | Raw) -> set[object]:
        try:
            return {each.id for each in self._read_view(view).owned if type(each.id) in _ID_TYPES}
        except msgspec.ValidationError:
            return set()

    def _spend(self, wanted: int, game_ms: int) -> int:
        """Return how many of the orders the per-minute limit allows, and count them against it."""
        if self._rules.apm is None:
            return wanted
        while self._passed and self._passed[0][0] <= game_ms - MINUTE_MS:
            self._in_last_minute -= self._passed.popleft()[1]
        allowed = min(wanted, self._rules.apm - self._in_last_minute)
        self._passed.append((game_ms, allowed))
        self._in_last_minute += allowed
        return allowed


def admit(
    text: str, orders: OrderCheck | None, view: str, game_ms: int, max_bytes: int = MAX_ACTION_BYTES
) -> tuple[bytes, Refused | None]:
    """Return the canonical action that the game gets. Its size is checked after filtering."""
    if orders is None:
        return read_strict(text, max_bytes), None
    kept, refused = orders.check(parse_strict(text), view, game_ms)
    return read_strict(msgspec.json.encode(kept), max_bytes), refused


def _actors(orders: list[Any], key: str, owned: Container[object]) -> dict[int, object]:
    """Map the index of each order for an owned unit to that unit's id."""
    return {
        index: actor
        for index, order in enumerate(orders)
        if type(order) is dict and type(actor := order.get(key)) in _ID_TYPES and actor in owned
    }


def _report(orders: list[Any], refused: dict[str, list[int]]) -> Refused:
    def first(reason: str) -> Iterable[tuple[int, str]]:
        return ((index, reason) for index in refused[reason])

    def shown(order: Any) -> Raw:
        encoded = msgspec.json.encode(order)
        return Raw(encoded if len(encoded) <= MAX_REPORTED_BYTES else b"null")

    earliest = islice(heapq.merge(*map(first, refused)), REPORTED_IN_FULL)
    return Refused(
        counts={reason: len(places) for reason, places in refused.items() if places},
        first=[Refusal(index, reason, shown(orders[index])) for index, reason in earliest],
    )
