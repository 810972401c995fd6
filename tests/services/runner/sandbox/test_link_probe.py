import asyncio
import contextlib
import socket

import pytest

from leitai_common.rpc.server import LOOPBACK
from leitai_runner.fake_referee import open_stage
from leitai_runner.sandbox import link_probe
from leitai_runner.sandbox.relay import connect


@pytest.fixture
def patient(monkeypatch):
    """A busy machine is not taken for a silent one. Gives a list that grows with each answer."""
    answers, ask = [], link_probe.Canary._ask
    monkeypatch.setattr(link_probe, "SILENT_SECONDS", 120)
    monkeypatch.setattr(link_probe, "_REST_SECONDS", 0.001)
    monkeypatch.setattr(link_probe.Canary, "_ask", lambda *given: answers.append(ask(*given)))
    return answers


async def test_a_listener_bears_it_and_may_shut_down(patient):
    async with open_stage() as stage:
        asking = link_probe.Canary(lambda: connect(stage.address))
        async with asyncio.timeout(120):
            while len(patient) < 300:
                await asyncio.sleep(0.01)
    assert await asyncio.to_thread(asking.stop) == (None, [])


@pytest.mark.parametrize("hangs_up", [False, True])
def test_silence_and_a_break_are_noticed(hangs_up):
    with socket.create_server((LOOPBACK, 0)) as listener:
        asking = link_probe.Canary(lambda: socket.create_connection(listener.getsockname()))
        with contextlib.closing(listener.accept()[0]) as link:
            if hangs_up:
                link.close()
            broken, silences = asking.stop()
    assert (bool(broken), len(silences)) == ((True, 0) if hangs_up else (False, 1))
