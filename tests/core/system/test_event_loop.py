import socket
import subprocess
import sys

import pytest

OUTLIVES_ITS_LOOP = """
import asyncio, sys, time, grpc
from leitai_core.system.event_loop import run

async def connect(channels):
    channel = grpc.aio.insecure_channel(sys.argv[1], [("grpc.enable_http_proxy", 0)])
    channels.append(channel)
    channel.get_state(try_to_connect=True)
    await asyncio.sleep(0.5)
    channels.append(asyncio.create_task(channel.wait_for_state_change(channel.get_state())))
    await asyncio.sleep(0.1)

run(connect(kept := []))
print(flush=True)
sys.stdin.read()
time.sleep(2)
"""


@pytest.mark.windows
def test_grpc_survives_an_event_for_a_loop_that_has_closed():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        process = subprocess.Popen([sys.executable, "-c", OUTLIVES_ITS_LOOP, address], **pipes)
        process.stdout.readline()
        silent.accept()[0].close()
    try:
        assert b"Event loop is closed" not in process.communicate(timeout=200)[1]
    finally:
        process.kill()
    assert process.returncode == 0
