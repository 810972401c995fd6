"""A pod's second container: the first process, which starts the bot, watches it, and ends it.

It shares the bot's core and memory, so it imports little. When its runner hangs up or is lost, it
exits, and the kernel kills all that is left.
"""

import contextlib
import json
import os
import socket
import threading
import time
from pathlib import Path

from leitai_runner.pods import wire
from leitai_runner.sandbox import init, supervisor
from leitai_runner.sandbox.plan import BOT, SEAT_SOCKET, Ending, Plan
from leitai_runner.sandbox.relay import connect
from leitai_runner.sandbox.usage import Gauge

_MAX_SEAT_BYTES = 4 << 10
_REACH_SECONDS = 15
_RETRY_SECONDS = 0.2


def run() -> None:
    init.shield()
    plan = Plan(*json.loads(Path(wire.PLAN).read_text()))
    runner, log = wire.await_runner(2)
    address, ticket = json.loads(wire.receive(runner, _MAX_SEAT_BYTES))
    if address and (fault := _out_of_reach(address)):
        log.close()
        ending = Ending(fault=fault)
    else:
        ending = _see_through(plan.seated(address, ticket) if address else plan, runner, log)
    runner.sendall(wire.ENDED + wire.framed(json.dumps(ending).encode()))
    if Path(wire.RECIPE).exists() and not (ending.code or ending.breach or ending.fault):
        _send_built(runner)
    # To close with an order unread would reset the connection, and lose what was sent.
    with contextlib.suppress(OSError):
        runner.shutdown(socket.SHUT_WR)
        while runner.recv(1):
            pass


def _out_of_reach(address: str) -> str | None:
    """A network policy can take seconds to let a new pod out."""
    give_up_at = time.monotonic() + _REACH_SECONDS
    while True:
        try:
            with connect(address):
                return None
        except (OSError, ValueError) as error:
            if time.monotonic() > give_up_at:
                return f"its pod cannot reach the bot listener at {address}: {error}"
        time.sleep(_RETRY_SECONDS)


def _see_through(plan: Plan, runner: socket.socket, log: socket.socket) -> Ending:
    init.furnish(plan)
    seat = socket.socket(socket.AF_UNIX)
    seat.bind(SEAT_SOCKET)
    seat.listen()
    reading, writing = os.pipe()
    inits_end, wardens_end = socket.socketpair(type=socket.SOCK_SEQPACKET)
    # Files and sockets are left to the pod's own limit.
    gauge = Gauge(os.open("/proc", os.O_RDONLY), [], counts_sockets=False)

    def into_the_log() -> None:
        os.dup2(writing, 1)
        os.dup2(writing, 2)

    def serve() -> None:
        with inits_end:
            init.serve(bot, inits_end, runner)

    # First, so that whatever the bot does to its pod, the runner knows that it had started.
    runner.sendall(wire.STARTED)
    bot = init.start(plan, into_the_log)
    threading.Thread(target=serve, daemon=True).start()
    with supervisor.logging(reading, log.detach()):
        return supervisor.watch(plan, gauge, wardens_end, seat)


def _send_built(runner: socket.socket) -> None:
    import msgspec

    from leitai_runner.bots.rejection import RejectionError
    from leitai_runner.uploads.built import pack
    from leitai_runner.uploads.recipe import Recipe

    recipe = msgspec.json.decode(Path(wire.RECIPE).read_bytes(), type=Recipe)
    try:
        kind, message = wire.BUILT, pack(recipe, Path(BOT))
    except RejectionError as error:
        # A file's name need not be valid Unicode.
        told = (error.code, error.cause, error.remedy)
        words = [each.encode(errors="replace").decode()[:1000] for each in told]
        kind, message = wire.REFUSED, json.dumps(words).encode()
    runner.sendall(kind + len(message).to_bytes(wire.LENGTH_BYTES))
    runner.sendall(message)
