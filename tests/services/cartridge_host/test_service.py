import asyncio
import contextlib
import sqlite3

import pytest
from prometheus_client import REGISTRY

from leitai.v1 import cartridge_host_pb2 as pb
from leitai_cartridge_host.host import Host
from leitai_cartridge_host.service import serve_host
from leitai_common.rpc.client import Peer
from leitai_common.rpc.host_client import host_stream
from leitai_core.keys import TrustFile
from leitai_core.wasm.ceilings import MIB, Ceilings
from leitai_core.wasm.component import Compiler
from tests.support import components as c
from tests.support import releases


@pytest.fixture
async def start_host(registry):
    """Starts a host on a socket, and gives a function that opens a stream to it."""
    async with contextlib.AsyncExitStack() as stack:

        async def start(trusted=registry.trusted, **ceilings):
            host = Host(registry.client, trusted, Compiler(Ceilings(**ceilings)))
            stack.callback(host.close)
            serving = serve_host(host, bind="127.0.0.1", port=0, token="t")
            peer = Peer("cartridge host", await stack.enter_async_context(serving), "t")
            await stack.enter_async_context(peer)
            return lambda: stack.enter_context(host_stream(peer))

        yield start


def request(release, text=b"[1]", label="step", **more):
    return pb.InvokeRequest(engine_digest=release.engine_digest, label=label, input=text, **more)


def calls(outcome):
    labels = {"label": "step", "outcome": outcome}
    return REGISTRY.get_sample_value("leitai_host_calls_total", labels) or 0


@pytest.mark.parametrize(
    ("wasm", "code", "tries"),
    [
        (c.LOOPS, "CALL_TIMED_OUT", 2),
        (c.EATS_MEMORY, "OUT_OF_MEMORY", 1),
        (c.TRAPS, "TRAPPED", 1),
        (c.ANSWERS_TOO_MUCH, "RESPONSE_TOO_LARGE", 1),
        (c.ANSWERS_NON_JSON, "RESPONSE_NOT_JSON", 1),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_only_a_timeout_is_retried_and_the_stream_lives_on(
    registry, start_host, wasm, code, tries
):
    release = await registry.publish(releases.release(wasm))
    invoke = (await start_host(time_ms=500))()
    await invoke(request(release))
    before = calls(code)
    failure = (await invoke(request(release, c.MISBEHAVE))).failure
    assert (failure.code, failure.blame) == (code, pb.BLAME_CARTRIDGE)
    assert calls(code) - before == tries
    assert (await invoke(request(release))).output == b"[1]"


async def test_a_cartridge_cannot_get_a_retry_by_naming_a_timeout(registry, start_host):
    release = await registry.publish(releases.release(c.refusing("CALL_TIMED_OUT")))
    before = calls("REFUSED")
    response = await (await start_host())()(request(release, c.MISBEHAVE))
    assert response.failure.blame == pb.BLAME_INPUT
    assert calls("REFUSED") - before == 1


async def test_bad_requests_have_their_codes(registry, start_host):
    release = await registry.publish(releases.release())
    invoke = (await start_host())()
    for bad, code in [
        (request(release, label="cheat"), "FUNCTION_UNKNOWN"),
        (request(release, b" " * (5 * MIB)), "REQUEST_TOO_LARGE"),
        (request(release, then_observe=True), "RESPONSE_BAD_SHAPE"),
        (request(releases.release(b"never published")), "ENGINE_UNKNOWN"),
    ]:
        assert (await invoke(bad)).failure.code == code


async def test_observe_is_given_the_state_alone(registry, start_host):
    release = await registry.publish(releases.release())
    answer = b'{"done": [false], "wave_state": "AAAA"}'
    response = await (await start_host())()(request(release, answer, then_observe=True))
    assert (response.output, response.observed) == (answer, b'{"wave_state":"AAAA"}')


async def test_a_component_with_imports_is_refused_while_others_play_on(registry, start_host):
    bad = await registry.publish(releases.release(c.IMPORTS, "bad"))
    good = await registry.publish(releases.release())
    invoke = (await start_host())()
    failure = (await invoke(request(bad))).failure
    assert failure.code == "IMPORTS_REFUSED"
    assert "wasi:clocks" in failure.message
    assert (await invoke(request(good))).output == b"[1]"


async def test_the_host_goes_by_its_own_keys_and_reloads_them(registry, start_host, tmp_path):
    release = await registry.publish(releases.release())
    own = TrustFile(tmp_path / "host.txt")
    invoke = (await start_host(own))()
    assert (await invoke(request(release))).failure.code == "SIGNATURE_UNTRUSTED"
    own.add(registry.key.public)
    assert (await invoke(request(release))).output == b"[1]"


@pytest.mark.parametrize("column", ["of_engine", "of_release"])
async def test_a_signature_changed_in_the_registry_is_caught(registry, start_host, column):
    release = await registry.publish(releases.release())
    with contextlib.closing(sqlite3.connect(registry.folder / "registry.db")) as database, database:
        database.execute(f"UPDATE signatures SET {column} = ?", [registry.key.sign(b"other")])
    invoke = (await start_host())()
    assert (await invoke(request(release))).failure.code == "SIGNATURE_INVALID"
    await registry.publish(release)
    assert (await invoke(request(release))).output == b"[1]"


@pytest.mark.parametrize("path", ["game.wasm", "plugin.json"])
async def test_a_file_swapped_in_the_registry_is_caught(registry, start_host, path):
    release = await registry.publish(releases.release())
    blob = registry.folder / "blobs" / release.digests[path].replace(":", "/")
    blob.write_bytes(releases.files(c.TRAPS, "other")[path])
    invoke = (await start_host())()
    assert (await invoke(request(release))).failure.code == "DIGEST_MISMATCH"
    await registry.publish(release)
    assert (await invoke(request(release))).output == b"[1]"


async def test_a_long_call_stalls_no_other_stream(registry, start_host):
    release = await registry.publish(releases.release(c.LOOPS))
    stream = await start_host(time_ms=2000)
    quick = stream()
    await quick(request(release))
    before = calls("CALL_TIMED_OUT")
    slow = asyncio.create_task(stream()(request(release, c.MISBEHAVE)))
    for _ in range(50):
        assert (await quick(request(release))).output == b"[1]"
    assert calls("CALL_TIMED_OUT") - before < 2
    assert (await slow).failure.code == "CALL_TIMED_OUT"


async def test_calls_over_the_ceiling_wait_and_then_are_refused(registry, start_host, monkeypatch):
    # Or the stream would go on to try another host.
    monkeypatch.setattr("leitai_common.rpc.host_client._TRIES", 1)
    release = await registry.publish(releases.release(c.LOOPS))
    stream = await start_host(time_ms=700, calls_at_once=1)
    crowd = await asyncio.gather(*(stream()(request(release)) for _ in range(8)))
    assert [response.output for response in crowd] == [b"[1]"] * 8

    hogs = await asyncio.gather(*(stream()(request(release, c.MISBEHAVE)) for _ in range(2)))
    assert sorted(each.failure.code for each in hogs) == ["CALL_TIMED_OUT", "TOO_MANY_CALLS"]
    assert (await stream()(request(release))).output == b"[1]"
