"""Runs in the guest, inside the control group under test, and prints what it saw as JSON."""

import asyncio
import json
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from leitai_runner.sandbox.delegation import delegated_group

HOG = 'import time; time.sleep(5); held = b"x" * (400 << 20); time.sleep(1000)'
# Its file cache alone would take it over the cap, if the kernel did not reclaim that.
JUST_FITS = """
import pathlib, time
held = b"x" * (85 << 20)
read = 0
for path in pathlib.Path("/usr/lib/modules").rglob("*.ko*"):
    read += len(path.read_bytes())
print(read >> 20)
"""
JUST_OVER = 'import time; held = b"x" * (110 << 20); time.sleep(1000)'


async def run_bots():
    from leitai_runner.confinement import finish
    from leitai_runner.runtimes.custom import find_runtimes
    from leitai_runner.sandbox.plan import PYTHON
    from leitai_runner.sandbox.process import SandboxProcess
    from leitai_runner.sandbox.sandbox import Sandbox

    sandbox, seen = Sandbox(find_runtimes(None), []), {}

    async def run(name, source, meanwhile=None):
        plan = sandbox.plan(sandbox.runtimes["default"], [PYTHON, "-c", source], [], 100)
        with tempfile.TemporaryDirectory() as folder:
            bot = SandboxProcess(plan, Path(folder, "log"))
            await bot.settle()
            if meanwhile:
                await meanwhile(bot._supervisor, Path(plan.cgroup))
            ended = await finish(bot, 900)
        seen[name] = {"code": ended.code, "breach": ended.breach, "fault": ended.fault}
        seen[name] |= {"said": ended.last_lines[-1:], "left": Path(plan.cgroup).exists()}

    async def stop_watching(supervisor, group):
        supervisor.send_signal(signal.SIGSTOP)
        seen["settings"] = [
            (group / f"memory.{each}").read_text().strip() for each in ("max", "swap.max")
        ]
        while (group / "cgroup.procs").read_text():
            await asyncio.sleep(0.5)
        supervisor.send_signal(signal.SIGCONT)

    async def kill(supervisor, group):
        supervisor.kill()

    await run("unwatched", HOG, stop_watching)
    await run("just fits", JUST_FITS)
    await run("just over", JUST_OVER)
    await run("unsupervised", "import time; time.sleep(1000)", kill)
    return seen


if __name__ == "__main__":
    if sys.argv[1:] == ["bots"]:
        seen = asyncio.run(run_bots())
    elif sys.argv[1:] == ["family"]:
        seen = [delegated_group(), json.loads(subprocess.check_output([sys.executable, __file__]))]
    else:
        seen = delegated_group()
    print(json.dumps(seen))
