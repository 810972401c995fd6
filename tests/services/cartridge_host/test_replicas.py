"""Several hosts behind one name, as a headless Service has them."""

import asyncio
import contextlib
from collections import Counter

import pytest

from leitai.v1 import cartridge_host_pb2 as pb
from leitai_cartridge_host.host import Host
from leitai_cartridge_host.service import serve_host
from leitai_common.rpc import host_client, server
from leitai_common.rpc.client import Peer
from leitai_common.rpc.drain import Drain
from leitai_common.rpc.host_client import host_stream
from leitai_common.rpc.overload import LoopLagMonitor
from leitai_core.errors import LeitaiError
from leitai_core.wasm.component import Compiler
from tests.support import releases
from tests.support.names import name_of


class Replica(Host):
    def __init__(self, registry):
        super().__init__(registry.client, registry.trusted, Compiler())
        self.labels = Counter()
        self.lag_monitor, self.drain, self.serving = (
            LoopLagMonitor(),
            Drain(),
            contextlib.AsyncExitStack(),
        )

    @contextlib.contextmanager
    def stream(self):
        async def counted(request):
            self.labels[request.label] += 1
            return await invoke(request)

        with super().stream() as invoke:
            yield counted


class Hosts:
    def __init__(self, registry, release, stack):
        self.addresses = []
        self.admission = pb.InvokeRequest(release_digest=release.digest)
        self.call = pb.InvokeRequest(engine_digest=release.engine_digest, label="step", input=b"1")
        self._registry, self._stack, self._port = registry, stack, 0

    async def add(self):
        host, bind = Replica(self._registry), f"127.0.0.{len(self.addresses) + 2}"
        self._stack.callback(host.close)
        self._stack.push_async_exit(host.serving)
        address = await host.serving.enter_async_context(
            serve_host(
                host,
                bind=bind,
                port=self._port,
                token="t",
                lag_monitor=host.lag_monitor,
                drain=host.drain,
            )
        )
        self._port = int(address.rpartition(":")[2])
        self.addresses.append(bind)
        return host

    async def dial(self):
        name = await self._stack.enter_async_context(name_of(self.addresses))
        peer = Peer("cartridge host", f"{name}:{self._port}", "t")
        self.peer = await self._stack.enter_async_context(peer)

    def stream(self, *settings):
        return self._stack.enter_context(host_stream(self.peer, *settings))

    async def call_until(self, condition, *streams):
        while not condition():
            for invoke in streams:
                assert (await invoke(self.call)).output == b"1"
            await asyncio.sleep(0.01)


@pytest.fixture
async def hosts(registry):
    async with contextlib.AsyncExitStack() as stack:
        yield Hosts(registry, await registry.publish(releases.release()), stack)


async def test_running_matches_spread_to_a_new_host_which_loads_the_engine_first(
    hosts, monkeypatch
):
    monkeypatch.setattr(server, "CONNECTION_AGE_MS", 300)
    monkeypatch.setattr(host_client, "MOVE_SECONDS", 0.1)
    old = await hosts.add()
    await hosts.dial()
    failovers = []
    streams = [hosts.stream(30, lambda: failovers.append(1)) for _ in range(3)]
    await hosts.call_until(lambda: old.labels["step"] > 3, *streams)
    new = await hosts.add()
    await hosts.call_until(lambda: new.labels["step"] > 10, *streams)
    assert next(iter(new.labels)) == ""
    before = old.labels["step"]
    await hosts.call_until(lambda: old.labels["step"] > before + 10, *streams)
    assert not failovers


async def test_a_draining_host_serves_its_matches_until_they_have_moved(hosts, monkeypatch):
    monkeypatch.setattr(host_client, "MOVE_SECONDS", 0.05)
    old = await hosts.add()
    await hosts.dial()
    failovers = []
    invoke = hosts.stream(30, lambda: failovers.append(1))
    await invoke(hosts.call)
    draining = asyncio.create_task(old.drain.finish())
    await hosts.call_until(lambda: old.labels["step"] > 30, invoke)
    assert not draining.done()
    new = await hosts.add()
    await hosts.call_until(lambda: draining.done() and new.labels["step"], invoke)
    assert not failovers


async def test_a_call_waits_for_a_host_that_is_yet_to_start_but_not_for_ever(hosts):
    old = await hosts.add()
    await hosts.dial()
    patient, hasty = hosts.stream(120), hosts.stream(0.2)
    await patient(hosts.call)
    await hasty(hosts.call)
    await old.serving.aclose()
    waiting = asyncio.create_task(patient(hosts.call))
    with pytest.raises(LeitaiError, match="SERVICE_UNREACHABLE"):
        await hasty(hosts.call)
    await hosts.add()
    assert (await waiting).output == b"1"


async def test_a_host_that_falls_behind_keeps_its_matches_and_leaves_new_ones_to_others(hosts):
    busy = await hosts.add()
    await hosts.dial()
    running = [hosts.stream() for _ in range(8)]
    for invoke in running:
        assert not (await invoke(hosts.admission)).HasField("failure")
    for _ in range(10):
        busy.lag_monitor.record(0.05)
    assert (await hosts.stream()(hosts.admission)).failure.code == "OVERLOADED"
    assert [(await invoke(hosts.call)).output for invoke in running] == [b"1"] * 8

    free = await hosts.add()
    await hosts.dial()
    while not free.labels:
        await hosts.stream()(hosts.call)
    admitted = busy.labels[""]
    for _ in range(3):
        assert not (await hosts.stream()(hosts.admission)).HasField("failure")
    assert (busy.labels[""], free.labels[""]) == (admitted, 3)
