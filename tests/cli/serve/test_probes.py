"""A service's health probes, before it has started."""

import subprocess
import sys

import httpx

from tests.support.storage import free_ports

WAITS_TO_START = """
import asyncio, contextlib, sys
from leitai_cli.serve.service_process import ServiceProcess

@contextlib.asynccontextmanager
async def service():
    print("waiting", flush=True)
    await asyncio.to_thread(input)
    yield {}

process = ServiceProcess("slow", "127.0.0.1", 0, int(sys.argv[1]), None, None)
process.serve(service(), 0, "text", True)
"""


def test_a_service_that_waits_to_start_is_alive_and_not_ready():
    [port] = free_ports(1)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with (
        subprocess.Popen([sys.executable, "-c", WAITS_TO_START, str(port)], **pipes) as service,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False) as http,
    ):

        def answers():
            return [http.get(path).status_code for path in ("healthz", "metrics", "readyz")]

        try:
            assert service.stdout.readline() == "waiting\n"
            assert answers() == [200, 200, 503]
            print(file=service.stdin, flush=True)
            assert "metrics" in service.stdout.readline()
            assert answers() == [200, 200, 200]
        finally:
            service.kill()
