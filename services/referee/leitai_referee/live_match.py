"""Runs a match as a background task, and reports its status until it ends or is void."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator

from leitai.v1 import referee_pb2 as pb
from leitai.v1.seat_pb2 import End
from leitai_core.errors import Blame, LeitaiError
from leitai_core.match.replay import Replay
from leitai_referee import metrics
from leitai_referee.clocks import FairClock
from leitai_referee.match import Match

_STATUS_SECONDS = 0.1
_log = logging.getLogger(__name__)


class LiveMatch:
    def __init__(self, match: Match, clock: FairClock) -> None:
        self.match = match
        self._clock = clock
        self._opened_at = time.time()
        self.outcome: Replay | LeitaiError | None = None
        self._playing = asyncio.create_task(self._play())
        self._playing.add_done_callback(self.void_if_failed)

    def void(self, code: str, message: str) -> None:
        """Stop the match without a result, unless it already has one."""
        if self.outcome is None:
            self._conclude(LeitaiError(code, message, Blame.PLATFORM))
            self._playing.cancel()

    def void_if_failed(self, task: asyncio.Task[None]) -> None:
        """Void the match if one of its tasks has raised, since it might then wait for ever."""
        if not task.cancelled() and (error := task.exception()) and self.outcome is None:
            _log.error("match %s met a bug", self.match.terms.match_id, exc_info=error)
            self.void("REFEREE_FAILED", "The referee met a bug. Please report it, with its log.")

    async def statuses(self) -> AsyncIterator[pb.MatchStatus]:
        """Yield the status whenever it changes, ending with the final one."""
        sent = None
        while self.outcome is None:
            if (status := self._status()) != sent:
                yield status
                sent = status
            await asyncio.wait([self._playing], timeout=_STATUS_SECONDS)
        yield self._status()

    async def _play(self) -> None:
        try:
            self._conclude(await self.match.play())
        except LeitaiError as error:
            self._conclude(error)

    def _conclude(self, outcome: Replay | LeitaiError) -> None:
        self.outcome = outcome
        if isinstance(outcome, Replay):
            end = End(ranks=outcome.ranks, scores=outcome.scores, reason=outcome.reason)
            metrics.MATCHES.labels("ended").inc()
            _log.info("match %s ended: %s", outcome.match_id, outcome.reason)
        else:
            end = End(reason="void")
            metrics.MATCHES.labels("void").inc()
            _log.info("match %s is void: %s", self.match.terms.match_id, outcome)
        for seat in self.match.seats:
            seat.end(end)

    def _status(self) -> pb.MatchStatus:
        match, outcome = self.match, self.outcome
        playing = all(seat.started_up.done() for seat in match.seats)
        status = pb.MatchStatus(
            match_id=match.terms.match_id,
            state=pb.MATCH_STATE_PLAYING if playing else pb.MATCH_STATE_STARTING,
            ticks=len(match.ticks),
            max_turns=match.terms.max_turns,
            seats=[
                pb.SeatStatus(
                    name=spec.name,
                    connected=seat.connected,
                    strikes=seat.strikes,
                    last_strike=seat.last_strike,
                    forfeit=seat.forfeit or "",
                    refused=seat.refused_counts,
                    starved=seat.starved,
                    turns=seat.turns,
                    dropped_notes=seat.usage.dropped_notes,
                )
                for spec, seat in zip(match.terms.seats, match.seats, strict=True)
            ],
        )
        if isinstance(outcome, LeitaiError):
            status.state = pb.MATCH_STATE_VOID
            status.reason, status.message = outcome.code, outcome.message
        elif outcome is not None:
            status.state = pb.MATCH_STATE_ENDED
            status.reason, status.seed = outcome.reason, outcome.seed
            status.play_seconds = match.play_seconds
            status.stalls.extend(self._clock.stalls_since(self._opened_at))
            for seat, rank, score in zip(status.seats, outcome.ranks, outcome.scores, strict=True):
                seat.rank, seat.score = rank, score
        return status
