"""Runs the certifier's checks in order, and yields a verdict for each."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from leitai_authoring.game.certify import (
    determinism,
    fast_path,
    measurements,
    outside,
    release_files,
    responses,
    simulation,
)
from leitai_authoring.game.certify.harness import (
    CheckFailedError,
    CheckSkippedError,
    Harness,
    require,
)
from leitai_core.errors import LeitaiError
from leitai_core.game.release import Release
from leitai_core.local import home
from leitai_core.local.catalogue import Game
from leitai_core.local.engines import open_engine
from leitai_core.outside.engine import OutsideEngine
from leitai_core.wasm.component import Compiler


@dataclass(frozen=True)
class Verdict:
    check: str
    outcome: Literal["passed", "failed", "warning", "skipped"]
    message: str = ""
    board: str | None = None
    seed: int | None = None
    turn: int | None = None


def _self_play(harness: Harness) -> str:
    release = harness.release
    require(release.cartridge.maps, "The release has no basic board to play on. Add one.")
    boards = [json.loads(release.board(board)) for board in release.cartridge.maps]
    harness.matches += [harness.record(board, harness.first_seed) for board in boards]
    return f"{sum(len(match.ticks) for match in harness.matches):,} turns, on every basic board"


CHECKS: dict[str, Callable[[Harness], str | None]] = {
    "self-play": _self_play,
    "manifests": release_files.manifests,
    "same-seed": determinism.same_seed,
    "state": determinism.state_round_trip,
    "waves": determinism.waves,
    "action-forms": determinism.action_forms,
    "refs": responses.refs,
    "ending": responses.ending,
    "ranks": responses.ranks,
    "legal-moves": responses.legal,
    "garbage": responses.garbage,
    "errors": responses.errors,
    "boards": release_files.boards,
    "reference": release_files.reference,
    "policy": release_files.policy,
    "frames": determinism.frames,
    "forward-model": simulation.forward_model,
    "fast-path": fast_path.fast_path,
    "floating-point": release_files.floating_point,
    "headroom": measurements.headroom,
    "seat-bias": measurements.seat_bias,
    "browser": release_files.browser,
}
OUTSIDE_CHECKS: dict[str, Callable[[Harness], str | None]] = {
    "self-play": _self_play,
    "same-seed": outside.same_seed,
    "secret-seed": outside.secret_seed,
    "ranks": outside.ranks,
    "legal-moves": responses.legal,
    "garbage": outside.garbage,
    "errors": outside.errors,
    "boards": release_files.boards,
    "reference": outside.reference,
    "seat-bias": measurements.seat_bias,
}


def _certify_outside(
    game: Game, *, runs_extras: bool, seed: int, turns: int, games: int
) -> Iterator[Verdict]:
    """Yield the verdicts of the checks that apply to an outside engine."""
    release, turns = game.release, min(turns, game.release.cartridge.limits.max_turns)
    with open_engine(game) as engine:
        assert isinstance(engine, OutsideEngine)
        harness = Harness(release, game.folder, None, engine, runs_extras, seed, turns, games)
        yield from _run(OUTSIDE_CHECKS, harness)


def certify(
    folder: Path, source: Path | None, *, runs_extras: bool, seed: int, turns: int, games: int
) -> Iterator[Verdict]:
    """Yield each check's verdict, stopping early if the engine does not load or cannot play."""
    release = Release.read(folder)
    if release.outside:
        game = Game(release.cartridge.game, folder, release)
        yield from _certify_outside(
            game, runs_extras=runs_extras, seed=seed, turns=turns, games=games
        )
        return
    try:
        component = Compiler(cache=home.cache_folder()).compile(release.wasm)
    except LeitaiError as error:
        yield Verdict("imports", "failed", str(error))
        return
    yield Verdict("imports", "passed")
    turns = min(turns, release.cartridge.limits.max_turns)
    harness = Harness(release, folder, source, component, runs_extras, seed, turns, games)
    yield from _run(CHECKS, harness)


def _run(checks: dict[str, Callable[[Harness], str | None]], harness: Harness) -> Iterator[Verdict]:
    for name, check in checks.items():
        try:
            yield Verdict(name, "passed", check(harness) or "")
        except CheckSkippedError as why:
            yield Verdict(name, "skipped", str(why))
        except CheckFailedError as failure:
            yield Verdict(name, failure.outcome, str(failure), **failure.place)
        if not harness.matches:
            return
