"""A pod's first container: lays out the files, and the runtime as a sandbox would show it."""

import asyncio
import json
import socket
import sys
import tarfile
from collections.abc import Mapping
from pathlib import Path

import msgspec

from leitai_core.errors import LeitaiError
from leitai_runner.bots.program import Program
from leitai_runner.pods import wire
from leitai_runner.pods.orders import MAX_BYTES, Order, Receipt
from leitai_runner.runtimes.runtime import Runtime
from leitai_runner.runtimes.sdk_dependencies import Supplies
from leitai_runner.sandbox.plan import BOT, OURS, RELEASE, Plan
from leitai_runner.sandbox.planning import for_build, for_seat, plan_for

_ONE_CORE = dict.fromkeys(("GOMAXPROCS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
"""A pod may see all of its node's cores, and these would start a thread for each."""
_OUR_THREADS = 8
"""They are counted with the bot's."""


def receive(runtimes: Mapping[str, Runtime], supplies: Supplies) -> None:
    [runner] = wire.await_runner(1)
    with runner:
        order = msgspec.json.decode(wire.receive(runner, MAX_BYTES), type=Order)
        if (runtime := runtimes.get(order.runtime)) is None:
            sys.exit(f"This image lacks the runtime {order.runtime!r}.")
        names = _take_files(runner)
        plan, shortage = plan_for(runtime, order.command, order.memory_mib), None
        if order.recipe:
            plan = for_build(plan)
            Path(wire.RECIPE).write_bytes(msgspec.json.encode(order.recipe))
            try:
                plan = asyncio.run(supplies.add_to(plan, runtime, names))
            except LeitaiError as error:
                shortage = error.message
        else:
            plan = for_seat(plan, Program("", order.command, Path(RELEASE)))
        _lay_out(plan)
        runner.sendall(wire.framed(msgspec.json.encode(Receipt(dict(runtimes), shortage))))


def _take_files(runner: socket.socket) -> set[str]:
    """Gives the names of the bot's."""
    with runner.makefile("rb") as stream, tarfile.open(fileobj=stream, mode="r|") as archive:
        # The runner has packed real folders, so nothing lies beyond a link.
        archive.extraction_filter = lambda member, _: member
        archive.extractall("/")
        paths = [Path("/", each.name) for each in archive.getmembers() if each.isfile()]
        stream.read()
    return {str(path.relative_to(BOT)) for path in paths if path.is_relative_to(BOT)}


def _lay_out(plan: Plan) -> None:
    """All that the plan has outside OURS is in the image already."""

    def made_room(path: str) -> bool:
        if is_ours := Path(path).is_relative_to(OURS):
            Path(path).parent.mkdir(parents=True, exist_ok=True)
        return is_ours

    for path, target in (plan.shown | plan.links).items():
        if made_room(path):
            Path(path).symlink_to(target)
    for path, text in plan.texts.items():
        if made_room(path):
            Path(path).write_text(text)
            Path(path).chmod(0o755)
    plan = plan._replace(variables=_ONE_CORE | plan.variables, threads=plan.threads + _OUR_THREADS)
    Path(wire.PLAN).write_text(json.dumps(plan))
