"""A wave of one match inside a cartridge: the calls that the referee makes, and their answers."""

import copy
from collections.abc import Mapping
from typing import Annotated, Self, TypeVar

import msgspec
from msgspec import Meta, Raw, Struct

from leitai.v1 import cartridge_host_pb2 as pb
from leitai_common.canonical import MAX_EXACT_INTEGER
from leitai_common.errors import Blame, LeitaiError
from leitai_common.host_client import Invoke, raise_failure

_T = TypeVar("_T")
_Score = Annotated[int, Meta(ge=-MAX_EXACT_INTEGER, le=MAX_EXACT_INTEGER)]


class Standing(Struct):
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


class _Generated(Struct):
    wave_state: Raw


class _Stepped(Struct):
    wave_state: Raw
    done: tuple[bool]
    replay_delta: list[Raw] = []


class _View(Struct):
    seat: int
    view: Raw


class _Observed(Struct):
    views: list[_View]


class _Finished(Struct):
    results: tuple[Standing]


class Wave:
    def __init__(self, invoke: Invoke, engine_digest: str, seats: int) -> None:
        self._invoke = invoke
        self._engine_digest = engine_digest
        self._seats = seats
        self._state = Raw()
        self.done = False
        self.views: dict[int, Raw] = {}
        """By seat, for those that the game asks on this tick."""

    async def admit(self, release_digest: str) -> None:
        """Ask whether a new match may be played on that release."""
        raise_failure(await self._invoke(pb.InvokeRequest(release_digest=release_digest)))

    async def start(
        self, board: Raw, seed: int, max_turns: int, seat_options: list[dict[str, object]]
    ) -> None:
        request = worldgen_request(board, [seed], max_turns, seat_options)
        generated = await self.call("worldgen", request, _Generated, observe=True)
        self._state = generated.wave_state

    async def step(self, actions: Mapping[int, Raw]) -> list[Raw]:
        """Play one tick, in which a seat without an action does nothing. Returns the deltas."""
        request = {
            "wave_state": self._state,
            "actions": [{"m": 0, "seat": seat, "action": each} for seat, each in actions.items()],
        }
        stepped = await self.call("step", request, _Stepped, observe=True)
        self._state = stepped.wave_state
        [self.done] = stepped.done
        # A slice would keep the whole answer, state and all, alive in the record.
        return [delta.copy() for delta in stepped.replay_delta]

    async def fails_on(self, actions: Mapping[int, Raw]) -> str | None:
        """Try a tick on a copy, and return the code of the game's failure, if there is one."""
        try:
            await copy.copy(self).step(actions)
        except LeitaiError as error:
            if error.blame not in (Blame.CARTRIDGE, Blame.INPUT):
                raise
            return error.code
        return None

    async def standing(self) -> Standing:
        [standing] = (await self.call("finish", {"wave_state": self._state}, _Finished)).results
        return standing.checked(self._seats)

    async def call(
        self, label: str, request: Mapping[str, object], kind: type[_T], *, observe: bool = False
    ) -> _T:
        response = await self._invoke(
            pb.InvokeRequest(
                engine_digest=self._engine_digest,
                label=label,
                input=msgspec.json.encode(request),
                then_observe=observe,
            )
        )
        raise_failure(response)
        if observe:
            views = parse_answer("observe", response.observed, _Observed).views
            self.views = {view.seat: view.view for view in views if 0 <= view.seat < self._seats}
            if len(self.views) != len(views):
                raise bad_answer("observe", "a view is for no seat, or a seat has two")
        return parse_answer(label, response.output, kind)


def worldgen_request(
    board: Raw, seeds: list[int], max_turns: int, seat_options: list[dict[str, object]]
) -> dict[str, object]:
    request: dict[str, object] = {"seeds": seeds, "map": board, "max_turns": max_turns}
    # A cartridge of another platform may not know them.
    if any(seat_options):
        request["seat_options"] = seat_options
    return request


def parse_answer(label: str, answer: bytes, kind: type[_T]) -> _T:
    try:
        return msgspec.json.decode(answer, type=kind)
    except msgspec.DecodeError as error:
        raise bad_answer(label, str(error)) from None


def bad_answer(label: str, why: str) -> LeitaiError:
    return LeitaiError(
        "RESPONSE_BAD_SHAPE",
        f"The cartridge's answer to {label} breaks the contract: {why}. Tell the game's author.",
        Blame.CARTRIDGE,
    )
