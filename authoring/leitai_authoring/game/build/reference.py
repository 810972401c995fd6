"""Makes a release's reference observations: sample views from matches played at build time."""

import functools
import json
import runpy
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from leitai_authoring.game.build.source import BuildError, Reference, ReferenceCase
from leitai_core.errors import LeitaiError
from leitai_core.game.manifests import Cartridge
from leitai_core.local.bots import Player, default_players
from leitai_core.local.self_play import Tick, self_play
from leitai_core.wasm.engine import Engine

_PANIC_HINT = "\nA Rust panic shows its message in a test: `leitai cartridge cargo test`."
_MAX_EXTRA_CASES = 4
_Script = Mapping[str, Callable[..., Any]]
_Sample = dict[str, Any]
"""`tick`, `view`, and the `wave_state` from which the engine gives that view."""


def scripted_cases(
    reference: Reference, folder: Path, boards: Mapping[str, Any], engine: Engine
) -> list[dict[str, Any]]:
    """Play the cases in cartridge.toml with the game's own script."""
    script = runpy.run_path(str(folder / reference.script))
    for case in reference.cases:
        unknown = {case.plays, case.others_play, *case.keep} - script.keys()
        if unknown := unknown | ({case.board} - boards.keys()):
            raise BuildError(
                f"The reference case {case.name} names {', '.join(sorted(unknown))}. "
                f"Name only basic boards and functions of {reference.script}."
            )
    return [_scripted(case, script, boards[case.board], engine) for case in reference.cases]


def default_cases(
    release: Path, cartridge: Cartridge, boards: Mapping[str, Any], engine: Engine
) -> list[dict[str, Any]]:
    """Play each board with the default bot, and make a case of its first and its last seat.

    A case keeps the seat's first, shortest, longest and last view.
    """
    cases = []
    for name, board in boards.items():
        for seat in sorted({0, board["players"] - 1}):
            players = default_players(release, cartridge, board, 1)
            if samples := _play(engine, board, 1, cartridge.limits.max_turns, players, seat):
                by_size = sorted(samples, key=lambda each: len(json.dumps(each["view"])))
                kept = [samples[0], by_size[0], by_size[-1], samples[-1]]
                cases.append(_case(f"{name}, seat {seat}", board, seat, kept))
    if cartridge.legal_moves and cases:
        first = boards[cases[0]["board"]]
        cases += _cases_without(_always_legal(cases), engine, first, cartridge.limits.max_turns)
    return cases


def _always_legal(cases: list[dict[str, Any]]) -> list[Any]:
    first, *rest = (each["view"]["legal"] for case in cases for each in case["views"])
    return [move for move in first if all(move in legal for legal in rest)]


def _cases_without(
    moves: list[Any], engine: Engine, board: Any, max_turns: int
) -> Iterator[dict[str, Any]]:
    """Yield cases in which `moves` become illegal, to catch a bot that always makes one of them.

    In each, the seats repeat those moves for as long as they may.
    """
    for seed in range(1, _MAX_EXTRA_CASES + 1):
        if not moves:
            return
        players = [functools.partial(_first_legal, moves)] * board["players"]
        samples = _play(engine, board, seed, max_turns, players, 0)
        lacking = [[it for it in samples if move not in it["view"]["legal"]] for move in moves]
        if not any(lacking):
            return
        kept = [samples[0], *(each[-1] for each in lacking if each)]
        yield _case(f"{board['id']}, fewer legal moves {seed}", board, 0, kept)
        moves = [move for move, each in zip(moves, lacking, strict=True) if not each]


def _first_legal(preferred: list[Any], view: Any, tick: int) -> Any:
    legal = view["legal"]
    return next((move for move in preferred if move in legal), legal[0] if legal else None)


def _scripted(case: ReferenceCase, script: _Script, board: Any, engine: Engine) -> dict[str, Any]:
    players = [script[case.others_play]] * board["players"]
    players[case.seat] = script[case.plays]
    samples = _play(engine, board, case.seed, case.max_turns, players, case.seat)
    kept = samples[:1]
    for name in case.keep:
        merits = [script[name](each["view"]) for each in samples]
        if not any(merits):
            raise BuildError(
                f"No view of the reference case {case.name} shows `{name}`. "
                "Give the case another seed or more turns."
            )
        kept.append(samples[merits.index(max(merits))])
    return _case(case.name, board, case.seat, kept)


def _case(name: str, board: Any, seat: int, kept: list[_Sample]) -> dict[str, Any]:
    views = [each for _, each in sorted({each["tick"]: each for each in kept}.items())]
    header = {"name": name, "board": board["id"], "seat": seat, "players": board["players"]}
    return {**header, "views": views}


def _play(
    engine: Engine, board: Any, seed: int, max_turns: int, players: Sequence[Player], seat: int
) -> list[_Sample]:
    """Play a match, and return every view that `seat` had."""
    ticks: list[Tick] = []

    def call(label: str, **request: object) -> Any:
        try:
            return engine.call(label, **request)
        except LeitaiError as error:
            where = f"On the board {board['id']}, with seed {seed}, at turn {len(ticks)}"
            hint = _PANIC_HINT if error.code == "TRAPPED" else ""
            why = str(error).replace(" Tell the game's author.", "")
            raise BuildError(f"{where}: {why}{hint}") from None

    # One at a time, so that `call` knows the turn.
    for tick in self_play(call, board, seed, max_turns, players):
        ticks.append(tick)
    return [
        {"tick": number, "view": tick.views[seat], "wave_state": tick.state}
        for number, tick in enumerate(ticks)
        if seat in tick.views
    ]
