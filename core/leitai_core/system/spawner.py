"""Starts unsandboxed bots, each under a supervisor that logs it and kills all that it leaves.

The supervisor reads lines on a control socket. It answers `pause` and `resume` with `done`. Any
other line has the two times of a `CpuWaitQuery`, and its answer is how long the bot has `waited`
for the CPU, or an `estimate` of that. When the bot exits, or the socket closes (as it does if the
runner dies), the bot's whole process tree is killed. The last line is `exit`, with the exit code,
CPU milliseconds and peak memory in bytes.
"""

import sys

if sys.platform == "win32":
    from leitai_core.system._job_spawner import Spawner
else:
    from leitai_core.system._fork_spawner import Spawner

__all__ = ["Spawner"]
