"""Runs a command under a supervisor, which kills all that it leaves. See `supervised.py`.

Run as `python -m leitai_core.system._run_supervised CONTROL_FD LOG_FD SCRATCH COMMAND...`.
"""

import os
import shutil
import sys
from functools import partial

from leitai_core.system import _supervisor

assert sys.platform != "win32"


def main() -> None:
    control, log, scratch, *command = sys.argv[1:]
    output = os.dup(1)
    # The process that made the folder may be killed before it can delete it.
    delete = partial(shutil.rmtree, scratch, ignore_errors=True)
    _supervisor.fork_supervised(int(control), int(log), is_timed=False, afterwards=delete)
    # The supervisor has sent both outputs to the log, and only standard error belongs there.
    os.dup2(output, 1)
    _supervisor.execute(command)


if __name__ == "__main__":
    main()
