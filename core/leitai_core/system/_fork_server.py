"""A process that starts bots by forking, so that Python and the SDK are loaded only once.

Run as `python -m leitai_core.system._fork_server SOCKET_FD [MODULE]`, by its spawner. For
each request on the socket it forks a supervisor, which forks the bot. With a MODULE, which the
server has already imported, the bot calls that module's `main`. Without one, it executes its
command. The server exits once the socket is closed and every supervisor has exited.

The server never reads a request or imports a bot's or a game's code, so no bot inherits anything
from an earlier one. It must start no thread and open no gRPC channel: neither survives a fork.
"""

import contextlib
import gc
import importlib
import io
import json
import os
import signal
import socket
import sys

from leitai_core.system import _supervisor

assert sys.platform != "win32"


def main() -> None:
    module = importlib.import_module(sys.argv[2]) if sys.argv[2:] else None
    # A batch's worker ignores Ctrl-C, and its bots should not inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # Otherwise each child's garbage collector would touch, and so copy, all of this memory.
    gc.freeze()
    control, log, request_file = _serve(socket.socket(fileno=int(sys.argv[1])))
    with os.fdopen(request_file, "rb") as file:
        request = json.load(file)
    _supervisor.fork_supervised(control, log, is_timed=request["is_timed"])

    # From here on, this process is the bot.
    command = request["command"]
    os.environ.clear()
    os.environ.update(request["environment"])
    try:
        if request["folder"]:
            os.chdir(request["folder"])
    except OSError as error:
        _supervisor.cannot_run(command, error)
    if module is None:
        _supervisor.execute(command)
    sys.argv = command[command.index(module.__name__) :]
    _reopen_output()
    module.main()


def _serve(runner: socket.socket) -> list[int]:
    """Fork for each request. Only a child returns, with the file descriptors that were sent."""
    with runner, contextlib.suppress(ConnectionError):
        while files := socket.recv_fds(runner, 1, 3)[1]:
            if os.fork() == 0:
                return files
            for file in files:
                os.close(file)
            _reap_children(os.WNOHANG)
            runner.send(b"\0")
    _reap_children(0)
    os._exit(0)


def _reap_children(options: int) -> None:
    with contextlib.suppress(ChildProcessError):
        while os.waitpid(-1, options)[0]:
            pass


def _reopen_output() -> None:
    """Replace `sys.stdout` and `sys.stderr`, which remember whether the old files could seek."""
    for number, name in [(1, "stdout"), (2, "stderr")]:
        old = getattr(sys, name)
        file = io.FileIO(number, "w", closefd=False)
        file.name = old.name
        new = io.TextIOWrapper(file, old.encoding, old.errors, write_through=True)
        vars(new)["mode"] = "w"
        vars(sys).update({name: new, f"__{name}__": new})


if __name__ == "__main__":
    main()
