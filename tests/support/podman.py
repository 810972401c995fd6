"""Podman, with the images of `tools.images` and a store of containers that ends with the test."""

import contextlib
import json
import os
import subprocess
import tempfile
from pathlib import Path

from tools import images

HOST = "10.89.0.1"
"""Where containers reach the tests' own servers. `scripts/own-network` makes it."""


class Podman:
    def __init__(self, folder):
        self.folder = folder
        # After a memory kill, Podman leaves a file named `oom` in its working directory.
        self._options = {"env": os.environ | images.environment(folder), "cwd": folder}

    def __call__(self, *arguments, check=True):
        command = ["podman", *map(str, arguments)]
        done = subprocess.run(command, **self._options, capture_output=True, text=True)
        assert done.returncode == 0 or not check, f"{command}\n{done.stdout}{done.stderr}"
        return done.stdout.strip()

    def start(self, *arguments, log):
        with log.open("a") as output:
            streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
            return subprocess.Popen(["podman", *map(str, arguments)], **self._options, **streams)

    def inspect(self, container):
        return json.loads(self("container", "inspect", container))[0]


@contextlib.contextmanager
def own_podman():
    # Podman makes bridges and firewall rules, which must never reach the machine's own network.
    listed = subprocess.check_output(["ip", "address", "show", "lo"], text=True)
    assert f" {HOST}/" in listed, "Run this with scripts/test-containers."
    # A container's clean-up process may still be writing there when the test ends.
    with tempfile.TemporaryDirectory(prefix="leitai-podman-", ignore_cleanup_errors=True) as folder:
        podman = Podman(Path(folder))
        try:
            yield podman
        finally:
            podman("rm", "--all", "--force", "--time=0")
