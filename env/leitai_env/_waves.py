"""Steps many matches in few engine calls, and splits a wave that outgrows the ceilings.

A wave's state is opaque, so no match can be taken out of it or put in. Each match keeps its
actions instead, and the smaller waves are played again from their seeds.
"""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field

import msgspec
from msgspec import Raw

from leitai.v1.cartridge_host_pb2 import InvokeRequest, InvokeResponse
from leitai_core.errors import LeitaiError
from leitai_core.game.release import Release
from leitai_core.local.engines import load_engine
from leitai_core.match.forfeits import too_few_remain
from leitai_core.match.terms import Terms
from leitai_core.match.wave import Standing, Wave, run_blocking
from leitai_core.wasm.engine import Engine

# A larger wave would save next to nothing, and make a split cost more.
_MAX_WAVE_SIZE = 128
_OVER_A_CEILING = ("REQUEST_TOO_LARGE", "RESPONSE_TOO_LARGE", "OUT_OF_MEMORY", "CALL_TIMED_OUT")
_read_actions = msgspec.json.Decoder(dict[int, Raw]).decode


@dataclass(slots=True, eq=False)
class Match:
    """One match's state. Its owner sets `actions` and `forfeits`; `WavePool` updates the rest."""

    seed: int
    actions: dict[int, Raw] = field(default_factory=dict)
    """By seat, for the next tick."""
    forfeits: dict[int, int] = field(default_factory=dict)
    """By seat, the tick on which it forfeited."""
    views: dict[int, Raw] = field(default_factory=dict)
    tick: int = 0
    is_over: bool = False
    standing: Standing | None = None
    """Up to date once the match is over, or on every tick if scores are watched."""
    history: dict[int, bytes] = field(default_factory=dict)
    """By tick, the actions that were played, as JSON, which takes less memory."""
    index: int = 0
    """Its position in its wave."""

    def past_actions(self) -> Iterator[dict[int, Raw]]:
        """Yield each tick's actions, by seat."""
        return (_read_actions(self.history.get(tick, b"{}")) for tick in range(self.tick))


class WavePool:
    """Plays any number of matches, in waves that are as large as the ceilings allow."""

    def __init__(self, release: Release, terms: Terms, *, watch_scores: bool) -> None:
        self._release = release
        self._terms = terms
        self._watch_scores = watch_scores
        self._engines: dict[int, Engine] = {}
        self._wave_size = _MAX_WAVE_SIZE
        self._playing: dict[Wave, list[Match]] = {}
        """Each wave, with those of its matches that are not over."""

    async def new_wave(self, seeds: list[int]) -> Wave:
        terms = self._terms
        wave = Wave(self._invoke, terms.engine_digest, len(terms.seats))
        await wave.start(terms.board, seeds, terms.max_turns, terms.seat_options)
        return wave

    def clear(self) -> None:
        self._playing = {}

    def close(self) -> None:
        self._playing, self._engines = {}, {}

    def start(self, matches: list[Match]) -> None:
        run_blocking(self._form_waves(matches, then_step=False))

    def step(self) -> None:
        """Play every match on to the next tick on which its seats are asked."""
        playing, self._playing = self._playing, {}
        for wave, matches in playing.items():
            try:
                run_blocking(self._advance(wave, matches))
            except LeitaiError as error:
                self._shrink_waves(error, len(wave.done))
                run_blocking(self._form_waves(matches, then_step=True))

    async def _invoke(self, request: InvokeRequest) -> InvokeResponse:
        # A forked child lacks the thread that enforces the time ceiling, so it loads its own.
        if (pid := os.getpid()) not in self._engines:
            release = self._release
            self._engines = {pid: load_engine(release.plugin, release.wasm, may_fork=True)}
        return await self._engines[pid].invoke(request)

    async def _form_waves(self, matches: list[Match], *, then_step: bool) -> None:
        """Put matches that are all at the same tick in new waves, replaying their past ticks."""
        while matches:
            some = matches[: self._wave_size]
            for index, match in enumerate(some):
                match.index = index
            try:
                wave = await self.new_wave([match.seed for match in some])
                for actions in zip(*(match.past_actions() for match in some), strict=True):
                    await wave.step(*actions, observe=False)
                await (self._advance(wave, some) if then_step else self._update(wave, some, 0))
            except LeitaiError as error:
                self._shrink_waves(error, len(some))
            else:
                matches = matches[len(some) :]

    def _shrink_waves(self, error: LeitaiError, size: int) -> None:
        if size == 1 or error.code not in _OVER_A_CEILING:
            raise error
        self._wave_size = min(self._wave_size, (size + 1) // 2)

    async def _advance(self, wave: Wave, matches: list[Match]) -> None:
        actions: list[dict[int, Raw]] = [{}] * len(wave.done)
        for match in matches:
            actions[match.index] = match.actions
        for tick in range(matches[0].tick + 1, self._terms.max_turns + 1):
            is_asked = self._terms.settings.asks_on(tick)
            await wave.step(*actions, observe=is_asked)
            if is_asked or wave.is_over:
                break
            actions = []
        await self._update(wave, matches, tick)

    def _is_forfeited(self, match: Match) -> bool:
        seats = range(len(self._terms.seats))
        return bool(match.forfeits) and too_few_remain([*map(match.forfeits.get, seats)])

    async def _update(self, wave: Wave, matches: list[Match], tick: int) -> None:
        """Change no match until every call has succeeded, so that a failed wave can be split."""
        at_limit = tick == self._terms.max_turns
        ended = {it for it in matches if at_limit or wave.done[it.index] or self._is_forfeited(it)}
        standings = await wave.standings() if ended or self._watch_scores else []
        for match in matches:
            if match.actions:
                match.history[match.tick] = msgspec.json.encode(match.actions)
            match.actions, match.views, match.tick = {}, wave.views[match.index], tick
            for seat in match.forfeits:
                match.views.pop(seat, None)
            if self._watch_scores or match in ended:
                match.standing = standing = standings[match.index]
                if match in ended:
                    match.is_over, match.views, match.tick = True, {}, standing.turns
        if playing := [match for match in matches if not match.is_over]:
            self._playing[wave] = playing
