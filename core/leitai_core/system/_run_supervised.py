"""Runs a command under a supervisor, which kills all that it leaves. See `supervised.py`.

Run as `python -m leitai_core.system._run_supervised CONTROL_FD LOG_FD COMMAND...`.
"""

import os
import sys

from leitai_core.system import _supervisor

assert sys.platform != "win32"


def main() -> None:
    control, log, *command = sys.argv[1:]
    output = os.dup(1)
    _supervisor.fork_supervised(int(control), int(log), is_timed=False)
    # The supervisor has sent both outputs to the log, and only standard error belongs there.
    os.dup2(output, 1)
    _supervisor.execute(command)


if __name__ == "__main__":
    main()
