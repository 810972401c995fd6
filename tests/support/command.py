"""Runs the `leitai` command as a user would."""

import contextlib
import json
import os
import re
import secrets
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import psutil

from leitai_core.system.files import link
from tests.support.fork_server import MARK, fork_server_for

ROOT = Path(__file__).parents[2]
PATIENT = ("--turn-ms", 60_000, "--startup-ms", 120_000)
"""Limits that no bot misses because the machine is busy."""
_PROGRAM = (sys.executable, "-m", "leitai_cli")
_GROUPS = ("admin", "board", "cartridge", "keys", "model", "new", "serve")
_started_cold = set()


class Leitai:
    """Calling it forks a process from `fork_server.py`. `start` starts a new interpreter."""

    def __init__(self, folder, program=_PROGRAM, **variables):
        self.folder = folder
        self.program = program
        self.variables = {MARK: secrets.token_hex(8), **variables}
        self._started = []

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        for process in self._started:
            with process:
                process.kill()

    def __call__(self, *arguments, code=0, cold=False, **variables):
        """A `cold` run has a new interpreter, and so its own seed for hashes."""
        words, environment = [*map(str, arguments)], {**os.environ, **self.variables, **variables}
        is_cold = cold or self.program != _PROGRAM or (code == 0 and _is_first_run(words))
        if is_cold or not (server := fork_server_for(environment)):
            process = self.start(*words, **variables)
            stdout, stderr = process.communicate()
            exit_code = process.returncode
        else:
            exit_code, stdout, stderr = server.run(words, self.folder, environment)
        assert exit_code == code, stdout + stderr
        assert not re.search(r"leitai_cli[/\\]", stderr), f"a traceback of ours:\n{stderr}"
        return subprocess.CompletedProcess(arguments, code, stdout, without_progress(stderr))

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options).stdout)

    def start(self, *arguments, stderr=subprocess.PIPE, **variables):
        process = subprocess.Popen(
            [*self.program, *map(str, arguments)],
            cwd=self.folder,
            env={**os.environ, **self.variables, **variables},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=stderr,
            encoding="utf-8",
        )
        self._started.append(process)
        return process

    def serve(self, *arguments):
        """Start a service on any free port. Gives its process, with its `addresses`."""
        with (self.folder / f"{arguments[0]}.log").open("a") as log:
            process = self.start(
                "serve", arguments[0], "--port", 0, *arguments[1:], "--json", stderr=log
            )
        process.addresses = json.loads(process.stdout.readline())
        return process

    def write(self, name, source):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(textwrap.dedent(source).encode())
        return name

    def bot(self, name, on_tick="pass", *, on_import=""):
        """Write a Python bot around the body of its `on_tick`."""
        body = textwrap.indent(textwrap.dedent(on_tick), " " * 8)
        return self.write(
            name,
            "import os, pathlib, subprocess, sys, time\nfrom leitai import Bot\n"
            f"{textwrap.dedent(on_import)}\n"
            f"class Mine(Bot):\n    def on_tick(self, g):\n{body}\n",
        )

    def replay(self, report):
        return json.loads((self.folder / report["replay"]).read_bytes())

    def survivors(self):
        """Every process that descends from a command run here, wherever it has hidden since."""
        return [
            process
            for process in psutil.process_iter(["environ", "status"])
            if (process.info["environ"] or {}).get(MARK) == self.variables[MARK]
            and process.info["status"] != psutil.STATUS_ZOMBIE
        ]


def _is_first_run(words):
    """Each command runs cold once, which shows that it imports all that it uses."""
    command = tuple(words[: 2 if words and words[0] in _GROUPS else 1])
    is_first = command not in _started_cold
    _started_cold.add(command)
    return is_first


def new_home(folder):
    """For LEITAI_HOME. It is empty, except for the engines that this run has compiled."""
    folder.mkdir(mode=0o700, exist_ok=True)
    if not (folder / "compiled").exists():
        share_compiled(Path(os.environ["LEITAI_HOME"]), folder)
    return str(folder)


def share_compiled(source, home):
    # On a drive with no links, the engines are only compiled again.
    with contextlib.suppress(OSError):
        link((source / "compiled").resolve(), home / "compiled")


def without_progress(stderr):
    """How many lines of progress there are depends on how busy the machine is."""
    return re.sub(r"(?m)^(starting: |tick \d|replay \d).*\n", "", stderr)


def is_alive(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def wait_until(condition, seconds=120):
    give_up = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < give_up, "it never happened"
        time.sleep(0.02)


def the_match(replay):
    """What two replays have in common when they are the same match."""
    turns = [
        [turn and (turn["view_digest"], turn["action"]) for turn in tick]
        for tick in replay["ticks"]
    ]
    return turns, [replay[key] for key in ("deltas", "ranks", "scores", "reason", "turns")]
