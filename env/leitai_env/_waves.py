"""Steps many matches in few engine calls, and splits a wave that outgrows the ceilings.

A wave's state is opaque, so no match can be taken out of it or put in. Each match keeps its
actions instead, and the smaller waves are played again from their seeds.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

import msgspec
from msgspec import Raw

from leitai_core.errors import LeitaiError
from leitai_core.game.boards import Board
from leitai_core.match.wave import Standing, Wave, run_blocking
from leitai_env._setup import Setup

# A larger wave would save next to nothing, and make a split cost more.
_MAX_WAVE_SIZE = 128
_OVER_A_CEILING = ("REQUEST_TOO_LARGE", "RESPONSE_TOO_LARGE", "OUT_OF_MEMORY", "CALL_TIMED_OUT")
_read_actions = msgspec.json.Decoder(dict[int, Raw]).decode


@dataclass(slots=True, eq=False)
class Match:
    """One match's state. Its owner sets `actions` and `is_ending`; `WavePool` updates the rest."""

    seed: int
    board: Board
    actions: dict[int, Raw] = field(default_factory=dict)
    """By seat, for the next tick."""
    is_ending: bool = False
    """Whether a forfeit ends it after the next tick."""
    views: dict[int, Raw] = field(default_factory=dict)
    tick: int = 0
    is_over: bool = False
    standing: Standing | None = None
    """Up to date once the match is over, or on every tick if scores are rewarded."""
    history: dict[int, bytes] = field(default_factory=dict)
    """By tick, the actions that were played, as JSON, which takes less memory."""
    index: int = 0
    """Its position in its wave."""

    def past_actions(self) -> Iterator[dict[int, Raw]]:
        """Yield each tick's actions, by seat."""
        return (_read_actions(self.history.get(tick, b"{}")) for tick in range(self.tick))


class WavePool:
    """Plays any number of matches, in waves that are as large as the ceilings allow."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._wave_size = _MAX_WAVE_SIZE
        self._playing: dict[Wave, list[Match]] = {}
        """Each wave, with those of its matches that are not over."""

    def start(self, matches: list[Match]) -> None:
        """Start matches that are all on one board."""
        run_blocking(self._form_waves(matches, then_step=False))

    def forget_ended(self) -> None:
        """Stop playing the matches whose owner has set `is_over`."""
        left = {wave: [it for it in all_ if not it.is_over] for wave, all_ in self._playing.items()}
        self._playing = {wave: matches for wave, matches in left.items() if matches}

    def step(self) -> None:
        """Play every match on to the next tick on which its seats are asked."""
        playing, self._playing = self._playing, {}
        for wave, matches in playing.items():
            try:
                run_blocking(self._advance(wave, matches))
            except LeitaiError as error:
                self._shrink_waves(error, len(wave.done))
                run_blocking(self._form_waves(matches, then_step=True))

    async def _form_waves(self, matches: list[Match], *, then_step: bool) -> None:
        """Put matches that are all at the same tick in new waves, replaying their past ticks."""
        while matches:
            some = matches[: self._wave_size]
            for index, match in enumerate(some):
                match.index = index
            try:
                wave = await self._setup.new_wave(some[0].board, [match.seed for match in some])
                for actions in zip(*(match.past_actions() for match in some), strict=True):
                    await wave.step(*actions, observe=False)
                await (self._advance(wave, some) if then_step else self._update(wave, some, 0, []))
            except LeitaiError as error:
                self._shrink_waves(error, len(some))
            else:
                matches = matches[len(some) :]

    def _shrink_waves(self, error: LeitaiError, size: int) -> None:
        if size == 1 or error.code not in _OVER_A_CEILING:
            raise error
        self._wave_size = min(self._wave_size, (size + 1) // 2)

    async def _advance(self, wave: Wave, matches: list[Match]) -> None:
        terms = self._setup.terms
        actions: list[dict[int, Raw]] = [{}] * len(wave.done)
        for match in matches:
            actions[match.index] = match.actions
        at_forfeit: list[Standing] = []
        for tick in range(matches[0].tick + 1, terms.max_turns + 1):
            is_asked = terms.settings.asks_on(tick)
            await wave.step(*actions, observe=is_asked)
            if actions and any(match.is_ending for match in matches):
                at_forfeit = await wave.standings()
            if is_asked or wave.is_over:
                break
            actions = []
        await self._update(wave, matches, tick, at_forfeit)

    async def _update(
        self, wave: Wave, matches: list[Match], tick: int, at_forfeit: list[Standing]
    ) -> None:
        """Change no match until every call has succeeded, so that a failed wave can be split."""
        at_limit, watch_scores = tick == self._setup.terms.max_turns, self._setup.rewards_score
        ended = {it for it in matches if at_limit or wave.done[it.index] or it.is_ending}
        standings = await wave.standings() if ended or watch_scores else []
        for match in matches:
            if match.actions:
                match.history[match.tick] = msgspec.json.encode(match.actions)
            match.actions, match.views, match.tick = {}, wave.views[match.index], tick
            if watch_scores or match in ended:
                standing = (at_forfeit if match.is_ending else standings)[match.index]
                match.standing = standing
                if match in ended:
                    match.is_over, match.views, match.tick = True, {}, standing.turns
        if playing := [match for match in matches if not match.is_over]:
            self._playing[wave] = playing
