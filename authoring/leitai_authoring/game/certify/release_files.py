"""Checks that the files of a release agree with its engine."""

import json
import shutil
import subprocess
import tempfile
from pathlib import Path

import msgspec

from leitai_authoring.game.build.floats import check_no_floats
from leitai_authoring.game.build.toolchain import tools_folder
from leitai_authoring.game.certify.determinism import replay_payload
from leitai_authoring.game.certify.harness import (
    CheckFailedError,
    CheckSkippedError,
    CheckWarningError,
    Harness,
    at,
    require,
)
from leitai_core.digests import digest_of
from leitai_core.errors import LeitaiError
from leitai_core.game.boards import beyond_limits
from leitai_core.game.compatibility import incompatibilities
from leitai_core.game.manifests import LABELS
from leitai_core.game.release import CARTRIDGE, REFERENCE, VIEWER
from leitai_core.models.policy import cells_of
from leitai_runner.check.script_run import judge_action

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


def manifests(harness: Harness) -> None:
    plugin, match = harness.release.plugin, harness.matches[0]
    with match.at(0):
        for complaint in incompatibilities(plugin):
            raise CheckFailedError(f"In plugin.json, {complaint}.")
        unknown = harness.error_from("no-such-function", {})
        for label in set(plugin.labels) - set(LABELS):
            error = harness.error_from(label, {})
            require(
                not (error and unknown and error.code == unknown.code),
                f"plugin.json declares `{label}`, which the engine lacks. Take it out.",
            )
        state = {"wave_state": match.ticks[0].state}
        requests = {
            "worldgen": {"seeds": [match.seed], "map": match.board},
            "step": {**state, "actions": match.ticks[0].actions},
            "replay-decode": {"payload": replay_payload(match, 0, 0), "turn": 0},
        }
        for label in LABELS:
            request = requests.get(label, state)
            for name in (field.name for field in plugin.fields(label).values() if field.required):
                require(
                    harness.error_from(label, {k: v for k, v in request.items() if k != name}),
                    f"plugin.json says that `{label}` requires `{name}`, and the engine does not.",
                )
        if not harness.error_from("describe", {}):
            stated = json.loads(harness.release.files[CARTRIDGE])
            for key, value in harness.call("describe").items():
                why = f"`{key}` in cartridge.json is not what the engine describes. Rebuild."
                # The build adds to this one what the engine cannot know.
                is_extended = (
                    key == "forward_model" and value.items() <= stated.get(key, {}).items()
                )
                require(is_extended or stated.get(key) == value, why)
    for match in harness.matches:
        with match.at(0):
            actual = [match.generated[key] for key in ("matches", "seats", "map_ids")]
            expected = [1, match.board["players"], [match.board["id"]]]
            require(
                actual == expected,
                f"`worldgen` gives matches, seats and ids {actual}, not {expected}.",
            )


def boards(harness: Harness) -> None:
    release = harness.release
    basic, limits = release.cartridge.maps, release.cartridge.limits.boards
    require(not release.absent_boards, f"The release lacks the boards {release.absent_boards}.")
    for header, match in zip(basic, harness.matches, strict=True):
        with match.at(0):
            for complaint in beyond_limits(header, limits):
                raise CheckFailedError(f"{complaint}. Widen `limits.boards`.")
            for key in ("id", "players", "rows", "cols"):
                why = f"Its `{key}` is not as cartridge.json has it. Rebuild."
                require(match.board.get(key) == getattr(header, key), why)
    seats: set[int | None] = {each.players for each in basic}
    sides = {side for each in basic for side in (each.rows, each.cols)}
    lacking = [f"{bound} seats" for bound in set(limits.players or ()) - seats]
    lacking += [f"{bound} cells a side" for bound in set(limits.sides or ()) - sides]
    if lacking:
        raise CheckFailedError(f"No basic board has {lacking[0]}. Add one, or narrow the limits.")


def reference(harness: Harness) -> None:
    if REFERENCE not in harness.release.files:
        raise CheckWarningError(f"There is no {REFERENCE}, so the game cannot open a season.")
    matches, why = {each.board["id"]: each for each in harness.matches}, "Rebuild the release."
    with harness.matches[0].at(0):
        cases = json.loads(harness.release.files[REFERENCE])["cases"]
        require(cases, f"{REFERENCE} has no case. {why}")
        for case in cases:
            match = matches[case["board"]]
            for sample in case["views"]:
                with at(match.board, match.seed, sample["tick"]):
                    views = harness.call("observe", wave_state=sample["wave_state"])["views"]
                    own = [it["view"] for it in views if it["seat"] == case["seat"]]
                    stale = f"A view of the case {case['name']} is not the engine's. {why}"
                    require(own == [sample["view"]], stale)


def policy(harness: Harness) -> str | None:
    """Check that every choice that the game's `policy` offers a model makes a valid action."""
    cartridge = harness.release.cartridge
    if (declared := cartridge.policy) is None:
        return "there is none"
    channels = declared.channels
    with harness.matches[0].at(0):
        require(len(set(channels)) == len(channels), "`policy.channels` has a choice twice.")
        require(not cartridge.orders, "An action of `orders` is no list of choices. Drop `policy`.")
    counts = set()
    for match in harness.matches:
        sides = match.board.get("rows"), match.board.get("cols")
        for turn, tick in enumerate(match.ticks):
            with match.at(turn):
                for cells in (cells_of(declared, each["view"]) for each in tick.views):
                    counts.add(len(cells))
                    why = f"`{declared.cells}` lists a cell off the board. The row comes first."
                    require(None in sides or (cells < sides).all(), why)
    with harness.matches[0].at(0):
        for count in {min(counts, default=0), max(counts, default=0)}:
            for choice in channels:
                wrong = judge_action(cartridge, json.dumps([choice] * count))
                require(not wrong, f"A list of {choice!r} is no action: {wrong}. Mend `policy`.")
    return None


def floating_point(harness: Harness) -> None:
    if harness.source is None:
        raise CheckSkippedError("there is no source")
    try:
        check_no_floats([harness.source / "engine"])
    except LeitaiError as error:
        raise CheckFailedError(error.message) from None


def browser(harness: Harness) -> None:
    """Check that the engine inside the viewer, run in Node, gives the same responses."""
    viz = harness.release.files.get(VIEWER, b"")
    node = shutil.which("node", path=tools_folder() / "node/bin") or shutil.which("node")
    if not (harness.runs_extras and node and b"_engineScript" in viz):
        raise CheckSkippedError(
            "it needs Node, a viewer that Leitai built, and leave to run extras"
        )
    places, calls = [], []
    for match in harness.matches:
        for turn in range(0, len(match.ticks), 25):
            end = min(turn + 25, len(match.ticks))
            tick = match.ticks[turn]
            replay = {"payload": replay_payload(match, 0, end), "from": turn, "to": end}
            for label, request in {
                "replay-decode": replay,
                "observe": {"wave_state": tick.state},
                "step": {"wave_state": tick.state, "actions": tick.actions},
            }.items():
                places.append(match.at(turn))
                calls.append((label, msgspec.json.encode(request).decode()))
    with harness.matches[0].at(0):
        built_from, *digests = _run_in_node(node, viz, calls)
        why = "The viewer was built from another engine. Rebuild the release."
        require(built_from == harness.release.engine_digest, why)
    for place, (label, request), digest in zip(places, calls, digests, strict=True):
        with place:
            why = f"In a browser, `{label}` answers otherwise. Use integers only, and rebuild."
            require(digest_of(harness.call_raw(label, request.encode())) == digest, why)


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
            raise CheckFailedError(f"The viewer's engine ran for over {_NODE_SECONDS} s.") from None
    require(not done.returncode, f"The viewer's engine failed: {done.stderr[-500:]!r}")
    return msgspec.json.decode(done.stdout, type=list[str])
