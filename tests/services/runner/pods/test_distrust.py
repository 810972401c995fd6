"""What a runner makes of a bad template, and of a pod whose first process has been taken over."""

import asyncio
import gzip
import io
import json
import socket
import tarfile
from types import SimpleNamespace

import pytest

from leitai_core.bot_log import HEAD_BYTES, TAIL_BYTES
from leitai_core.errors import LeitaiError
from leitai_core.rejection import RejectionError
from leitai_runner.pods import wire
from leitai_runner.pods.backend import check_test_pod
from leitai_runner.pods.cluster import open_cluster
from leitai_runner.pods.process import PodProcess, fetch_build_output
from leitai_runner.pods.template import Template
from leitai_runner.processes.bot_process import Exit
from leitai_runner.uploads import built_archive
from leitai_runner.uploads.recipe import Recipe
from leitai_runner.uploads.source import write_files

RECIPE = Recipe(["./bot"], "stdio")


@pytest.fixture
async def saying():
    """Gives a pod that says just this."""
    ours, theirs = socket.socketpair()
    _, writer = await asyncio.open_connection(sock=ours)

    def pod(said, logged=b""):
        control, log = asyncio.StreamReader(), asyncio.StreamReader()
        for reader, data in ((control, said), (log, logged)):
            reader.feed_data(data)
            reader.feed_eof()
        return SimpleNamespace(control=(control, writer), log=log, remove=lambda: None)

    with theirs:
        yield pod
    writer.close()


def ended(*fields):
    return wire.STARTED + wire.ENDED + wire.frame(json.dumps(fields).encode())


def archive_with(tmp_path, member, content=b"", recipe=RECIPE):
    write_files({"bot": b""}, tmp_path / "bot")
    buffer = io.BytesIO(gzip.decompress(built_archive.pack(recipe, tmp_path / "bot")))
    with tarfile.open(fileobj=buffer, mode="a") as archive:
        member.size = len(content)
        archive.addfile(member, io.BytesIO(content))
    return wire.BUILT + wire.frame(gzip.compress(buffer.getvalue()))


@pytest.mark.parametrize(
    "text",
    ["", "[", "metadata: {}", "{metadata: {namespace: a}, spec: {containers: [{name: a}]}}"],
)
def test_a_bad_template_is_named(tmp_path, text):
    (tmp_path / "pod.yaml").write_text(text)
    with pytest.raises(LeitaiError, match=r"(?s)pod.yaml.*metadata.namespace.*BAD_POD_TEMPLATE"):
        Template(tmp_path / "pod.yaml", "one")


@pytest.mark.parametrize(
    ("report", "words"),
    [
        ({"code": 0, "fault": "it exited with code 137"}, "signals its first process"),
        ({"code": 1, "last_lines": ["it has no seccomp"]}, "it has no seccomp"),
        ({"code": 0, "peak_memory_bytes": 0}, "128 MiB were measured as 0"),
    ],
)
def test_a_container_runtime_that_fails_the_test_pod_is_refused(report, words):
    with pytest.raises(LeitaiError, match=f"{words}.*RuntimeClass"):
        check_test_pod(Exit(**{"last_lines": [], "cpu_ms": 0, "peak_memory_bytes": None} | report))


async def test_a_runner_outside_a_cluster_is_told_so(monkeypatch):
    monkeypatch.delenv("KUBERNETES_SERVICE_HOST", raising=False)
    with pytest.raises(LeitaiError, match="NOT_IN_A_CLUSTER"):
        async with open_cluster("bots"):
            pass


@pytest.mark.parametrize(
    "said", [wire.STARTED * 2, wire.ENDED + b"\xff" * 4, ended("0"), ended(-999), ended(0, -1)]
)
async def test_an_ending_that_makes_no_sense_is_not_believed(saying, tmp_path, said):
    assert "cannot be read" in (await PodProcess(saying(said), tmp_path / "log").exited).fault


async def test_a_log_is_cut_short_by_the_runner_too(saying, tmp_path):
    exited = await PodProcess(saying(ended(3), bytes(5 << 20)), tmp_path / "log").exited
    assert (exited.code, exited.fault) == (3, None)
    assert 0 <= (tmp_path / "log").stat().st_size - HEAD_BYTES - TAIL_BYTES <= 100


async def test_a_build_cannot_choose_its_own_recipe(saying, tmp_path):
    greedy = Recipe(["./bot"], "stdio", seat_options={"cheat": True})
    said = archive_with(tmp_path, tarfile.TarInfo("files/more"), recipe=greedy)
    assert (
        built_archive.unpack(
            await fetch_build_output(saying(said), RECIPE, tmp_path), tmp_path / "out"
        )
        == RECIPE
    )


@pytest.mark.parametrize("how", ["escapes", "swells", "too long", "no archive", "our code"])
async def test_output_that_no_build_could_leave_is_rejected(saying, tmp_path, monkeypatch, how):
    monkeypatch.setattr(built_archive, "MAX_ARCHIVE_BYTES", 1 << 20)
    said = {
        "escapes": lambda: archive_with(tmp_path, tarfile.TarInfo("files/../../planted")),
        "swells": lambda: archive_with(tmp_path, tarfile.TarInfo("files/big"), bytes(2 << 20)),
        "too long": lambda: wire.BUILT + b"\xff" * 4,
        "no archive": lambda: wire.BUILT + wire.frame(b"not gzip"),
        "our code": lambda: wire.REFUSED + wire.frame(b'["SANDBOX_FAILED", "a", "b"]'),
    }[how]()
    with pytest.raises(RejectionError, match=r"cannot be taken.*BUILD_FAILED"):
        await fetch_build_output(saying(said), RECIPE, tmp_path)
    assert list(tmp_path.rglob("planted")) == []


@pytest.mark.parametrize(
    ("flags", "words"), [(["--cores", 0], "are for sandboxes"), (["--bind", "::"], "pod's IP")]
)
def test_flags_that_do_not_go_with_pods_are_refused(leitai, flags, words):
    template = leitai.write("pod.yaml", "")
    assert words in leitai("serve", "runner", "--pod-template", template, *flags, code=2).stderr
