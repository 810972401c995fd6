"""What every check works with: the cartridge, and matches that were recorded on it."""

import contextlib
import json
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from leitai_core.errors import LeitaiError
from leitai_core.game.release import Release
from leitai_core.match.bots import default_players, idle
from leitai_core.wasm.component import Component


class FailedError(Exception):
    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.place: dict[str, Any] = {}
        """The board, seed and turn that reproduce it."""


class WarnedError(FailedError):
    """Unwise, but within the contract."""


class SkippedError(Exception):
    pass


def require(holds: object, message: str) -> None:
    if not holds:
        raise FailedError(message)


@contextlib.contextmanager
def at(board: Any, seed: int, turn: int) -> Iterator[None]:
    """Whatever goes wrong inside is a failure, at this place."""
    try:
        try:
            yield
        except LeitaiError as error:
            raise FailedError(str(error)) from None
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            raise FailedError(f"An answer is not as the contract has it: {error!r}.") from None
    except FailedError as failure:
        failure.place = failure.place or {"board": board["id"], "seed": seed, "turn": turn}
        raise


@dataclass(frozen=True)
class Tick:
    state: str
    views: list[Any]
    actions: list[Any]
    """Each as `{m, seat, action}`."""
    stepped: Any


@dataclass
class Trial:
    board: Any
    seed: int
    max_turns: int
    generated: Any = None
    ticks: list[Tick] = field(default_factory=list)
    result: Any = None

    @property
    def last_state(self) -> str:
        return str(self.ticks[-1].stepped["wave_state"])

    def at(self, turn: int) -> contextlib.AbstractContextManager[None]:
        return at(self.board, self.seed, turn)

    def some_turns(self, count: int = 8) -> list[int]:
        """Spread from the first to the last."""
        return sorted({(len(self.ticks) - 1) * number // (count - 1) for number in range(count)})


@dataclass(frozen=True)
class Peak:
    amount: float
    label: str
    request: bytes
    trial: Trial
    turn: int


@dataclass
class Subject:
    release: Release
    folder: Path
    source: Path | None
    component: Component
    runs_extras: bool
    first_seed: int
    max_turns: int
    games: int
    trials: list[Trial] = field(default_factory=list)
    """One on each basic board."""
    peaks: dict[str, Peak] = field(default_factory=dict)
    """By ceiling, over the recorded matches."""

    def answer(self, label: str, request: bytes) -> bytes:
        return self.component.call(f"{self.release.plugin.name}.{label}", request)

    def call(self, label: str, /, **request: object) -> Any:
        return json.loads(self.answer(label, msgspec.json.encode(request)))

    def refusal(self, label: str, request: object) -> LeitaiError | None:
        try:
            self.answer(label, msgspec.json.encode(request))
        except LeitaiError as error:
            return error
        return None

    def record(self, board: Any, seed: int) -> Trial:
        trial = Trial(board, seed, self.max_turns)
        with trial.at(0):
            players: Sequence[Any] = [idle] * board["players"]
            if self.runs_extras:
                players = default_players(self.folder, self.release.cartridge, board, seed)
            start = {"seeds": [seed], "map": board, "max_turns": self.max_turns}
            answer = trial.generated = self._measured(trial, "worldgen", start)
        for turn in range(self.max_turns):
            with trial.at(turn):
                state = answer["wave_state"]
                views = self._measured(trial, "observe", {"wave_state": state})["views"]
                actions = [
                    {"m": 0, "seat": seat, "action": players[seat](view, turn)}
                    for seat, view in ((each["seat"], each["view"]) for each in views)
                ]
                answer = self._measured(trial, "step", {"wave_state": state, "actions": actions})
                trial.ticks.append(Tick(state, views, actions, answer))
                if answer["done"] == [True]:
                    break
        with trial.at(len(trial.ticks)):
            [trial.result] = self.call("finish", wave_state=trial.last_state)["results"]
        return trial

    def _measured(self, trial: Trial, label: str, fields: dict[str, Any]) -> Any:
        request, began = msgspec.json.encode(fields), time.thread_time()
        answer = self.answer(label, request)
        ms = (time.thread_time() - began) * 1000
        used = {"time_ms": ms, "request_bytes": len(request), "response_bytes": len(answer)}
        for name, amount in used.items():
            if name not in self.peaks or amount > self.peaks[name].amount:
                self.peaks[name] = Peak(amount, label, request, trial, len(trial.ticks))
        return json.loads(answer)
