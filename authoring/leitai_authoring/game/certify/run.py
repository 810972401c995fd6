"""Runs every check in turn."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from leitai_authoring.game.certify import answers, contents, measures, policy, sameness
from leitai_authoring.game.certify.trial import (
    FailedError,
    SkippedError,
    Subject,
    WarnedError,
    require,
)
from leitai_core.errors import LeitaiError
from leitai_core.game.release import Release
from leitai_core.local import home
from leitai_core.wasm.component import Compiler


@dataclass(frozen=True)
class Verdict:
    check: str
    outcome: Literal["passed", "failed", "warning", "skipped"]
    message: str = ""
    board: str | None = None
    seed: int | None = None
    turn: int | None = None


def _self_play(subject: Subject) -> str:
    release = subject.release
    require(release.cartridge.maps, "The release has no basic board to play on. Add one.")
    boards = [json.loads(release.board(board)) for board in release.cartridge.maps]
    subject.trials += [subject.record(board, subject.first_seed) for board in boards]
    return f"{sum(len(trial.ticks) for trial in subject.trials):,} turns, on every basic board"


CHECKS: dict[str, Callable[[Subject], str | None]] = {
    "self-play": _self_play,
    "manifests": contents.manifests,
    "same-seed": sameness.same_seed,
    "state": sameness.state_round_trip,
    "waves": sameness.waves,
    "action-forms": sameness.action_forms,
    "refs": answers.refs,
    "ending": answers.ending,
    "ranks": answers.ranks,
    "garbage": answers.garbage,
    "errors": answers.errors,
    "boards": contents.boards,
    "reference": contents.reference,
    "policy": policy.policy,
    "frames": sameness.frames,
    "floating-point": contents.floating_point,
    "headroom": measures.headroom,
    "seat-bias": measures.seat_bias,
    "browser": contents.browser,
}


def certify(
    folder: Path, source: Path | None, *, runs_extras: bool, seed: int, turns: int, games: int
) -> Iterator[Verdict]:
    """It stops early if the engine does not load, or cannot play."""
    release = Release.read(folder)
    try:
        compiler = Compiler(cache=home.cache_folder())
        component = compiler.compile(release.wasm)
    except LeitaiError as error:
        yield Verdict("imports", "failed", str(error))
        return
    yield Verdict("imports", "passed")
    turns = min(turns, release.cartridge.limits.max_turns)
    subject = Subject(release, folder, source, component, runs_extras, seed, turns, games)
    for name, check in CHECKS.items():
        try:
            yield Verdict(name, "passed", check(subject) or "")
        except SkippedError as why:
            yield Verdict(name, "skipped", str(why))
        except FailedError as failure:
            is_warning = isinstance(failure, WarnedError)
            yield Verdict(
                name, "warning" if is_warning else "failed", str(failure), **failure.place
            )
        if not subject.trials:
            return
