"""A runner with pods at a real ladder."""

import gzip
import json
import logging

import pytest

from leitai_common.rpc.logs import _JsonLines
from leitai_ladder.tables import jobs
from leitai_runner.pods.template import Template
from tests.services.runner.at_a_ladder import BOT, counted, outcome, rows, submit, until
from tests.support.models import files_of, forager
from tests.support.models import node as in_graph

pytestmark = pytest.mark.slow

# Admission's matches have the game's own length.
WAITS = (
    "while g.match.max_turns == 5 and not os.path.exists('/tmp/go on'):"
    " open('/tmp/waiting', 'w').close(); time.sleep(0.05)"
)


async def test_the_image_says_what_it_holds(pods, node, template):
    pods.template = Template(template(variables={"PATH": "/opt/venv/bin:/usr/bin:/bin"}), "one")
    [runtime] = await pods.inspect_image()
    tools = {line.split()[0] for line in runtime.contents}
    assert (runtime.name, {"Python", "NumPy", "make"} - tools) == ("default", set())
    assert "Go" not in tools
    assert ("ONNX" in tools, pods.runtimes["default"].runs_models) == (True, True)


async def test_a_models_graph_is_run_in_a_pod_and_its_fault_comes_back(arena, runner, pods, node):
    version = await submit(arena, files_of(forager(in_graph("Div", ["scores"] * 2, ["policy"]))))
    async with runner(pods):
        row = await outcome(arena, version)
    assert (row.state, row.code) == ("rejected", "MODEL_NAN"), row.message


@pytest.mark.timeout(900)
async def test_a_bot_is_built_admitted_and_tried_though_its_pod_is_deleted_in_mid_match(
    arena, runner, pods, node, cluster, namespace, caplog
):
    files = {
        "bot.toml": 'run = "bot.py"\nbuild = ["sh", "-c", "echo by the build > made"]',
        "bot.py": "import os, time\nprint(open('made').read())\n" + BOT.format(WAITS),
    }
    version, turns = await submit(arena, files), counted("turns_total")
    caplog.set_level(logging.INFO, "leitai_runner")
    caplog.handler.setFormatter(_JsonLines("runner"))

    def waiting():
        playing = node.running("bot-match")
        return [(pod, mark) for pod in playing for mark in pod.folder.rglob("waiting")]

    async with runner(pods):
        # Real containers start slowly, so each of admission's pods gets a time limit of its own.
        while not waiting():
            await until(lambda seen=len(node.pods): waiting() or len(node.pods) > seen)  # noqa: B008
        [(first, _)] = waiting()
        cluster.call("DELETE", f"/api/v1/namespaces/{namespace}/pods/{first.name}")
        [job] = await until(lambda: rows(arena, jobs, state="queued", tries=1))
        assert "it was deleted" in job.fault
        await until(lambda: first.is_gone)
        arena.seconds_ahead = 1000
        [(_, mark)] = await until(waiting)
        mark.with_name("go on").touch()
        row = await outcome(arena, version)
    assert row.state == "active", row.message
    assert [each for each in row.warnings if "never acts" not in each] == []
    trial = (await arena.call("GetVersion", arena.session, version_id=version)).version
    data = await arena.download(arena.session, "replay", trial.trial_match_id)
    replay = json.loads(gzip.decompress(data))
    assert [(seat["forfeit"], seat["strikes"]) for seat in replay["seats"]] == [(None, 0)] * 2
    assert replay["private"][0]["peak_memory_bytes"] > 1 << 20
    log = await arena.download(arena.session, "log", trial.trial_match_id)
    assert log.startswith(b"by the build")

    kinds = {pod.name.rpartition("-")[0] for pod in node.pods}
    assert kinds == {"bot-build", "bot-admit", "bot-match"}
    assert (cluster.pods(namespace), counted("pods")) == ([], 0)
    assert counted("turns_total") == turns + 10
    ours = [json.loads(line) for line in caplog.text.splitlines() if "leitai_runner" in line]
    [failed] = [each for each in ours if "a job failed" in each["message"]]
    opened = [each["match_id"] for each in ours if "is open" in each["message"]]
    assert opened == [failed["match_id"], replay["match_id"]]
