"""Checks that the files of a release agree with its engine."""

import json
import shutil
import subprocess
import tempfile
from pathlib import Path

import msgspec

from leitai_authoring.game.build.floats import refuse_floats
from leitai_authoring.game.build.toolchain import tools_folder
from leitai_authoring.game.certify.sameness import payload
from leitai_authoring.game.certify.trial import (
    FailedError,
    SkippedError,
    Subject,
    WarnedError,
    at,
    require,
)
from leitai_core.digests import digest_of
from leitai_core.errors import LeitaiError
from leitai_core.game.boards import beyond_limits
from leitai_core.game.callers import unsatisfied
from leitai_core.game.manifests import LABELS
from leitai_core.game.release import CARTRIDGE, REFERENCE, VIEWER

_NODE_SECONDS = 300
_IN_NODE = """
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { _engineScript } from "./viz.mjs";
const { digest, invoke } = new Function(`${_engineScript}; return leitaiEngine`)();
const hash = (text) => `sha256:${createHash("sha256").update(text).digest("hex")}`;
const calls = JSON.parse(readFileSync(0, "utf8"));
console.log(JSON.stringify([digest, ...calls.map((call) => hash(invoke(...call)))]));
"""


def manifests(subject: Subject) -> None:
    plugin, trial = subject.release.plugin, subject.trials[0]
    with trial.at(0):
        for complaint in unsatisfied(plugin):
            raise FailedError(f"In plugin.json, {complaint}.")
        unknown = subject.refusal("no-such-function", {})
        for label in set(plugin.labels) - set(LABELS):
            error = subject.refusal(label, {})
            require(
                not (error and unknown and error.code == unknown.code),
                f"plugin.json declares `{label}`, which the engine lacks. Take it out.",
            )
        state = {"wave_state": trial.ticks[0].state}
        requests = {
            "worldgen": {"seeds": [trial.seed], "map": trial.board},
            "step": {**state, "actions": trial.ticks[0].actions},
            "replay-decode": {"payload": payload(trial, 0, 0), "turn": 0},
        }
        for label in LABELS:
            request = requests.get(label, state)
            for name in (field.name for field in plugin.fields(label).values() if field.required):
                require(
                    subject.refusal(label, {k: v for k, v in request.items() if k != name}),
                    f"plugin.json says that `{label}` requires `{name}`, and the engine does not.",
                )
        if not subject.refusal("describe", {}):
            stated = json.loads(subject.release.files[CARTRIDGE])
            for key, value in subject.call("describe").items():
                why = f"`{key}` in cartridge.json is not what the engine describes. Rebuild."
                require(stated.get(key) == value, why)
    for trial in subject.trials:
        with trial.at(0):
            told = [trial.generated[key] for key in ("matches", "seats", "map_ids")]
            header = [1, trial.board["players"], [trial.board["id"]]]
            require(
                told == header, f"`worldgen` gives matches, seats and ids {told}, not {header}."
            )


def boards(subject: Subject) -> None:
    release = subject.release
    basic, limits = release.cartridge.maps, release.cartridge.limits.boards
    require(not release.absent_boards, f"The release lacks the boards {release.absent_boards}.")
    for header, trial in zip(basic, subject.trials, strict=True):
        with trial.at(0):
            for complaint in beyond_limits(header, limits):
                raise FailedError(f"{complaint}. Widen `limits.boards`.")
            for key in ("id", "players", "rows", "cols"):
                why = f"Its `{key}` is not as cartridge.json has it. Rebuild."
                require(trial.board.get(key) == getattr(header, key), why)
    sides = {side for each in basic for side in (each.rows, each.cols)}
    seats: set[int | None] = {each.players for each in basic}
    for what, bounds, have in [
        ("seats", limits.players, seats),
        ("cells a side", limits.sides, sides),
    ]:
        for bound in set(bounds or ()) - have:
            raise FailedError(f"No basic board has {bound} {what}. Add one, or narrow the limits.")


def reference(subject: Subject) -> None:
    if REFERENCE not in subject.release.files:
        raise WarnedError(f"There is no {REFERENCE}, so the game cannot open a season.")
    trials, why = {each.board["id"]: each for each in subject.trials}, "Rebuild the release."
    with subject.trials[0].at(0):
        cases = json.loads(subject.release.files[REFERENCE])["cases"]
        require(cases, f"{REFERENCE} has no case. {why}")
        for case in cases:
            trial = trials[case["board"]]
            for seen in case["views"]:
                with at(trial.board, trial.seed, seen["tick"]):
                    views = subject.call("observe", wave_state=seen["wave_state"])["views"]
                    require(
                        [seen["view"]]
                        == [it["view"] for it in views if it["seat"] == case["seat"]],
                        f"A view of the case {case['name']} is not the engine's. {why}",
                    )


def floating_point(subject: Subject) -> None:
    if subject.source is None:
        raise SkippedError("there is no source")
    try:
        refuse_floats([subject.source / "engine"])
    except LeitaiError as error:
        raise FailedError(error.message) from None


def browser(subject: Subject) -> None:
    viz = subject.release.files.get(VIEWER, b"")
    node = shutil.which("node", path=tools_folder() / "node/bin") or shutil.which("node")
    if not (subject.runs_extras and node and b"_engineScript" in viz):
        raise SkippedError("it needs Node, a viewer that Leitai built, and leave to run extras")
    places, calls = [], []
    for trial in subject.trials:
        for turn in range(0, len(trial.ticks), 25):
            end = min(turn + 25, len(trial.ticks))
            tick = trial.ticks[turn]
            for label, request in {
                "replay-decode": {"payload": payload(trial, 0, end), "from": turn, "to": end},
                "observe": {"wave_state": tick.state},
                "step": {"wave_state": tick.state, "actions": tick.actions},
            }.items():
                places.append(trial.at(turn))
                calls.append((label, msgspec.json.encode(request).decode()))
    with subject.trials[0].at(0):
        built_from, *digests = _run_in_node(node, viz, calls)
        why = "The viewer was built from another engine. Rebuild the release."
        require(built_from == subject.release.engine_digest, why)
    for place, (label, request), digest in zip(places, calls, digests, strict=True):
        with place:
            why = f"In a browser, `{label}` answers otherwise. Use integers only, and rebuild."
            require(digest_of(subject.answer(label, request.encode())) == digest, why)


def _run_in_node(node: str, viz: bytes, calls: list[tuple[str, str]]) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "viz.mjs").write_bytes(viz)
        Path(folder, "run.mjs").write_text(_IN_NODE)
        try:
            done = subprocess.run(
                [node, "run.mjs"],
                cwd=folder,
                input=msgspec.json.encode(calls),
                capture_output=True,
                timeout=_NODE_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise FailedError(f"The viewer's engine ran for over {_NODE_SECONDS} s.") from None
    require(not done.returncode, f"The viewer's engine failed: {done.stderr[-500:]!r}")
    return msgspec.json.decode(done.stdout, type=list[str])
