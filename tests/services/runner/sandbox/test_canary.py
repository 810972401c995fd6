import asyncio
import contextlib
import socket

import pytest

from leitai_common.serving import LOOPBACK
from leitai_runner.sandbox import canary
from leitai_runner.sandbox.relay import connect
from leitai_runner.stage import open_stage


@pytest.fixture
def patient(monkeypatch):
    """A busy machine is not taken for a silent one. Gives a list that grows with each answer."""
    answers, ask = [], canary.Canary._ask
    monkeypatch.setattr(canary, "SILENT_SECONDS", 120)
    monkeypatch.setattr(canary, "_REST_SECONDS", 0.001)
    monkeypatch.setattr(canary.Canary, "_ask", lambda *given: answers.append(ask(*given)))
    return answers


async def test_a_listener_bears_it_and_may_shut_down(patient):
    async with open_stage() as stage:
        asking = canary.Canary(lambda: connect(stage.address))
        async with asyncio.timeout(120):
            while len(patient) < 300:
                await asyncio.sleep(0.01)
    assert await asyncio.to_thread(asking.stop) == (None, [])


@pytest.mark.parametrize("hangs_up", [False, True])
def test_silence_and_a_break_are_noticed(hangs_up):
    with socket.create_server((LOOPBACK, 0)) as listener:
        asking = canary.Canary(lambda: socket.create_connection(listener.getsockname()))
        with contextlib.closing(listener.accept()[0]) as link:
            if hangs_up:
                link.close()
            broken, silences = asking.stop()
    assert (bool(broken), len(silences)) == ((True, 0) if hangs_up else (False, 1))
