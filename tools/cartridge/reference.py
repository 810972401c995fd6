"""Reference observations: views picked from matches that the game's own script plays."""

import runpy
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from tools.cartridge.engine import Engine
from tools.cartridge.source import BuildError, Reference, ReferenceCase

_Script = Mapping[str, Callable[..., Any]]


def reference_observations(
    reference: Reference, folder: Path, boards: Mapping[str, Any], engine: Engine
) -> dict[str, Any]:
    script = runpy.run_path(str(folder / reference.script))
    for case in reference.cases:
        unknown = {case.plays, case.others_play, *case.keep} - script.keys()
        if unknown := unknown | ({case.board} - boards.keys()):
            raise BuildError(
                f"The reference case {case.name} names {', '.join(sorted(unknown))}. "
                f"Name only basic boards and functions of {reference.script}."
            )
    return {"cases": [_case(case, script, boards[case.board], engine) for case in reference.cases]}


def _case(case: ReferenceCase, script: _Script, board: Any, engine: Engine) -> dict[str, Any]:
    views = dict(_play(case, script, board, engine))
    kept = {min(views)}
    for name in case.keep:
        merits = {tick: script[name](view) for tick, view in views.items()}
        if not any(merits.values()):
            raise BuildError(
                f"No view of the reference case {case.name} shows `{name}`. "
                "Give the case another seed or more turns."
            )
        kept.add(max(merits, key=merits.__getitem__))
    return {
        "name": case.name,
        "board": case.board,
        "seat": case.seat,
        "players": board["players"],
        "views": [{"tick": tick, "view": views[tick]} for tick in sorted(kept)],
    }


def _play(
    case: ReferenceCase, script: _Script, board: Any, engine: Engine
) -> Iterator[tuple[int, Any]]:
    wave = engine.call("worldgen", seeds=[case.seed], map=board, max_turns=case.max_turns)
    for tick in range(case.max_turns):
        actions = []
        for seen in engine.call("observe", wave_state=wave["wave_state"])["views"]:
            if is_kept := seen["seat"] == case.seat:
                yield tick, seen["view"]
            action = script[case.plays if is_kept else case.others_play](seen["view"], tick)
            actions.append({"m": 0, "seat": seen["seat"], "action": action})
        wave = engine.call("step", wave_state=wave["wave_state"], actions=actions)
        if wave["ended"]:
            return
