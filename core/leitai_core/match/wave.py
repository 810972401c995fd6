"""Plays a wave: one or more matches that a game's engine steps together in each call."""

import copy
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from typing import Annotated, Any, Self, TypeVar

import msgspec
from msgspec import Meta, Raw, Struct

from leitai.v1 import cartridge_host_pb2 as pb
from leitai_core.errors import Blame, LeitaiError
from leitai_core.game.canonical import MAX_EXACT_INTEGER
from leitai_core.match.replay import Outside

Invoke = Callable[[pb.InvokeRequest], Awaitable[pb.InvokeResponse]]
"""Calls an engine, either in this process or on a cartridge host."""

_T = TypeVar("_T")
_Score = Annotated[int, Meta(ge=-MAX_EXACT_INTEGER, le=MAX_EXACT_INTEGER)]


class Standing(Struct):
    """The engine's ranks and scores for one match, by seat."""

    ranks: list[Annotated[int, Meta(ge=1, le=1 << 16)]]
    scores: list[_Score]
    turns: int
    done: bool
    reason: str | None = None

    def checked(self, seats: int) -> Self:
        if not len(self.ranks) == len(self.scores) == seats:
            raise bad_answer("finish", f"it must rank and score {seats} seats")
        if not self.done:
            self.reason = None
        return self


class _Action(Struct, gc=False):
    m: int
    seat: int
    action: Raw


class _Generated(Struct, gc=False):
    wave_state: Raw


class _Stepped(Struct, gc=False):
    wave_state: Raw
    done: list[bool]
    replay_delta: list[Raw] = []


class _View(Struct, gc=False):
    seat: int
    view: Raw
    m: int = 0


class _Observed(Struct, gc=False):
    views: list[_View]


class _Finished(Struct, gc=False):
    results: list[Standing]


class Wave:
    """Holds the engine's opaque state between calls. Its lists have one item for each match."""

    def __init__(self, invoke: Invoke, engine_digest: str, seats: int) -> None:
        self._invoke = invoke
        self._engine_digest = engine_digest
        self._seats = seats
        self._state = Raw()
        self.outside: Outside | None = None
        """Set by `start`, if the engine is an outside one."""
        self.done: list[bool] = []
        self.views: list[dict[int, Raw]] = []
        """By match, then by seat: the seats that the game asks for an action on this tick."""

    @property
    def is_over(self) -> bool:
        return all(self.done)

    async def admit(self, release_digest: str) -> None:
        """Ask the host whether a new match may be played on that release."""
        raise_failure(await self._invoke(pb.InvokeRequest(release_digest=release_digest)))

    async def start(
        self, board: Raw, seeds: list[int], max_turns: int, seat_options: list[dict[str, object]]
    ) -> None:
        """Start a match for each seed."""
        request: dict[str, object] = {"seeds": seeds, "map": board, "max_turns": max_turns}
        # Sent only when set, since a cartridge from another platform may not know this field.
        if any(seat_options):
            request["seat_options"] = seat_options
        self.done = [False] * len(seeds)
        self._state = (await self.call("worldgen", request, _Generated, observe=True)).wave_state

    async def step(self, *actions: Mapping[int, Raw], observe: bool = True) -> list[Raw]:
        """Play one tick, given each match's actions by seat, and return the replay deltas.

        A seat with no action does nothing. With `observe=False`, `views` is not updated.
        """
        given = [
            _Action(m, seat, action)
            for m, by_seat in enumerate(actions)
            for seat, action in by_seat.items()
        ]
        request = {"wave_state": self._state, "actions": given}
        stepped = await self.call("step", request, _Stepped, observe=observe)
        if len(stepped.done) != len(self.done):
            raise bad_answer("step", "`done` must have a flag for each match")
        self._state, self.done = stepped.wave_state, stepped.done
        # Without the copy, each delta would keep the whole response alive, state and all.
        return [delta.copy() for delta in stepped.replay_delta]

    async def fails_on(self, *actions: Mapping[int, Raw]) -> str | None:
        """Try a tick on a copy of the wave. Return the game's error code if the tick fails."""
        try:
            await copy.copy(self).step(*actions)
        except LeitaiError as error:
            if error.blame not in (Blame.CARTRIDGE, Blame.INPUT):
                raise
            return error.code
        return None

    async def every_view(self) -> dict[int, Raw]:
        """Return the first match's views, even of seats that are not asked, if the engine can."""
        request = {"wave_state": self._state, "every_seat": True}
        try:
            return self._read_views(bytes(await self.call("observe", request, Raw)))[0]
        except LeitaiError as error:
            if error.blame not in (Blame.CARTRIDGE, Blame.INPUT):
                raise
            return {}

    async def standings(self) -> list[Standing]:
        results = (await self.call("finish", {"wave_state": self._state}, _Finished)).results
        if len(results) != len(self.done):
            raise bad_answer("finish", "it must have a result for each match")
        return [each.checked(self._seats) for each in results]

    async def call(
        self, label: str, request: Mapping[str, object], kind: type[_T], *, observe: bool = False
    ) -> _T:
        """Call the engine function `label`. With `observe`, also fetch the new state's views."""
        response = await self._invoke(
            pb.InvokeRequest(
                engine_digest=self._engine_digest,
                label=label,
                input=msgspec.json.encode(request),
                then_observe=observe,
            )
        )
        raise_failure(response)
        if response.outside_json:
            self.outside = msgspec.json.decode(response.outside_json, type=Outside)
        if observe:
            self.views = self._read_views(response.observed)
        return _parse(label, response.output, kind)

    def _read_views(self, observed: bytes) -> list[dict[int, Raw]]:
        views: list[dict[int, Raw]] = [{} for _ in self.done]
        for each in _parse("observe", observed, _Observed).views:
            is_a_seat = 0 <= each.m < len(views) and 0 <= each.seat < self._seats
            if not is_a_seat or each.seat in views[each.m]:
                raise bad_answer("observe", "a view is for no seat, or a seat has two")
            views[each.m][each.seat] = each.view
        return views


def run_blocking(work: Coroutine[Any, Any, _T]) -> _T:
    """Run a wave's coroutine with no event loop. Its engine must be in this process."""
    try:
        work.send(None)
    except StopIteration as finished:
        result: _T = finished.value
        return result
    raise RuntimeError("The engine waited for I/O, so it needs an event loop.")


def bad_answer(label: str, why: str) -> LeitaiError:
    return LeitaiError(
        "RESPONSE_BAD_SHAPE",
        f"The cartridge's answer to {label} breaks the contract: {why}. Tell the game's author.",
        Blame.CARTRIDGE,
    )


def _parse(label: str, answer: bytes, kind: type[_T]) -> _T:
    try:
        return msgspec.json.decode(answer, type=kind)
    except msgspec.DecodeError as error:
        raise bad_answer(label, str(error)) from None


def raise_failure(response: pb.InvokeResponse) -> None:
    if response.HasField("failure"):
        failure = response.failure
        blame = Blame[pb.Blame.Name(failure.blame).removeprefix("BLAME_")]
        raise LeitaiError(failure.code, failure.message, blame)
