"""Calls a Python bot's methods from the referee's messages, however those messages arrive."""

import functools
import json
import sys
from collections.abc import Callable, Coroutine, Generator
from typing import TYPE_CHECKING, Any

from leitai._bot import RETURN_IGNORED, Bot, Game
from leitai._encoding import encode
from leitai._notes import Notes
from leitai._simulation import Simulator
from leitai._values import Match, Refusal, Result

# A metered bot has no protobuf.
if TYPE_CHECKING:
    from leitai.v1 import seat_pb2 as pb


class SeatError(Exception):
    """The bot cannot go on playing. The message tells its author why."""


class Driver:
    """Drives one bot through one match: `start`, then `observe` and `act` each tick, then `end`."""

    def __init__(
        self, bot: Bot, helper: type[Game], match: Match, simulator: Simulator | None = None
    ) -> None:
        self._bot = bot
        self._g = helper(match)
        self._g._simulator = self._simulator = simulator

    def start(self) -> None:
        self._bot.on_start(self._g)

    def observe(self, seen: "pb.Observation") -> None:
        refused = _refusals(seen.refused), dict(seen.refused.counts)
        view = json.loads(view_json := seen.view_json)
        if self._simulator:
            self._simulator.see(seen.tick, view_json)
        times = seen.deadline_ms, seen.bank_ms, list(seen.banks_ms)
        self.observe_parsed(seen.tick, view, *times, *refused)

    def observe_parsed(
        self,
        tick: int,
        view: Any,
        deadline_ms: int,
        bank_ms: int,
        banks_ms: list[int],
        refused: list[Refusal],
        refused_counts: dict[str, int],
    ) -> None:
        g = self._g
        g.deadline_ms, g.bank_ms, g.banks_ms = deadline_ms, bank_ms, banks_ms
        g.budget_ms = deadline_ms if g.match.turn_ms else share_of_bank(bank_ms, g.match)
        g.refused, g.refused_counts = refused, refused_counts
        g.observe(tick, view)

    def act(self) -> str:
        """Return the bot's action for the last observation as JSON, or "" if it gives none."""
        g = self._g
        on_tick: Callable[[Game], object] = self._bot.on_tick
        returned = on_tick(g)
        if returned is not None:
            _check_returned(returned, has_acted=g.action is not None)
        if g.action is None:
            return ""
        try:
            return encode(g.action)
        except (TypeError, ValueError, RecursionError) as error:
            raise SeatError(f"The action of tick {g.tick} is not JSON: {error}.") from None

    def take_notes(self) -> str:
        """Return, as JSON, the notes and marks that the bot has made since the last call."""
        notes, self._g._notes = self._g._notes, Notes()
        return notes.as_json()

    def end(self, result: Result) -> None:
        self._bot.on_end(self._g, result)


def share_of_bank(bank_ms: int, match: Match) -> int:
    """Return the time for one turn under a time control, such that the bank never runs out.

    A fifth of the starting time is kept back, for what a turn costs besides thinking.
    """
    spare_ms = max(0, bank_ms - match.time_bank_ms // 5)
    return min(bank_ms // 2, spare_ms // 20 + match.increment_ms * 3 // 4)


def match_of(start: "pb.Start") -> Match:
    return Match(
        game=start.game,
        me=start.seat,
        players=start.players,
        max_turns=start.max_turns,
        turn_ms=start.turn_ms,
        time_bank_ms=start.time_bank_ms,
        increment_ms=start.increment_ms,
        bot_seed=start.bot_seed,
        realtime=start.realtime,
        tick_ms=start.tick_ms,
        orders_per_tick=start.orders_per_tick or None,
        apm=start.apm or None,
        startup_ms=start.startup_ms,
        rows=start.rows or None,
        cols=start.cols or None,
    )


def _refusals(refused: "pb.Refused") -> list[Refusal]:
    return [
        Refusal(index=each.index, reason=each.reason, order=json.loads(each.order_json))
        for each in refused.first
    ]


def _check_returned(returned: object, *, has_acted: bool) -> None:
    """Fail or warn if `on_tick` returned its action, as it would in the other SDKs."""
    is_action = isinstance(returned, list | dict) and bool(returned)
    if has_acted:
        if is_action:
            _warn_of_return()
    elif isinstance(returned, Coroutine):
        raise SeatError("on_tick is `async`. Make it a plain def, and use asyncio.run in it.")
    elif is_action or isinstance(returned, Generator):
        raise SeatError(
            "on_tick never acts: the value that it returns or yields is ignored. "
            "Give it to g.act()."
        )
    elif not isinstance(returned, bool):
        _warn_of_return()


@functools.cache
def _warn_of_return() -> None:
    """Print the warning. The cache makes that happen only once."""
    print(f"warning: {RETURN_IGNORED}", file=sys.stderr)
