"""Runs `python -m leitai_cli` in forks of a process that has already imported its libraries.

Those imports are most of what a short command costs. Each fork is a process of its own, which
imports Leitai's own modules afresh, and exits as an interpreter always does.
"""

import atexit
import contextlib
import ctypes
import functools
import gc
import importlib
import io
import json
import os
import runpy
import selectors
import signal
import socket
import subprocess
import sys

MARK = "TEST_RUN_MARK"
"""A variable of 16 characters, by which a test finds the processes that it caused."""
_READ_LATE = (MARK, "LEITAI_", "AWS_", "PATH", "CXX", "PYTEST_CURRENT_TEST")
"""Prefixes of the variables that neither Python nor a library reads before the fork."""
# gRPC survives a fork only until it is first used, so these are imported and never called.
_LIBRARIES = """
    alembic.command alembic.config google.protobuf.json_format grpc.aio grpc_health.v1.health
    grpc_reflection.v1alpha.reflection httpx msgspec nacl.signing platformdirs prometheus_client
    pydantic.fields pydantic.main rich.progress rich.table sqlalchemy.dialects.sqlite typer uvloop
    wasmtime.component
"""


def fork_server_for(variables):
    """None if a command with this environment needs a new interpreter."""
    if sys.platform != "linux":
        return None
    early = _read_early(variables)
    return _fork_server(early) if early == _read_early(os.environ) else None


def _read_early(variables):
    return frozenset(each for each in variables.items() if not each[0].startswith(_READ_LATE))


@functools.cache
def _fork_server(variables):
    server = ForkServer(dict(variables))
    atexit.register(server.close)
    return server


class ForkServer:
    """It ends when its socket closes, so it never outlives the tests."""

    def __init__(self, variables):
        self._socket, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", __file__],
                env={**variables, MARK: "0" * 16},
                stdin=theirs,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
            )
        said = self._process.stdout.readline()
        assert said == "ready\n", said + self._process.stdout.read()

    def close(self):
        self._socket.close()
        self._process.communicate()

    def run(self, arguments, folder, variables):
        """Gives the exit code, the standard output and the standard error."""
        ours, theirs = socket.socketpair()
        readers, writers = zip(os.pipe(), os.pipe(), strict=True)
        with theirs:
            socket.send_fds(self._socket, [b"."], [theirs.fileno(), *writers])
        for writer in writers:
            os.close(writer)
        with ours, ours.makefile("rw") as line:
            request = [arguments, folder, variables]
            print(json.dumps(request, default=os.fspath), file=line, flush=True)
            pid = int(line.readline())
            try:
                output = _read_all(readers)
                return int(line.readline()), *output
            except BaseException:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
                raise


def _read_all(descriptors):
    """The text of each pipe. They are read together, so that neither fills up."""
    with contextlib.ExitStack() as stack, selectors.DefaultSelector() as selector:
        received = [io.BytesIO() for _ in descriptors]
        for each, buffer in zip(descriptors, received, strict=True):
            stack.callback(os.close, each)
            selector.register(each, selectors.EVENT_READ, buffer)
        while selector.get_map():
            for key, _ in selector.select():
                if not key.data.write(os.read(key.fd, 1 << 16)):
                    selector.unregister(key.fd)
                    key.data.seek(0)
    return [io.TextIOWrapper(each).read() for each in received]


def _serve():
    """Returns only in a command's process. Its parent, also a fork, reports how it ends."""
    signal.signal(signal.SIGCHLD, _reap)
    with socket.socket(fileno=os.dup(0)) as requests:
        while True:
            descriptors = socket.recv_fds(requests, 1, 3)[1] or sys.exit()
            if not os.fork():
                break
            for each in descriptors:
                os.close(each)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    caller, *output = descriptors
    for number, each in enumerate([os.open(os.devnull, os.O_RDWR), *output]):
        os.dup2(each, number)
        os.close(each)
    with socket.socket(fileno=caller) as connection, connection.makefile("rw") as line:
        request = json.loads(line.readline())
        if not (pid := os.fork()):
            return request
        print(pid, file=line, flush=True)
        print(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]), file=line, flush=True)
        os._exit(0)


def _reap(*_):
    """Ignoring the signal would do too, but would leave the forks out of the run's CPU time."""
    with contextlib.suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


def _become(arguments, folder, variables):
    # /proc shows the environment that a process started with, so the mark is written over there.
    getenv = ctypes.CDLL(None).getenv
    getenv.restype = ctypes.c_void_p
    ctypes.memmove(getenv(MARK.encode()), variables[MARK].encode(), 16)
    os.environ.clear()
    os.environ.update(variables)
    os.chdir(folder)
    sys.path.insert(0, os.getcwd())  # noqa: PTH109
    sys.argv[1:] = arguments


if __name__ == "__main__":
    gc.disable()
    for library in _LIBRARIES.split():
        importlib.import_module(library)
    gc.freeze()
    gc.enable()
    print("ready", flush=True)
    _become(*_serve())
    runpy.run_module("leitai_cli", run_name="__main__", alter_sys=True)
