import asyncio
import contextlib
import socket

import pytest

from leitai_common.rpc.addresses import LOOPBACK
from leitai_runner.fake_referee import open_fake_referee
from leitai_runner.sandbox import link_probe
from leitai_runner.sandbox.relay import connect


@pytest.fixture
def patient(monkeypatch):
    """A busy machine is not taken for a silent one. Gives a list that grows with each answer."""
    answers, ping = [], link_probe.LinkProbe._ping
    monkeypatch.setattr(link_probe, "SILENT_SECONDS", 120)
    monkeypatch.setattr(link_probe, "_INTERVAL_SECONDS", 0.001)
    monkeypatch.setattr(link_probe.LinkProbe, "_ping", lambda *given: answers.append(ping(*given)))
    return answers


async def test_a_listener_bears_it_and_may_shut_down(patient):
    async with open_fake_referee() as fake:
        probe = link_probe.LinkProbe(lambda: connect(fake.address))
        async with asyncio.timeout(120):
            while len(patient) < 300:
                await asyncio.sleep(0.01)
    assert await asyncio.to_thread(probe.stop) == (None, [])


@pytest.mark.parametrize("hangs_up", [False, True])
def test_silence_and_a_break_are_noticed(hangs_up):
    with socket.create_server((LOOPBACK, 0)) as listener:
        probe = link_probe.LinkProbe(lambda: socket.create_connection(listener.getsockname()))
        with contextlib.closing(listener.accept()[0]) as link:
            if hangs_up:
                link.close()
            broken, silences = probe.stop()
    assert (bool(broken), len(silences)) == ((True, 0) if hangs_up else (False, 1))
