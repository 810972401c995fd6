"""A real ladder, registry and cartridge host in this process, with a stand-in for the runner."""

import asyncio
import contextlib
import copy
import functools
import gzip
import io
import json
import tempfile
import time
import zipfile
from pathlib import Path
from random import Random
from unittest import mock

from google.protobuf.message_factory import GetMessageClass

from leitai.v1 import work_pb2
from leitai.v1.registry_pb2 import FileChunk
from leitai.v1.work_pb2_grpc import WorkServiceStub
from leitai_cartridge_host.host import Host
from leitai_cartridge_host.service import serve_host
from leitai_cli.local_services import Local
from leitai_common.rpc.client import CREDENTIAL, Peer, chunks
from leitai_common.rpc.registry_client import RegistryClient
from leitai_common.storage.location import Storage
from leitai_core.local import home
from leitai_core.local.catalogue import find_game
from leitai_core.wasm.component import Compiler
from leitai_ladder.bootstrap import ensure_admin, open_first_seasons
from leitai_ladder.context import Ladder
from leitai_ladder.game_client import GameClient
from leitai_ladder.handlers import SERVICES
from leitai_ladder.seasons import creation
from leitai_ladder.seasons.settings import cartridge_of
from leitai_ladder.service import serve_ladder
from leitai_ladder.tables import MIGRATIONS
from leitai_ladder.work import leases, scheduler
from leitai_ladder.work.queue_admin import job_counts
from leitai_registry.service import serve_registry
from leitai_runner.bots.program import find_program
from leitai_runner.match import run_match
from leitai_runner.processes.bot_group import BotGroup
from tests.support.storage import copy_storage, empty_like

TOKEN = "t"
PASSWORD = "correct horse"
METHODS = {method.name: method for service in SERVICES for method in service.methods}
_LISTEN = {"bind": "127.0.0.1", "port": 0, "token": TOKEN}
_templates = {}
RUNNERS = {
    "full": {
        "metered": True,
        "runtimes": [{"name": "default", "contents": ["Python 3", "NumPy 2"]}],
    },
    "metered-only": {"metered": True, "metered_only": True},
    "wall-only": {},
}
"""What each kind of runner says of itself in a claim."""


class Home:
    """Each service in a folder of its own, as `leitai serve` has them."""

    def __init__(self, folder):
        self.folder = folder

    def open_database(self, service, migrations):
        return Storage(self.folder / service).open_database(service, migrations)

    def open_blobs(self, service):
        return Storage(self.folder / service).open_blobs(service)


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def model_of_size(size):
    """Two files that a ladder takes for a model. Only a real runner would refuse them."""
    manifest = b'{"abi": "orion:model@1.0.0"}'
    return {"model.onnx": bytes(size - len(manifest)), "manifest.json": manifest}


def _with_two_anchors(cartridge_json):
    """Leave Ants' `expert` out of a first season, so that its anchors make only one pair."""
    cartridge = copy.deepcopy(cartridge_of(cartridge_json))
    if "greedy" in cartridge.extras.bots:
        cartridge.extras.bots.pop("expert", None)
    return cartridge


@contextlib.asynccontextmanager
async def open_ladder(storage, games=("ants",), adapters=()):
    """Gives an `Arena`, with an open season for each game, numbered from 1 by the games' names."""
    trusted, opened_at = home.trusted("publisher"), time.time()
    async with contextlib.AsyncExitStack() as stack:
        enter, arena = stack.enter_async_context, Arena()
        arena.registry_address = await enter(
            serve_registry(**_LISTEN, storage=storage, trusted=trusted)
        )
        arena.registry = RegistryClient(
            await enter(Peer("registry", arena.registry_address, TOKEN))
        )
        host = Host(arena.registry, trusted, Compiler(cache=home.cache_folder()), adapters)
        stack.callback(host.close)
        arena.local = Local(arena.registry, host)
        for game in games:
            await arena.publish(find_game(game).release)
        host_peer = await enter(Peer("host", await enter(serve_host(host, **_LISTEN)), TOKEN))
        database = storage.open_database("ladder", MIGRATIONS)
        stack.callback(database.close)
        arena.ladder = Ladder(
            database,
            storage.open_blobs("ladder"),
            GameClient(arena.registry, host_peer),
            now=lambda: opened_at + arena.seconds_ahead,
            rng=Random(1),
        )
        await asyncio.to_thread(ensure_admin, arena.ladder, PASSWORD, reset=False)
        with mock.patch.object(creation, "cartridge_of", _with_two_anchors):
            await asyncio.to_thread(open_first_seasons, arena.ladder)
        arena.address = await enter(serve_ladder(arena.ladder, **_LISTEN, runs_scheduler=False))
        arena.peer = await enter(Peer("ladder", arena.address, TOKEN))
        arena.admin = (await arena.call("SignIn", name="admin", password=PASSWORD)).session
        yield arena


@contextlib.asynccontextmanager
async def new_ladder(storage):
    """As `open_ladder` on empty storage, at a fraction of the cost: it opens a copy of one."""
    # The template's release is signed with this home's key.
    kind = home.folder(), bool(storage.database_url)
    if kind not in _templates:
        template = empty_like(storage, Path(tempfile.mkdtemp(dir=home.folder())))
        async with open_ladder(template):
            pass
        _templates[kind] = template
    copy_storage(_templates[kind], storage)
    async with open_ladder(storage, games=()) as arena:
        yield arena


class Arena:
    """Its time moves, and its scheduler runs, only when told to.

    `address` and `registry_address` take TOKEN.
    """

    seconds_ahead = 0

    async def store(self, release):
        key = home.key("publisher")
        known = await self.registry.stored(release.digest)
        if not known or known.HasField("quarantine"):
            await self.registry.publish(release, release.sign(key))

    async def publish(self, release):
        await self.store(release)
        await self.registry.activate(release.digest)

    async def call(self, method, credential="", /, **fields):
        """Any call of the account, site, season or entry service."""
        described = METHODS[method]
        request = GetMessageClass(described.input_type)(**fields)
        channel = self.peer.channel
        kind = channel.unary_stream if described.server_streaming else channel.unary_unary
        call = kind(
            f"/{described.containing_service.full_name}/{method}",
            type(request).SerializeToString,
            GetMessageClass(described.output_type).FromString,
        )(request, metadata=(*self.peer.metadata, (CREDENTIAL, credential)))
        with self.peer.errors():
            return [each async for each in call] if described.server_streaming else await call

    async def download(self, credential, kind, number, seat=0):
        pieces = await self.call("Download", credential, kind=kind, id=number, seat=seat)
        return b"".join(piece.data for piece in pieces)

    async def sign_up(self, name):
        return (await self.call("SignUp", name=name, password=PASSWORD)).session

    async def account(self, credential):
        return (await self.call("GetSite", credential)).account

    async def import_roster(self, text):
        """As an admin who confirms every row."""
        csv = text.encode()
        preview = await self.call("ImportRoster", self.admin, csv=csv, preview=True)
        consent = {
            "confirm": ",".join(str(it.line) for it in preview.rows),
            "digest": preview.digest,
        }
        return (await self.call("ImportRoster", self.admin, csv=csv, **consent)).rows

    async def set_season(self, season_id=1, **settings):
        changed = await self.call(
            "UpdateSeason", self.admin, season_id=season_id, settings=settings
        )
        return changed.season

    async def submit(self, session, entry="", source="pass\n", season_id=1):
        fields = {"entry": entry, "file_name": "bot.py", "data": source.encode()}
        return (await self.call("Submit", session, season_id=season_id, **fields)).version

    async def enter(self, session, entry="", source="pass\n", season_id=1, real=False):
        """Submit a version, and see it through to active."""
        return await self._admit(
            session, await self.submit(session, entry, source, season_id), real
        )

    async def enter_model(self, session, entry, size):
        fields = {"season_id": 1, "entry": entry, "data": zipped(model_of_size(size))}
        return await self._admit(session, (await self.call("Submit", session, **fields)).version)

    async def _admit(self, session, version, real=False):
        for _ in ("build", "admit", "trial"):
            await self.finish(await self.claim(), real=real)
        return (await self.call("GetVersion", session, version_id=version.id)).version

    async def tick(self, depth=1):
        """Take back lapsed leases, keep `depth` matches waiting, and end what is over."""
        await asyncio.to_thread(scheduler.reclaim_leases, self.ladder)
        return await asyncio.to_thread(scheduler.advance_seasons, self.ladder, depth)

    async def claim(self, runner="stand-in"):
        """None if nothing is queued."""
        if not await asyncio.to_thread(self._queued):
            return None
        request = work_pb2.ClaimWorkRequest(runner=runner, **RUNNERS["full"])
        response = await self.work("ClaimWork", request)
        return response.work if response.HasField("work") else None

    async def claim_as(self, kind, runner=None, slots=0):
        """As one of `RUNNERS`. It does not wait if there is no work for that kind."""
        request = work_pb2.ClaimWorkRequest(runner=runner or kind, slots=slots, **RUNNERS[kind])
        return await asyncio.to_thread(leases.claim, self.ladder, request)

    async def work(self, method, request):
        with self.peer.errors():
            stub = WorkServiceStub(self.peer.channel)
            return await getattr(stub, method)(request, metadata=self.peer.metadata)

    async def report(self, work, files=None, **outcome):
        parts = [work_pb2.ReportWorkRequest(report=work_pb2.Report(lease=work.lease, **outcome))]
        for path, data in (files or {}).items():
            pieces = [FileChunk(path=path, data=piece) for piece in chunks(data)]
            parts += [work_pb2.ReportWorkRequest(chunk=piece) for piece in pieces]
        return (await self.work("ReportWork", iter(parts))).accepted

    async def finish(self, work, ranks=None, forfeit=None, real=False, course=None):
        """Do some work. A `real` match is refereed between built-in bots, so it can be watched."""
        if not work.HasField("match"):
            return await self.report(work, {"built": b"built", "log": b"It went well.\n"})
        names = [seat.name for seat in work.match.seats]
        replay = await self._referee(work) if real else made_up_replay(work, ranks, forfeit, course)
        logs = {f"seat-{n}.log": f"The log of {name}.\n".encode() for n, name in enumerate(names)}
        return await self.report(work, {"replay": gzip.compress(replay), **logs})

    async def drain(self, strengths=None, real=False):
        """Do all that is queued. With `strengths`, by entry name, the stronger always wins."""
        while work := await self.claim():
            ours = [(strengths or {}).get(seat.name, 0) for seat in work.match.seats]
            ranks = [1 + sum(other > each for other in ours) for each in ours]
            await self.finish(work, ranks if strengths else None, real=real)

    def _queued(self):
        """GetQueue would describe every job as well, and a final has hundreds."""
        with self.ladder.database.reading() as db:
            return job_counts(db)["queued"]

    async def _referee(self, work):
        game = find_game(work.spec.game)
        bot = find_program("random", game.release.cartridge, game.folder)
        spec = type(work.spec)(turn_ms=60_000, startup_ms=120_000)
        spec.max_turns = min(30, work.spec.max_turns)
        work.spec.MergeFrom(spec)
        with tempfile.TemporaryDirectory() as logs:
            async with (
                self.local.referee() as referee,
                BotGroup([bot] * len(work.match.seats), Path(logs)) as group,
            ):
                return (await run_match(referee, work.spec, group)).replay


def made_up_replay(work, ranks=None, forfeit=None, course=None):
    """Only what a ladder reads. By default, seat 0 wins. `forfeit` is seat 0's.

    Games with the same `course` and ranks are repeats.
    """
    seats = range(len(work.match.seats))
    ranks = ranks or [seat + 1 for seat in seats]
    return json.dumps(
        {
            "engine_digest": _engine_digest(work.spec.game),
            "seed": work.spec.seed,
            "ranks": ranks,
            "scores": [len(ranks) - rank for rank in ranks],
            "reason": "turn_limit",
            "turns": 7,
            "map": {},
            "ticks": [[{"view_digest": f"{course or work.lease}"} for _ in seats]],
            "seats": [{"strikes": 0, "forfeit": None if seat else forfeit} for seat in seats],
            "private": [{"notes": {"0": f"of {seat.name}"}} for seat in work.match.seats],
        }
    ).encode()


@functools.cache
def _engine_digest(game):
    return find_game(game).release.engine_digest
