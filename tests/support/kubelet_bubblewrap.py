"""A container runtime that needs neither root nor an image: each container is a bubblewrap sandbox.

It shows this machine's programs and this checkout, and has the machine's loopback, where each pod
has an address of its own. Users, resource limits and seccomp profiles are not enforced.
"""

import contextlib
import ipaddress
import itertools
import json
import os
import secrets
import shutil
import subprocess
import sys
from pathlib import Path

from leitai_authoring.game.build.toolchain import tools_folder
from tests.support.command import ROOT

# Those of the machine's settings that its programs need, and that say nothing of it.
_SETTINGS = ("alternatives", "ld.so.cache", "java-*", "ssl/certs", "ssl/openssl.cnf")


class Bubblewrap:
    host = "127.0.0.1"
    image = "leitai-bots:test"

    def __init__(self):
        paths = [Path(each) for each in ("/usr", "/bin", "/lib", "/lib64", "/sbin")]
        paths += [Path(sys.base_prefix), Path(sys.prefix), ROOT]
        paths += [path for pattern in _SETTINGS for path in Path("/etc").glob(pattern)]
        self.folders = {str(path): path for path in paths if path.exists()}
        self.folders["/opt/venv"] = Path(sys.prefix)
        self.variables = {
            "PATH": "/opt/venv/bin:/usr/local/bin:/usr/bin:/bin",
            "LANG": "C.UTF-8",
            "LEITAI_TOOLS": "/opt/tools",
        }
        first = ipaddress.ip_address(f"127.{1 + secrets.randbelow(250)}.{secrets.randbelow(250)}.1")
        self._addresses = (str(first + each) for each in itertools.count())

    def has_image(self, name):
        return name == self.image

    def prepare_image(self, programs):
        """The Dockerfile's last step, but with no Go, whose SDK takes a minute to compile."""
        programs.mkdir()
        for tool in ("node", "npm"):
            (programs / tool).symlink_to(shutil.which(tool, path=self.variables["PATH"]))
        prepare = [sys.executable, "-m", "leitai_cli.pod", "prepare"]
        subprocess.run(prepare, env=os.environ | {"PATH": str(programs)}, check=True)
        self.folders[self.variables["LEITAI_TOOLS"]] = tools_folder()

    def new_address(self):
        return next(self._addresses)

    def pod_sandbox(self, pod):
        return contextlib.nullcontext()

    def start(self, pod, container, log):
        user = container.security["runAsUser"]
        command = [shutil.which("bwrap"), "--unshare-user", "--unshare-pid", "--unshare-ipc"]
        command += ["--as-pid-1", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
        command += ["--unshare-uts", "--hostname", pod.hostname]
        command += ["--uid", user, "--gid", user, "--proc", "/proc", "--dev", "/dev"]
        for path, source in sorted((self.folders | container.shown | container.writable).items()):
            command += ["--bind" if path in container.writable else "--ro-bind", source, path]
        command += ["--chdir", container.workdir or "/", "--remount-ro", "/"]
        arguments = [*container.command, *container.arguments]
        return _Process(command, arguments, self.variables | container.variables, log)


class _Process:
    """It ends with the thread that started it."""

    is_oom_killed = False

    def __init__(self, box, command, variables, log):
        reading, writing = os.pipe()
        with log.open("a") as output, os.fdopen(reading) as information:
            self._outer = subprocess.Popen(
                [*map(str, box), "--info-fd", str(writing), "--", *command],
                env=variables,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                pass_fds=[writing],
            )
            os.close(writing)
            told = information.read()
        assert told, log.read_text()
        self._pid = json.loads(told)["child-pid"]

    def exit_code(self, within=0):
        with contextlib.suppress(subprocess.TimeoutExpired):
            return self._outer.wait(within)

    def signal(self, number):
        if self._outer.poll() is None:
            with contextlib.suppress(ProcessLookupError):
                os.kill(self._pid, number)
