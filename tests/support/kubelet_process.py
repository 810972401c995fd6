"""A container's command, as the first process of a bubblewrap sandbox."""

import contextlib
import json
import os
import shutil
import subprocess


def sandbox(shown, writable, *, user=0, workdir="/", read_only=True):
    """The start of a command line. It sees only those folders, but has the machine's network."""
    command = [shutil.which("bwrap"), "--unshare-user", "--unshare-pid", "--unshare-ipc"]
    command += ["--as-pid-1", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
    command += ["--uid", user, "--gid", user, "--proc", "/proc", "--dev", "/dev", "--dir", "/tmp"]
    for path, source in sorted((shown | writable).items()):
        command += ["--bind" if path in writable else "--ro-bind", source, path]
    command += ["--dir", workdir, "--chdir", workdir]
    return [str(each) for each in command + ["--remount-ro", "/"] * read_only]


class Process:
    """It ends with the thread that started it."""

    def __init__(self, box, command, variables, log):
        self.log = log
        reading, writing = os.pipe()
        with log.open("a") as output, os.fdopen(reading) as information:
            self._outer = subprocess.Popen(
                [*box, "--info-fd", str(writing), "--", *command],
                env=variables,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                pass_fds=[writing],
            )
            os.close(writing)
            told = information.read()
        assert told, log.read_text()
        self.pid = json.loads(told)["child-pid"]

    def exit_code(self, within=0):
        with contextlib.suppress(subprocess.TimeoutExpired):
            return self._outer.wait(within)

    def signal(self, number):
        if self._outer.poll() is None:
            with contextlib.suppress(ProcessLookupError):
                os.kill(self.pid, number)
