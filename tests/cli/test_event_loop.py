import signal
import subprocess
import sys

import pytest

AFTERWARDS = """
import asyncio, signal, sys
from leitai_cli.event_loop import run

run(asyncio.sleep(0))
signal.raise_signal(int(sys.argv[1]))
"""
AT_THE_END = """
import signal, sys
from leitai_cli.event_loop import run

async def work():
    signal.raise_signal(int(sys.argv[1]))

run(work())
"""


@pytest.mark.parametrize("script", [AFTERWARDS, AT_THE_END], ids=["afterwards", "at the end"])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_is_still_heard_once_the_work_has_ended(script, number):
    done = subprocess.run([sys.executable, "-c", script, str(int(number))], capture_output=True)
    assert done.returncode == -number
