"""Opens matches, and keeps track of the open ones and of the tickets to their seats."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator, Callable
from dataclasses import replace

from leitai.v1.referee_pb2 import MatchSpec
from leitai.v1.registry_pb2 import GetReleaseRequest
from leitai_common.rpc.logs import about_match
from leitai_common.rpc.tickets import new_ticket
from leitai_core.errors import Blame, LeitaiError
from leitai_core.game.release_source import ReleaseSource
from leitai_core.match.replay import ReplayFile
from leitai_core.match.terms import Terms, resolve_fork, resolve_terms
from leitai_core.match.wave import Invoke, Wave
from leitai_referee import metrics
from leitai_referee.capacity import Capacity
from leitai_referee.clocks import FairClock, WallClock
from leitai_referee.live_match import LiveMatch
from leitai_referee.match import Match
from leitai_referee.wall_clock_seat import WallClockSeat

ConnectToHost = Callable[[], contextlib.AbstractContextManager[Invoke]]

_log = logging.getLogger(__name__)


class Referee:
    def __init__(
        self,
        registry: ReleaseSource,
        connect: ConnectToHost,
        clock: FairClock,
        capacity: Capacity | None = None,
    ) -> None:
        self._capacity = capacity
        self._registry = registry
        self._connect = connect
        self._clock = clock
        self._matches: dict[str, LiveMatch] = {}
        self._tickets: dict[str, tuple[LiveMatch, WallClockSeat]] = {}

    @contextlib.asynccontextmanager
    async def open(
        self, spec: MatchSpec, remote_ticket: Callable[[], str], source: ReplayFile | None = None
    ) -> AsyncIterator[tuple[LiveMatch, list[str]]]:
        """Yield a running match and its tickets. Leaving the block early voids the match.

        `source` is the replay that the match forks, if it does.
        """
        with contextlib.ExitStack() as stack:
            if self._capacity:
                stack.enter_context(self._capacity.reserve(realtime=spec.realtime))
            terms = await self._terms(spec, source)
            stack.enter_context(about_match(terms.match_id))
            stack.enter_context(metrics.RUNNING.track_inprogress())
            wave = Wave(stack.enter_context(self._connect()), terms.engine_digest, len(terms.seats))
            await wave.admit(terms.release_digest)
            await wave.start(terms.board, [terms.seeds.match], terms.max_turns, terms.seat_options)
            match = Match(replace(terms, outside=wave.outside), wave, self._clock, WallClock())
            live = self._matches[terms.match_id] = LiveMatch(match, self._clock)
            tickets = [""] * len(terms.seats)
            for number, seat in enumerate(match.seats):
                if isinstance(seat, WallClockSeat):
                    ticket = remote_ticket() if terms.seats[number].remote else new_ticket()
                    tickets[number], self._tickets[ticket] = ticket, (live, seat)
            _log.info("match %s opened: %s", terms.match_id, terms.game)
            try:
                yield live, tickets if any(tickets) else []
            finally:
                live.void("CONTROL_LOST", "Whoever opened the match has gone. Play it again.")
                del self._matches[terms.match_id]
                for ticket in filter(None, tickets):
                    del self._tickets[ticket]

    async def _terms(self, spec: MatchSpec, source: ReplayFile | None) -> Terms:
        if spec.release_digest:
            which = GetReleaseRequest(release_digest=spec.release_digest)
        elif source:
            which = GetReleaseRequest(engine_digest=source.replay.engine_digest)
        else:
            which = GetReleaseRequest(game=spec.game)
        release = await self._registry.release(which)
        if source is None:
            return resolve_terms(spec, release)
        # Checking a long replay's signature would hold up the other matches.
        return await asyncio.to_thread(resolve_fork, spec, release, source)

    def match(self, match_id: str) -> LiveMatch:
        live = self._matches.get(match_id)
        if live is None or live.outcome is not None:
            raise LeitaiError(
                "MATCH_UNKNOWN",
                f"No match {match_id} is being played here. Check the id; it may be over.",
                Blame.MISSING,
            )
        return live

    def seat(self, ticket: str) -> WallClockSeat | None:
        live, seat = self._tickets.get(ticket, (None, None))
        return seat if live and live.outcome is None else None

    def stop(self) -> None:
        for live in self._matches.values():
            live.void("REFEREE_STOPPED", "The referee was stopped. Play the match again.")
