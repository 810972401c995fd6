"""Runs the `leitai` command and its services for the benchmarks."""

import contextlib
import json
import subprocess
import sys
from collections.abc import Iterator

LEITAI = sys.executable, "-m", "leitai_cli"


def leitai(*arguments: str) -> str:
    return subprocess.run(
        [*LEITAI, *arguments], stdout=subprocess.PIPE, text=True, check=True
    ).stdout


@contextlib.contextmanager
def start_service(service: str, *flags: str) -> Iterator[tuple[int, dict[str, str]]]:
    """Run a service during the block. Yield its process id and its listeners' addresses."""
    command = [*LEITAI, "serve", service, "--port=0", "--json", *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        try:
            assert process.stdout is not None
            yield process.pid, json.loads(process.stdout.readline())
        finally:
            process.terminate()


@contextlib.contextmanager
def serving(service: str, *flags: str, listener: str = "control") -> Iterator[str]:
    with start_service(service, *flags) as (_, addresses):
        yield addresses[listener]
