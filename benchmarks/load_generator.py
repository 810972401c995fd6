"""Plays many matches at once on real services, for the load, soak and growth benchmarks.

Every match repeats one recorded game, whose actions the seats send again. So the services do a real
match's work, and no CPU is spent on bots.
"""

import asyncio
import contextlib
import json
import os
import tempfile
import urllib.request
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import grpc
import psutil
from prometheus_client.parser import text_string_to_metric_families

from benchmarks.command import leitai, start_service
from leitai.v1 import referee_pb2 as control
from leitai.v1 import seat_pb2 as pb
from leitai.v1.referee_pb2_grpc import RefereeServiceStub
from leitai.v1.seat_pb2_grpc import SeatServiceStub
from leitai_common.rpc.client import Peer
from leitai_common.rpc.overload import OVERLOADED
from leitai_core.errors import LeitaiError

TICK_SECONDS = 0.2
ON_TIME_SECONDS = 0.02
_TOKEN = "benchmark"
_NO_LIMIT = "--max-matches=100000", "--max-realtime-matches=100000"
_OWN_CONNECTION = [("grpc.use_local_subchannel_pool", 1)]


@dataclass(frozen=True)
class Service:
    process: psutil.Process
    addresses: dict[str, str]

    def samples(self) -> dict[tuple[str, str], float]:
        """Return the service's metrics, summed by name and histogram bucket."""
        with urllib.request.urlopen(self.addresses["metrics"]) as page:
            families = text_string_to_metric_families(page.read().decode())
        totals: dict[tuple[str, str], float] = defaultdict(float)
        for sample in (each for family in families for each in family.samples):
            totals[sample.name, sample.labels.get("le", "")] += sample.value
        return totals


@contextlib.contextmanager
def new_home() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"LEITAI_HOME": folder, "LEITAI_TOKEN": _TOKEN, "LEITAI_DRAIN_SECONDS": "0"}
        yield Path(folder)


@contextlib.contextmanager
def services() -> Iterator[dict[str, Service]]:
    """Run a registry, a host and a referee. With no cap on matches, only overload refuses one."""
    started: dict[str, Service] = {}
    with contextlib.ExitStack() as stack:

        def start(name: str, *flags: str) -> str:
            pid, addresses = stack.enter_context(start_service(name, *flags))
            started[name] = Service(psutil.Process(pid), addresses)
            return f"--{name}={addresses['control']}"

        registry = start("registry")
        leitai("cartridge", "publish", "--bundled", registry)
        start("referee", registry, start("cartridge-host", registry), *_NO_LIMIT)
        yield started


class Recording:
    """The actions of the match that `leitai play` plays with these arguments."""

    def __init__(self, folder: Path, game: str, *arguments: str, realtime: bool) -> None:
        path = folder / "replay.json"
        leitai("play", game, *arguments, "--seed=1", f"--replay={path}", "--json")
        replay = json.loads(path.read_bytes())
        self.ticks, self.bytes = len(replay["ticks"]), path.stat().st_size
        self.spec = control.MatchSpec(
            game=game,
            board_json=json.dumps(replay["map"]),
            seats=[control.SeatSpec(name="a"), control.SeatSpec(name="b")],
            seed=replay["seed"],
            realtime=realtime,
        )
        self.actions = [
            [json.dumps(turn["action"]) if turn and turn["action_digest"] else "" for turn in tick]
            for tick in replay["ticks"]
        ]


def real_time_skirmish(folder: Path) -> Recording:
    return Recording(folder, "skirmish", "hard", "hard", realtime=True)


class LoadGenerator:
    def __init__(self, referee: Service, recording: Recording) -> None:
        self.outcomes: Counter[str] = Counter()
        self.running = 0
        self.peer = Peer("referee", referee.addresses["control"], _TOKEN)
        self._recording = recording

    async def keep_playing(self, wait_seconds: float, turn_limits: Iterable[int] = ()) -> None:
        """Play matches for ever: first one for each of `turn_limits`, and then whole ones."""
        await asyncio.sleep(wait_seconds)
        limits = iter(turn_limits)
        while True:
            try:
                await self.play(next(limits, self._recording.ticks))
            except LeitaiError as error:
                if error.code != OVERLOADED:
                    raise
                self.outcomes["refused"] += 1
                await asyncio.sleep(10)

    async def play(self, max_turns: int, together: asyncio.Barrier | None = None) -> None:
        """Play one match. With `together`, all open before any starts, so overload refuses none."""
        request = control.OpenMatchRequest(spec=self._recording.spec)
        request.spec.max_turns = max_turns
        stub = RefereeServiceStub(self.peer.channel)
        call = stub.OpenMatch(iter([request]), metadata=self.peer.metadata)
        opened = (await self.peer.read(call)).opened
        if together:
            await together.wait()
        self.running += 1
        try:
            async with asyncio.TaskGroup() as group:
                for seat, ticket in enumerate(opened.tickets):
                    group.create_task(self._play_seat(opened.bot_address, seat, ticket))
                async for response in call:
                    if response.status.state == control.MATCH_STATE_ENDED:
                        self.outcomes["ended"] += 1
                    elif response.status.state == control.MATCH_STATE_VOID:
                        self.outcomes["void"] += 1
        finally:
            self.running -= 1
            call.cancel()

    async def _play_seat(self, address: str, seat: int, ticket: str) -> None:
        async with grpc.aio.insecure_channel(address, _OWN_CONNECTION) as channel:
            call = SeatServiceStub(channel).Play()
            await call.write(pb.PlayRequest(join=pb.Join(ticket=ticket)))
            await call.write(pb.PlayRequest(ready=pb.Ready()))
            while isinstance(response := await call.read(), pb.PlayResponse):
                if response.HasField("observation"):
                    tick = response.observation.tick
                    action = pb.Action(tick=tick, action_json=self._recording.actions[tick][seat])
                    # A match does not wait for a seat that is late, and may be over.
                    with contextlib.suppress(asyncio.InvalidStateError):
                        await call.write(pb.PlayRequest(action=action))


def share_on_time(before: dict[tuple[str, str], float], now: dict[tuple[str, str], float]) -> float:
    bucket = "leitai_referee_tick_lateness_seconds_bucket"
    on_time, ticks = (now[bucket, le] - before[bucket, le] for le in (f"{ON_TIME_SECONDS}", "+Inf"))
    return on_time / ticks


def cpu_seconds(process: psutil.Process) -> float:
    times = process.cpu_times()
    return times.user + times.system


def stolen_seconds() -> float:
    """Return the CPU time that a hypervisor gave to other guests, during which ticks run late."""
    return float(getattr(psutil.cpu_times(), "steal", 0))
