"""The certifier's harness: calls the engine under test, records matches, and locates failures."""

import contextlib
import json
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import msgspec

from leitai import SimulationError
from leitai_core.errors import LeitaiError
from leitai_core.game.release import Release
from leitai_core.local.bots import default_players, idle
from leitai_core.outside.engine import OutsideEngine
from leitai_core.wasm.component import Component


class CheckFailedError(Exception):
    outcome: Literal["failed", "warning"] = "failed"

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.place: dict[str, Any] = {}
        """The board, seed and turn that reproduce the failure."""


class CheckWarningError(CheckFailedError):
    """The game keeps to the contract, but does something unwise."""

    outcome = "warning"


class CheckSkippedError(Exception):
    pass


def require(holds: object, message: str) -> None:
    if not holds:
        raise CheckFailedError(message)


@contextlib.contextmanager
def at(board: Any, seed: int, turn: int) -> Iterator[None]:
    """Turn any error in the block into a failed check at this board, seed and turn."""
    try:
        try:
            yield
        except (LeitaiError, SimulationError) as error:
            raise CheckFailedError(str(error)) from None
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            raise CheckFailedError(f"An answer is not as the contract has it: {error!r}.") from None
    except CheckFailedError as failure:
        failure.place = failure.place or {"board": board["id"], "seed": seed, "turn": turn}
        raise


@dataclass(frozen=True)
class Tick:
    state: str
    views: list[Any]
    actions: list[Any]
    """Each as `{m, seat, action}`."""
    stepped: Any
    """The engine's response to `step`."""

    @property
    def views_by_seat(self) -> dict[int, Any]:
        return {each["seat"]: each["view"] for each in self.views}

    @property
    def actions_by_seat(self) -> dict[int, Any]:
        return {each["seat"]: each["action"] for each in self.actions}


@dataclass
class RecordedMatch:
    board: Any
    seed: int
    max_turns: int
    generated: Any = None
    """The engine's response to `worldgen`."""
    ticks: list[Tick] = field(default_factory=list)
    result: Any = None

    @property
    def last_state(self) -> str:
        return str(self.ticks[-1].stepped["wave_state"])

    def at(self, turn: int) -> contextlib.AbstractContextManager[None]:
        return at(self.board, self.seed, turn)

    def sample_turns(self, count: int = 8) -> list[int]:
        """Return up to `count` turns, evenly spread from the first to the last."""
        return sorted({(len(self.ticks) - 1) * number // (count - 1) for number in range(count)})


@dataclass(frozen=True)
class Peak:
    """The call that came closest to one of the host's ceilings."""

    amount: float
    label: str
    request: bytes
    match: RecordedMatch
    turn: int


@dataclass
class Harness:
    """The release under test, and the matches recorded on it, which every check is given."""

    release: Release
    folder: Path
    source: Path | None
    engine: Component | OutsideEngine
    runs_extras: bool
    first_seed: int
    max_turns: int
    games: int
    matches: list[RecordedMatch] = field(default_factory=list)
    """One self-play match on each basic board."""
    peaks: dict[str, Peak] = field(default_factory=dict)
    """By ceiling, over the recorded matches."""

    @property
    def component(self) -> Component:
        """Only for the checks of a cartridge."""
        assert isinstance(self.engine, Component)
        return self.engine

    def call_raw(self, label: str, request: bytes) -> bytes:
        if isinstance(self.engine, OutsideEngine):
            return self.engine.call_json(label, request)
        return self.component.call(f"{self.release.plugin.name}.{label}", request)

    def call(self, label: str, /, **request: object) -> Any:
        return json.loads(self.call_raw(label, msgspec.json.encode(request)))

    def error_from(self, label: str, request: object) -> LeitaiError | None:
        """Call the engine, and return its error, or None if it accepts the request."""
        try:
            self.call_raw(label, msgspec.json.encode(request))
        except LeitaiError as error:
            return error
        return None

    def record(self, board: Any, seed: int) -> RecordedMatch:
        """Play a match between default bots, keeping every call's result.

        It uses raw calls and not `Wave`, so that the checks see exactly what the engine returned.
        """
        match = RecordedMatch(board, seed, self.max_turns)
        with match.at(0):
            players: Sequence[Any] = [idle] * board["players"]
            if self.runs_extras:
                players = default_players(self.folder, self.release.cartridge, board, seed)
            start = {"seeds": [seed], "map": board, "max_turns": self.max_turns}
            response = match.generated = self._call_measured(match, "worldgen", start)
        for turn in range(self.max_turns):
            with match.at(turn):
                state = response["wave_state"]
                views = self._call_measured(match, "observe", {"wave_state": state})["views"]
                actions = [
                    {"m": 0, "seat": seat, "action": players[seat](view, turn)}
                    for seat, view in ((each["seat"], each["view"]) for each in views)
                ]
                request = {"wave_state": state, "actions": actions}
                response = self._call_measured(match, "step", request)
                match.ticks.append(Tick(state, views, actions, response))
                if response["done"] == [True]:
                    break
        with match.at(len(match.ticks)):
            [match.result] = self.call("finish", wave_state=match.last_state)["results"]
        return match

    def _call_measured(self, match: RecordedMatch, label: str, fields: dict[str, Any]) -> Any:
        request, began = msgspec.json.encode(fields), time.thread_time()
        response = self.call_raw(label, request)
        ms = (time.thread_time() - began) * 1000
        used = {"time_ms": ms, "request_bytes": len(request), "response_bytes": len(response)}
        for name, amount in used.items():
            if name not in self.peaks or amount > self.peaks[name].amount:
                self.peaks[name] = Peak(amount, label, request, match, len(match.ticks))
        return json.loads(response)
