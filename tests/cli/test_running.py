import signal
import subprocess
import sys

import pytest

AFTERWARDS = """
import asyncio, signal, sys
from leitai_cli.running import run

run(asyncio.sleep(0))
signal.raise_signal(int(sys.argv[1]))
"""


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_is_still_heard_after_the_loop_has_ended(number):
    done = subprocess.run([sys.executable, "-c", AFTERWARDS, str(int(number))], capture_output=True)
    assert done.returncode == -number
