"""Builds and plays the metered starters with real compilers.

`scripts/test-wasm-toolchains` installs them, and runs this file. Its name keeps it out of the
default run, which has no time for it.
"""

import contextlib
import functools
import json
import os
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest
import wasmtime

from leitai.v1 import seat_pb2 as pb
from leitai_common.rpc.seat_json import JsonEncoder
from leitai_core.local.catalogue import game_names
from tests.sdk.chess_starters import assert_plays_chess
from tests.support.command import PATIENT, Leitai
from tests.support.languages import SOURCES, with_compilers

pytestmark = pytest.mark.timeout(900)

LANGUAGES = ("cpp", "go", "node", "rust")
GO_ECHO = """
package main

import (
	"context"
	"fmt"

	"leitai"
)

func onTick(turn *leitai.Turn[any]) any {
	fmt.Print("a stray print")
	match, refused := turn.Match, [][]any{}
	for _, each := range turn.GetRefused().GetFirst() {
		refused = append(refused, []any{each.Index, each.Reason, each.OrderJson})
	}
	rows := match.GetRows()
	turn.Notes = []any{match.Seat, match.BotSeed, rows, turn.DeadlineMs, turn.BankMs, refused}
	return turn.View
}

func main() {
	onEnd := func(result *leitai.Result) { fmt.Print(" ", result.Reason, " ", result.Scores[1]) }
	bot := leitai.Bot[any]{OnTick: onTick, OnEnd: onEnd}
	if err := leitai.Play(context.Background(), bot); err != nil {
		panic(err)
	}
}
"""
NODE_ECHO = """
import { play } from "leitai";

const result = await play({
  async onTick(turn) {
    console.log("a stray print");
    const { match, deadlineMs, bankMs } = turn;
    const refused = turn.refused.map((it) => [it.index, it.reason, JSON.stringify(it.order)]);
    turn.notes = [match.me, match.botSeed, match.rows, deadlineMs, bankMs, refused];
    return turn.view;
  },
});
console.log(result.reason, result.scores[1]);
"""


def compilers(language):
    """Variables for a build. The pinned Rust has no WASI target, so Debian's comes first."""
    variables = with_compilers()
    if language == "rust":
        debian = Path(os.environ["LEITAI_TOOLS"], "debian-rust/usr")
        variables["PATH"] = f"{debian / 'bin'}{os.pathsep}{variables['PATH']}"
        variables["LD_LIBRARY_PATH"] = os.pathsep.join(map(str, debian.glob("lib/*-linux-gnu")))
    return variables


def build(folder, language):
    """Run the folder's `build`, which must print nothing, and return the module's path."""
    config = tomllib.loads((folder / "bot.toml").read_text())
    variables = os.environ | compilers(language)
    done = subprocess.run(config["build"].split(), cwd=folder, env=variables, capture_output=True)
    assert (done.returncode, done.stderr.decode()) == (0, "")
    return folder / config["run"].split()[0]


@pytest.fixture(params=LANGUAGES)
def language(request):
    return request.param


@pytest.fixture
def leitai(tmp_path, language):
    with Leitai(tmp_path, **compilers(language)) as command:
        yield command


@pytest.fixture(scope="session")
def engine(tmp_path_factory):
    """Gives the JavaScript engine, which is the same for every bot, and slow to build."""

    @functools.cache
    def built():
        with Leitai(tmp_path_factory.mktemp("engine")) as leitai:
            leitai("new", "bot", "ants", "bot", "--language", "node", "--metered")
        return build(leitai.folder / "bot", "node")

    return built


@pytest.fixture
def new_bot(leitai, language, engine):
    def write(game="ants", source=None, name="a bot"):
        leitai("new", "bot", game, name, "--language", language, "--metered")
        folder = leitai.folder / name
        if source:
            (folder / SOURCES[language]).write_text(source)
        if language == "node":
            shutil.copy(engine(), folder)
        return folder

    return write


@pytest.mark.parametrize("game", game_names())
def test_a_new_bot_beats_idle_on_both_clocks(leitai, new_bot, game):
    terms = game, "idle", new_bot(game), "--seed", 3, "--max-turns", 2000
    for clock in (["--metered"], PATIENT):
        if game == "chess":
            assert_plays_chess(leitai, terms[2], *clock)
            continue
        report = leitai.json("play", *terms, *clock)
        assert report["ranks"] == [2, 1]
        assert [seat["strikes"] for seat in report["seats"]] == [0, 0]


def test_a_build_gives_the_same_bytes_in_another_folder(new_bot, language):
    first = build(new_bot(), language).read_bytes()
    other = new_bot(name="some/other folder")
    (other / "engine.wasm").unlink(missing_ok=True)
    assert build(other, language).read_bytes() == first


def test_a_search_until_a_deadline_repeats_exactly(leitai, new_bot, language):
    source = Path(__file__).with_name("searchers") / Path(SOURCES[language]).name
    folder = new_bot(source=source.read_text())

    def play(seed):
        flags = "--metered", "--seed", seed, "--max-turns", 30
        report = leitai.json("play", "ants", folder, "idle", *flags)
        replay = leitai.replay(report)
        turns = [(tick[0]["action"], tick[0]["time_us"]) for tick in replay["ticks"]]
        return report["replay"], turns, list(replay["private"][0]["notes"].values())

    path, turns, hashes = play(5)
    assert all(time_us >= 3000 for _, time_us in turns)
    assert len({move for action, _ in turns for move in action}) > 1
    leitai("verify", path, "--bot", f"0={folder}")
    assert play(5)[1:] == (turns, hashes)
    assert play(6)[2] != hashes


@pytest.mark.parametrize(
    ("language", "source"), [("go", GO_ECHO), ("node", NODE_ECHO)], ids=["go", "node"]
)
def test_json_lines_carry_what_grpc_does(new_bot, tmp_path, language, source):
    tricky = {'a"\\': ["}", "\\", {"t": "end", "tick": [1, {}]}], "b,:": "é😀\n]", "Tick": 9}
    views = [
        tricky,
        {},
        [1, {"a": 2}],
        "text",
        {"tick": "its own", "view": 1},
        {"a": "x" * 200_000},
    ]
    refused = pb.Refused(first=[pb.Refusal(index=2, reason="NOT_YOURS", order_json='{"unit":7}')])
    limits = {"deadline_ms": 50, "bank_ms": 60}
    seen = [pb.Observation(view_json=json.dumps(view), **limits) for view in views]
    seen[0].refused.CopyFrom(refused)
    for tick, each in enumerate(seen):
        each.tick = tick
    responses = [
        pb.PlayResponse(start=pb.Start(seat=1, bot_seed=2**53 - 1, rows=24)),
        pb.PlayResponse(),
        *(pb.PlayResponse(observation=each) for each in seen),
        pb.PlayResponse(end=pb.End(ranks=[1, 2], scores=[3, -4], reason="turn_limit")),
    ]
    lines = b"".join(each + b"\n" for each in map(JsonEncoder().encode, responses))

    output, log = run_module(build(new_bot(source=source), language), lines, tmp_path)

    ready, *acts = map(json.loads, output.splitlines())
    assert ready == {"t": "ready"}
    assert [(act["tick"], act["actions"]) for act in acts] == list(enumerate(views))
    assert acts[0]["notes"] == [1, 2**53 - 1, 24, 50, 60, [[2, "NOT_YOURS", '{"unit":7}']]]
    assert acts[1]["notes"][-1] == []
    assert log.count("a stray print") == len(views)
    assert log.rstrip().endswith("turn_limit -4")


def run_module(path, lines, scratch):
    """Run a module on wasmtime's own WASI, and return its output and its log."""
    (scratch / "input").write_bytes(lines)
    wasi = wasmtime.WasiConfig()
    wasi.argv = [path.name, "bot.js"]
    wasi.stdin_file = scratch / "input"
    wasi.stdout_file, wasi.stderr_file = outputs = scratch / "output", scratch / "log"
    wasi.preopen_dir(str(path.parent), ".")
    store = wasmtime.Store()
    store.set_wasi(wasi)
    linker = wasmtime.Linker(store.engine)
    linker.define_wasi()
    instance = linker.instantiate(store, wasmtime.Module.from_file(store.engine, path))
    with contextlib.suppress(wasmtime.ExitTrap):
        instance.exports(store)["_start"](store)
    return [each.read_text() for each in outputs]
