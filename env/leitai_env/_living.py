"""Plays matches inside a living instance of an engine that writes their arrays itself."""

import copy
from collections.abc import Sequence
from functools import partial
from typing import Any, Self, TypeVar

import msgspec
import numpy as np
from msgspec import Raw, Struct

from leitai_core.game.boards import Board
from leitai_core.local import home
from leitai_core.match.wave import Standing
from leitai_core.wasm.core_module import CoreModule, compile_core_module
from leitai_core.wasm.shared_instance import SharedInstance
from leitai_env._matches import ASKED, IS_OVER, Place, Report, Steps
from leitai_env._options import MASK, bad_encoding
from leitai_env._setup import Setup

_INTERFACE = "leitai:learning/matches@1.0.0"
_T = TypeVar("_T")


class _Buffer(Struct):
    address: int
    dtype: str
    shape: list[int]


class _Opened(Struct):
    arrays: dict[str, _Buffer]
    choices: _Buffer
    choosing: _Buffer
    ending: _Buffer
    status: _Buffer
    events: list[str]
    counts: list[str]


class _Report(Struct):
    standing: Standing
    log: str


def living_module(setup: Setup) -> CoreModule | None:
    """Return the game's engine, compiled, if it can write its own arrays."""
    return compile_core_module(setup.game.release.wasm, _INTERFACE, home.cache_folder())


class LivingMatches:
    """Implements `Matches`. The engine holds chosen orders to their budgets."""

    def __init__(self, module: CoreModule, setup: Setup, board: Board, slots: int) -> None:
        self._module, self._setup = module, setup
        self._instance = SharedInstance(module, _INTERFACE)
        self._starts = [(board, 0)] * slots
        """Each slot's board and seed."""
        terms, orders = setup.terms, setup.terms.settings.orders
        budget = orders and {"per_tick": orders.per_tick, "apm": orders.apm}
        request = {
            "slots": slots,
            "map": Raw(board.json),
            "max_turns": terms.max_turns,
            "seat_options": terms.seat_options,
            "turns_per_step": setup.turns_per_step,
            "budget": budget and budget | {"step_ms": terms.settings.step_ms},
        }
        self._opened = self._call("open", request, _Opened)
        self.events: Sequence[str] = self._opened.events
        self.counts: Sequence[str] = self._opened.counts
        self._map_buffers()
        wanted = {name: (it.dtype, it.shape) for name, it in setup.space_on(board).items()}
        if {name: (it.dtype, it.shape[2:]) for name, it in self.arrays.items()} != wanted:
            raise bad_encoding("the engine's arrays differ from its spaces")

    def start(self, slots: list[int], seeds: list[int], board: Board) -> None:
        request: dict[str, object] = {"slots": slots, "seeds": seeds}
        if any(self._starts[slot][0] is not board for slot in slots):
            request["map"] = Raw(board.json)
        self._call("start", request, Raw)
        for slot, seed in zip(slots, seeds, strict=True):
            self._starts[slot] = board, seed

    def take_unchecked(self) -> list[tuple[Place, str]]:
        """Only a choice that the mask bars can be an illegal move."""
        if not self._setup.terms.settings.illegal_move_loses:
            return []
        allowed = np.take_along_axis(self.arrays[MASK], self.choices[:, :, None], axis=2)
        is_asked = self.status[..., ASKED] > self.status[..., IS_OVER]
        barred = self.choosing & is_asked & ~allowed.reshape(*is_asked.shape, -1).all(axis=2)
        if not (places := [(slot, seat) for slot, seat in np.argwhere(barred).tolist()]):
            return []
        self.choosing[barred] = False
        actions = self._call("decode", places, list[Raw])
        return [(place, str(it, "utf-8")) for place, it in zip(places, actions, strict=True)]

    def step(self, actions: list[tuple[Place, Raw]]) -> None:
        if actions:
            self._call("act", [(*place, action) for place, action in actions], Raw)
        self._instance.run("step")

    def views(self, places: list[Place]) -> list[Raw]:
        return self._call("observe", places, list[Raw])

    def reports(self, slots: list[int]) -> list[Report]:
        reports = []
        for slot, told in zip(slots, self._call("report", slots, list[_Report]), strict=True):
            steps = partial(_transcribe, self._module, self._setup, *self._starts[slot], told.log)
            reports.append(Report(told.standing.checked(self._setup.seats), steps))
        return reports

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        other = copy.copy(self)
        other._instance, other._starts = copy.deepcopy(self._instance), self._starts[:]
        other._map_buffers()
        return other

    def _map_buffers(self) -> None:
        def mapped(buffer: _Buffer) -> Any:
            return self._instance.array(buffer.address, buffer.dtype, buffer.shape)

        opened = self._opened
        self.arrays = {name: mapped(buffer) for name, buffer in opened.arrays.items()}
        self.status, self.choices = mapped(opened.status), mapped(opened.choices)
        self.choosing, self.ending = mapped(opened.choosing), mapped(opened.ending)

    def _call(self, function: str, request: object, kind: type[_T]) -> _T:
        answer = self._instance.call(function, msgspec.json.encode(request))
        return msgspec.json.decode(answer, type=kind)


def _transcribe(module: CoreModule, setup: Setup, board: Board, seed: int, log: str) -> Steps:
    """Play a match's log again to get its actions as JSON, so that stepping pays for none."""
    matches = LivingMatches(module, setup, board, 1)
    matches.start([0], [seed], board)
    steps = matches._call("transcribe", {"log": log}, list[dict[int, str]])
    return [{seat: Raw(text) for seat, text in actions.items()} for actions in steps]
