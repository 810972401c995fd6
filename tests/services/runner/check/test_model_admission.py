"""Models at a real ladder, whose runner has sandboxes."""

import codecs
import gzip
import json
import os

import pytest

from leitai_authoring.bot.packing import pack
from leitai_cli.sdk_dependencies import sdk_dependencies
from leitai_core.local.catalogue import find_game
from leitai_runner.runtimes import host
from leitai_runner.sandbox.backend import SandboxBackend
from leitai_runner.sandbox.sandbox import Sandbox
from leitai_skirmish.encoding import Encoding
from tests.services.runner.at_a_ladder import outcome, submit
from tests.support.models import (
    BOARD,
    INPUT,
    counter,
    files_of,
    forager,
    looping,
    node,
    scorer,
    write_as_torch_does,
    write_plain_model,
)

pytestmark = pytest.mark.slow


async def test_a_zip_from_windows_is_admitted_and_plays_with_its_memory(arena, runner):
    graph, changes = counter()
    files = files_of(graph, **changes)
    packed = {
        "My Model\\Model.onnx": files["model.onnx"],
        "My Model\\Manifest.json": codecs.BOM_UTF8 + files["manifest.json"].replace(b"\n", b"\r\n"),
        "My Model\\main.py": "raise SystemExit('This only trains it.')",
        "__MACOSX/._My Model": "litter",
    }
    version = await submit(arena, packed)
    async with runner():
        row = await outcome(arena, version)
    assert (row.state, row.code, row.warnings) == ("active", "", []), row.message
    trial = (await arena.call("GetVersion", arena.session, version_id=version)).version
    data = await arena.download(arena.session, "replay", trial.trial_match_id)
    replay = json.loads(gzip.decompress(data))
    assert (replay["seats"][0]["bot_digest"], replay["seats"][0]["strikes"]) == (
        row.built_digest,
        0,
    )
    # Food in reach puts off its rest, but not past the fifth turn.
    moves = [set(tick[0]["action"]) for tick in replay["ticks"]]
    assert ("-" in moves[0], moves[4]) == (False, {"-"})


@pytest.mark.heavy
async def test_a_network_for_skirmishs_arrays_is_admitted_and_gives_orders(arena, runner, tmp_path):
    await arena.publish(find_game("skirmish").release)
    settings = {"name": "Nets", "max_turns": 5, "turn_ms": 60_000, "startup_ms": 120_000}
    await arena.call("CreateSeason", arena.admin, game="skirmish", settings=settings)
    spaces = Encoding(players=2, rows=64, cols=64).spaces()
    graph, _ = scorer({name: space.shape for name, space in spaces.items()})
    upload = pack(write_plain_model(tmp_path / "model", graph))
    fields = {"entry": "mine", "file_name": upload.file_name, "data": upload.data}
    version = (await arena.call("Submit", arena.session, season_id=2, **fields)).version.id
    async with runner():
        row = await outcome(arena, version)
    assert (row.state, row.code) == ("active", ""), row.message
    trial = (await arena.call("GetVersion", arena.session, version_id=version)).version
    data = await arena.download(arena.session, "replay", trial.trial_match_id)
    assert json.loads(gzip.decompress(data))["ticks"][0][0]["action"]


async def test_each_kind_of_bad_model_is_rejected_with_its_own_code_and_remedy(
    arena, runner, tmp_path
):
    def adapted(adapter):
        return files_of(inputs=[INPUT | {"adapter": adapter}])

    # Within the budget on every board but the largest.
    wasteful = {"if": [{"zeros": [{"merge": [[100], {"var": "size"}]}, "i8"]}, BOARD, BOARD]}
    exported = write_as_torch_does(tmp_path / "exported")
    uploads = {
        "MODEL_WRONG_SHAPE": adapted(BOARD["reshape"][0]),
        "MODEL_WRONG_DTYPE": adapted({"cast": [BOARD, "f32"]}),
        "ADAPTER_OVER_BUDGET": adapted(wasteful),
        "MODEL_UNKNOWN_OPERATOR": files_of(forager(node("Magic", ["scores"], ["policy"]))),
        "MODEL_EXTERNAL_DATA": {it.name: it.read_bytes() for it in exported.iterdir()},
        "MODEL_UNREADABLE": files_of(forager().SerializeToString()[:500]),
        "BAD_BOT": {"model.onnx": files_of()["model.onnx"]},
    }
    await arena.set_season(entries_per_team=10)
    ids = {
        code: await submit(arena, files, f"model {n}")
        for n, (code, files) in enumerate(uploads.items())
    }
    async with runner():
        ends = {code: await outcome(arena, version) for code, version in ids.items()}
        await arena.set_season(turn_ms=2)
        slow = await submit(arena, files_of(looping(20_000)), "slow")
        ends["MODEL_TOO_SLOW"] = await outcome(arena, slow)
    for code, row in ends.items():
        assert (row.state, row.code) == ("rejected", code), row.message
        assert str(tmp_path) not in row.message + row.remedy + row.log
    assert len({row.remedy for row in ends.values()}) == len(ends)
    assert ends["ADAPTER_OVER_BUDGET"].message.endswith("in `zeros` (largest, tick 0).")


async def test_a_ladder_without_the_extra_says_so(arena, runner, monkeypatch):
    monkeypatch.setattr(host, "missing_library", lambda: "onnxruntime")
    runtime = host.host_runtime()
    assert not any("onnx" in each.lower() for each in [*runtime.shown, *runtime.contents])
    cores = sorted(os.sched_getaffinity(0))[:1]
    version = await submit(arena, files_of())
    async with runner(
        SandboxBackend(Sandbox({"default": runtime}, []), sdk_dependencies(print), cores)
    ):
        row = await outcome(arena, version)
    assert (row.state, row.code) == ("rejected", "LADDER_TAKES_NO_MODELS")
    assert "`onnx` extra" in row.remedy
