"""PID 1 of a pod's main container: starts the bot, enforces its limits, and reports its exit.

It shares the bot's core and memory, so it imports little. When its runner disconnects or is lost,
it exits, and the kernel kills all that is left.
"""

import contextlib
import json
import os
import socket
import threading
import time
from pathlib import Path

from leitai_core.system.cpu_wait import thread_ids
from leitai_runner.pods import wire
from leitai_runner.sandbox import init, seccomp, supervisor
from leitai_runner.sandbox.plan import BOT, SEAT_SOCKET, ExitReport, Plan
from leitai_runner.sandbox.relay import Relay, connect
from leitai_runner.sandbox.usage import pod_meter

_MAX_SEAT_BYTES = 4 << 10
_REACH_SECONDS = 15
_RETRY_SECONDS = 0.2


def run() -> None:
    init.protect_init()
    plan = Plan(*json.loads(Path(wire.PLAN).read_text()))
    runner, log = wire.accept_runner(2)
    address, ticket = json.loads(wire.receive(runner, _MAX_SEAT_BYTES))
    if address and (fault := _check_reachable(address)):
        log.close()
        report = ExitReport(fault=fault)
    else:
        report = _run_bot(plan.with_seat(address, ticket) if address else plan, runner, log)
    runner.sendall(wire.ENDED + wire.frame(json.dumps(report).encode()))
    if Path(wire.RECIPE).exists() and not (report.code or report.breach or report.fault):
        _send_built(runner)
    # Closing with a command unread would reset the connection, and lose what was sent.
    with contextlib.suppress(OSError):
        runner.shutdown(socket.SHUT_WR)
        while runner.recv(1):
            pass


def _check_reachable(address: str) -> str | None:
    """Return why `address` is unreachable, or None. A network policy can take seconds to apply."""
    give_up_at = time.monotonic() + _REACH_SECONDS
    while True:
        try:
            with connect(address):
                return None
        except (OSError, ValueError) as error:
            if time.monotonic() > give_up_at:
                return f"its pod cannot reach the bot listener at {address}: {error}"
        time.sleep(_RETRY_SECONDS)


def _run_bot(plan: Plan, runner: socket.socket, log: socket.socket) -> ExitReport:
    init.populate_folders(plan)
    seat = socket.socket(socket.AF_UNIX)
    seat.bind(SEAT_SOCKET)
    seat.listen()
    reading, writing = os.pipe()
    init_end, supervisor_end = socket.socketpair(type=socket.SOCK_SEQPACKET)
    reports: list[ExitReport] = []

    def prepare_bot() -> None:
        os.dup2(writing, 1)
        os.dup2(writing, 2)
        # gVisor lets a process kill PID 1, and the id of any of its threads will do for that.
        seccomp.shield_from_signals(thread_ids(1))

    def watch() -> None:
        with supervisor_end:
            reports.append(supervisor.watch(plan, meter, supervisor_end, relay))

    meter = pod_meter()
    # Sent first, so that whatever the bot does to its pod, the runner knows that it started.
    runner.sendall(wire.STARTED)
    with contextlib.ExitStack() as stack:
        # A thread that started after this block would not be shielded from the bot's signals.
        with init.starting(plan, prepare_bot) as bot:
            stack.enter_context(supervisor.logging(reading, log.detach()))
            relay = Relay(seat, plan.seat_address) if plan.seat_address else None
            watching = threading.Thread(target=watch, daemon=True)
            watching.start()
        init.serve(bot, init_end, runner)
        watching.join()
    return reports[0]


def _send_built(runner: socket.socket) -> None:
    import msgspec

    from leitai_core.rejection import RejectionError
    from leitai_runner.uploads.built_archive import pack
    from leitai_runner.uploads.recipe import Recipe

    recipe = msgspec.json.decode(Path(wire.RECIPE).read_bytes(), type=Recipe)
    try:
        kind, message = wire.BUILT, pack(recipe, Path(BOT))
    except RejectionError as error:
        # A file's name need not be valid Unicode.
        fields = (error.code, error.cause, error.remedy)
        words = [each.encode(errors="replace").decode()[:1000] for each in fields]
        kind, message = wire.REFUSED, json.dumps(words).encode()
    runner.sendall(kind + len(message).to_bytes(wire.LENGTH_BYTES))
    runner.sendall(message)
