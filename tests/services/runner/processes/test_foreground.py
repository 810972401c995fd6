import asyncio
import subprocess

import psutil

from leitai_runner.bots.program import Program
from leitai_runner.processes.foreground import in_foreground
from tests.support.command import is_alive, wait_until


async def test_a_child_that_has_just_exited_does_not_spare_the_others(tmp_path, monkeypatch):
    with subprocess.Popen(["true"]) as brief:
        gone = psutil.Process(brief.pid)
    children = psutil.Process.children
    monkeypatch.setattr(
        psutil.Process, "children", lambda self, **how: [gone, *children(self, **how)]
    )
    command = ["sh", "-c", "sleep 100 & echo $! > draft; mv draft pid; wait"]

    async with in_foreground(Program("", command, tmp_path, folder=tmp_path), "", "", quiet=False):
        await asyncio.to_thread(wait_until, (tmp_path / "pid").exists)
        child = psutil.Process(int((tmp_path / "pid").read_text()))

    wait_until(lambda: not is_alive(child), seconds=60)
