"""Steps many matches in few calls, and splits a wave that outgrows the ceilings.

A wave's state is opaque, so no match can be taken out of it or put in. A wave keeps its actions
instead, and its parts are played again from their seeds.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Self

import msgspec
from msgspec import Raw, Struct

from leitai_common.errors import LeitaiError
from leitai_env._engine import Engine
from leitai_referee.terms import Terms
from leitai_referee.wave import Standing, bad_answer, worldgen_request

# More would save next to nothing, and make a split cost more.
_MOST_MATCHES = 128
_OVER_A_CEILING = ("REQUEST_TOO_LARGE", "RESPONSE_TOO_LARGE", "OUT_OF_MEMORY", "CALL_TIMED_OUT")


class _Action(Struct, gc=False):
    m: int
    seat: int
    action: Raw


class _Generated(Struct, gc=False):
    wave_state: Raw


class _Stepped(Struct, gc=False):
    wave_state: Raw
    done: list[bool]
    replay_delta: Raw = Raw(b"[]")


class _View(Struct, gc=False):
    m: int
    seat: int
    view: Raw


class _Observed(Struct, gc=False):
    views: list[_View]


class _Finished(Struct, gc=False):
    results: list[Standing]


_read_actions = msgspec.json.Decoder(list[_Action]).decode


@dataclass(slots=True, eq=False)
class Match:
    """The waves read its `actions`, and write the rest."""

    seed: int
    actions: dict[int, Raw] = field(default_factory=dict)
    """By seat, for the next tick."""
    views: dict[int, Raw] = field(default_factory=dict)
    tick: int = 0
    is_over: bool = False
    standing: Standing | None = None
    """Up to date once it is over, or on every tick if scores are watched."""
    _history: Sequence[bytes] = ()
    _m: int = 0

    def past_actions(self) -> Iterator[dict[int, Raw]]:
        """For each tick, by seat."""
        for text in self._history[: self.tick]:
            yield {each.seat: each.action for each in _read_actions(text) if each.m == self._m}


class Wave:
    """Matches that began together. Its calls are pure, so one that fails changes nothing."""

    def __init__(self, engine: Engine, terms: Terms, seeds: list[int]) -> None:
        self._engine = engine
        self._terms = terms
        request = worldgen_request(terms.board, seeds, terms.max_turns, terms.seat_options)
        self._state = engine.call("worldgen", request, _Generated).wave_state
        self.done = [False] * len(seeds)
        self.history: list[bytes] = []
        """The `actions` of each tick."""

    def step(self, actions: list[_Action]) -> Raw:
        """Gives the list of deltas."""
        text = msgspec.json.encode(actions)
        request = {"wave_state": self._state, "actions": Raw(text)}
        stepped = self._engine.call("step", request, _Stepped)
        if len(stepped.done) != len(self.done):
            raise bad_answer("step", "`done` must have a flag for each match")
        self._state, self.done = stepped.wave_state, stepped.done
        self.history.append(text)
        if len(self.history) == self._terms.max_turns:
            self.done = [True] * len(self.done)
        return stepped.replay_delta

    def step_alone(self, actions: dict[int, Raw]) -> Raw:
        return self.step([_Action(0, seat, action) for seat, action in actions.items()])

    def views(self) -> list[dict[int, Raw]]:
        """By match, then by seat."""
        views: list[dict[int, Raw]] = [{} for _ in self.done]
        if not all(self.done):
            matches, seats = len(views), self._terms.header.players
            for each in self._engine.call("observe", {"wave_state": self._state}, _Observed).views:
                if not (0 <= each.m < matches and 0 <= each.seat < seats):
                    raise bad_answer("observe", "a view is for no seat")
                views[each.m][each.seat] = each.view
        return views

    def standings(self) -> list[Standing]:
        results = self._engine.call("finish", {"wave_state": self._state}, _Finished).results
        if len(results) != len(self.done):
            raise bad_answer("finish", "it must have a result for each match")
        return results

    def part(self, kept: list[int], seeds: list[int], ticks: int) -> Self:
        """Those of its matches, as they were after so many ticks."""
        part = type(self)(self._engine, self._terms, seeds)
        places = {m: place for place, m in enumerate(kept)}
        for text in self.history[:ticks]:
            actions = (each for each in _read_actions(text) if each.m in places)
            part.step([_Action(places[each.m], each.seat, each.action) for each in actions])
        return part


class Waves:
    def __init__(self, engine: Engine, terms: Terms, *, watch_scores: bool) -> None:
        self._engine = engine
        self._terms = terms
        self._watch_scores = watch_scores
        self._most = _MOST_MATCHES
        self._playing: dict[Wave, list[Match]] = {}
        """With those of its matches that are not over."""

    def clear(self) -> None:
        self._playing = {}

    def start(self, matches: list[Match]) -> None:
        self._form(matches, None)

    def step(self) -> None:
        """Play every match on to the next tick on which its seats are asked."""
        playing, self._playing = self._playing, {}
        for wave, matches in playing.items():
            try:
                self._advance(wave, matches, [match._m for match in matches])
            except LeitaiError as error:
                self._lower_most(error, len(wave.done))
                self._form(matches, wave)

    def _form(self, matches: list[Match], outgrown: Wave | None) -> None:
        """Put the matches in waves that fit: at their start, or else a step on from `outgrown`."""
        while matches:
            some = matches[: self._most]
            seeds, places = [match.seed for match in some], list(range(len(some)))
            try:
                if outgrown is None:
                    self._report(Wave(self._engine, self._terms, seeds), some, places)
                else:
                    wave = outgrown.part([match._m for match in some], seeds, some[0].tick)
                    self._advance(wave, some, places)
            except LeitaiError as error:
                self._lower_most(error, len(some))
            else:
                matches = matches[len(some) :]

    def _lower_most(self, error: LeitaiError, matches: int) -> None:
        if matches == 1 or error.code not in _OVER_A_CEILING:
            raise error
        self._most = min(self._most, (matches + 1) // 2)

    def _advance(self, wave: Wave, matches: list[Match], places: list[int]) -> None:
        wave.step(
            [
                _Action(m, seat, action)
                for m, match in zip(places, matches, strict=True)
                for seat, action in match.actions.items()
            ]
        )
        while not (self._terms.settings.asks_on(len(wave.history)) or all(wave.done)):
            wave.step([])
        self._report(wave, matches, places)

    def _report(self, wave: Wave, matches: list[Match], places: list[int]) -> None:
        """No match is told anything until every call has succeeded."""
        views, done, tick = wave.views(), wave.done, len(wave.history)
        has_news = self._watch_scores or any([done[m] for m in places])  # noqa: C419
        standings = wave.standings() if has_news else None
        for m, match in zip(places, matches, strict=True):
            match.actions, match.views, match.tick = {}, views[m], tick
            match._history, match._m = wave.history, m
            if standings and (done[m] or self._watch_scores):
                match.standing = standings[m].checked(self._terms.header.players)
                if done[m]:
                    match.is_over, match.views, match.tick = True, {}, match.standing.turns
        if left := [match for match in matches if not match.is_over] if has_news else matches:
            self._playing[wave] = left
