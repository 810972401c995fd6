"""Runs one job: a build, an admission check or a match. A bot's fault raises `RejectionError`."""

import asyncio
import contextlib
import gzip
import logging
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from leitai.v1 import work_pb2 as pb
from leitai.v1.referee_pb2 import MatchOpened, SeatStatus
from leitai.v1.seat_pb2 import Start
from leitai_common.rpc.client import Peer
from leitai_common.rpc.logs import about_match
from leitai_core.errors import Blame, LeitaiError
from leitai_core.game.match_settings import resolve_settings
from leitai_core.game.release import Release
from leitai_core.rejection import RejectionError
from leitai_runner.bots.program import Program
from leitai_runner.check.check_bot import check_bot
from leitai_runner.check.findings import Finding
from leitai_runner.confinement import MEMORY_MIB, Confinement
from leitai_runner.groups import new_group
from leitai_runner.match import at_seat, hindered_seats, run_match
from leitai_runner.metered.compiler import COMPILE_SECONDS
from leitai_runner.metered.eligibility import check_built
from leitai_runner.metered.host import MeteredHost
from leitai_runner.metered.process import Placement
from leitai_runner.processes.bot_group import log_path
from leitai_runner.runtimes.runtime import Runtime
from leitai_runner.uploads import season_rules
from leitai_runner.uploads.build import build
from leitai_runner.uploads.recipe import Recipe, read_recipe, sandboxed_built_in, sandboxed_program
from leitai_runner.uploads.source import read_source
from leitai_runner.work import metrics
from leitai_runner.work.artifact_cache import ArtifactCache
from leitai_runner.work.ladder_client import LadderClient

_LATE_CODES = {"NEVER_JOINED", "SLOW_START", "NO_ANSWER", "UNFLUSHED", "TOO_SLOW", "MODEL_TOO_SLOW"}
"""The findings that a silent network would also cause."""
SEAT_STARVED = "SEAT_STARVED"
_TURNS_A_BANK = 20
_STARVED_SHARE = 0.01
"""If a seat is starved of CPU in more than this share of its turns, the match is replayed."""
_COMPILE_MARGIN = 4
_OFFER_RETRY_SECONDS = 1
_log = logging.getLogger(__name__)


@dataclass
class Job:
    work: pb.Work
    runtimes: Mapping[str, Runtime]
    artifacts: ArtifactCache
    referee: Peer
    ladder: LadderClient
    files: dict[str, bytes] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    match_id: str = ""
    """Set once a match is open. Until then, the job cannot be what took a service down."""

    @property
    def kind(self) -> str:
        return self.work.WhichOneof("task") or "unknown"

    async def do(self, where: Confinement | Placement, folder: Path) -> None:
        """Run the job, in an empty `folder` of its own. A metered job is given a placement."""
        self._folder = folder
        async with contextlib.AsyncExitStack() as self._held:
            cached = self.artifacts.release(self.work.spec)
            self._release_folder, release = await self._held.enter_async_context(cached)
            self._host = await self._open_host(where, release)
            match self.kind:
                case "build":
                    await self._build(self.work.build, release)
                case "admit":
                    await self._admit(self.work.admit, release)
                case "match":
                    await self._play(self.work.match, release)
                case _:
                    raise _fault("WORK_UNKNOWN", "This is a new kind of work. Upgrade the runner.")

    async def _open_host(
        self, where: Confinement | Placement, release: Release
    ) -> Confinement | MeteredHost:
        if not isinstance(where, Placement):
            return where
        # A module that was admitted must not then forfeit on a slower runner.
        seconds = COMPILE_SECONDS * (1 if self.kind == "admit" else _COMPILE_MARGIN)
        host = MeteredHost(release, self.work.memory_mib or MEMORY_MIB, where, _log.info, seconds)
        return await self._held.enter_async_context(host)

    async def _build(self, task: pb.BuildTask, release: Release) -> None:
        log = self._folder / "log"
        log.touch()
        try:
            source = await self.artifacts.source(task.source_digest)
            files = await asyncio.to_thread(read_source, source)
            recipe = read_recipe(files, release.cartridge)
            confinement = None if isinstance(self._host, MeteredHost) else self._host
            if confinement:
                season_rules.check_runtime(recipe.runtime, task.runtimes or self.runtimes)
                self._require_runtime(recipe)
                season_rules.check_model_offered(recipe, self.runtimes[recipe.runtime])
            else:
                check_built(recipe, files)
            season_rules.check_seat_options(recipe.seat_options, task.seat_options, release)
            self.files["built"] = await build(files, recipe, confinement, log)
        finally:
            self.files["log"] = log.read_bytes()

    async def _admit(self, task: pb.AdmitTask, release: Release) -> None:
        program = await self._program(pb.Player(built_digest=task.built_digest), release)
        settings = resolve_settings(self.work.spec, release.cartridge)
        # The check times each turn alone. The trial match then tests any time control.
        share_ms = settings.time_bank_ms // _TURNS_A_BANK + settings.increment_ms
        limits = Start(
            turn_ms=settings.turn_ms or max(release.cartridge.limits.turn_ms, share_ms),
            time_bank_ms=settings.time_bank_ms,
            startup_ms=settings.startup_ms,
        )
        checked = await check_bot(
            program, release, limits, self._folder, lambda script: None, self._host
        )
        # A check stops at its first fault, so the last run's log is the one that matters.
        self.files["log"] = log_path(self._folder, 0).read_bytes()
        findings = checked.findings.values()
        self.warnings = [
            f"{_describe(each)} {each.remedy}" for each in findings if not each.is_fault
        ]
        for each in findings:
            if each.is_fault:
                if each.code in _LATE_CODES and checked.last_exit:
                    checked.last_exit.check_connected()
                raise RejectionError(each.code, _describe(each), each.remedy)

    async def _play(self, task: pb.MatchTask, release: Release) -> None:
        programs = [await self._program(player, release) for player in task.seats]
        people = [seat for seat, player in enumerate(task.seats) if player.human]

        def begin(opened: MatchOpened) -> None:
            self.match_id = opened.match_id
            while_open.enter_context(about_match(self.match_id))
            _log.info("match of %s is open", self.work.spec.game)
            for seat in people:
                offering = asyncio.create_task(self._offer_seat(opened, seat))
                while_open.callback(offering.cancel)

        with contextlib.ExitStack() as while_open:
            async with new_group(programs, self._folder, self._host) as group:
                played = await run_match(self.referee, self.work.spec, group, on_opened=begin)
        await asyncio.to_thread(metrics.count_turns, played.replay)
        for seat in hindered_seats(played.status):
            with at_seat(seat):
                played.exits[seat].check_connected(played.status.stalls)
            _check_not_starved(played.status.seats[seat])
        self.files["replay"] = await asyncio.to_thread(gzip.compress, played.replay, 6, mtime=0)
        for seat in range(len(programs)):
            if seat not in people:
                log = log_path(self._folder, seat)
                self.files[log.name] = log.read_bytes()

    async def _offer_seat(self, opened: MatchOpened, seat: int) -> None:
        """Tell the ladder where a person can join, and keep trying while the match is open."""
        way_in = {"address": opened.bot_address, "ticket": opened.tickets[seat]}
        while True:
            with contextlib.suppress(LeitaiError):
                return await self.ladder.offer_seat(
                    pb.OfferSeatRequest(lease=self.work.lease, **way_in)
                )
            await asyncio.sleep(_OFFER_RETRY_SECONDS)

    async def _program(self, player: pb.Player, release: Release) -> Program:
        if player.human:
            return Program(player.name, [], self._release_folder, is_human=True)
        cartridge, digest = release.cartridge, player.built_digest
        if digest:
            folder, recipe = await self._held.enter_async_context(self.artifacts.bot(digest))
            if not self.work.spec.metered:
                self._require_runtime(recipe)
            if recipe.is_model and not self.runtimes[recipe.runtime].runs_models:
                message = "This runner's bots lack the extra `onnx`. Give all runners the same."
                raise _fault("RUNTIME_MISSING", message)
            return sandboxed_program(
                recipe, player.name, digest, folder, cartridge, self._release_folder
            )
        if player.built_in not in cartridge.built_in_bots:
            raise _fault("BOT_UNKNOWN", f"The release has no bot {player.built_in!r}. Retire it.")
        return sandboxed_built_in(player.built_in, player.name, release, self._release_folder)

    def _require_runtime(self, recipe: Recipe) -> None:
        if (runtime := recipe.runtime) not in self.runtimes:
            message = f"This runner lacks the runtime {runtime!r}. Give all the same runtimes."
            raise _fault("RUNTIME_MISSING", message)


def _check_not_starved(seat: SeatStatus) -> None:
    forfeited_by_it = seat.starved and seat.forfeit in ("strikes", "never_joined", "out_of_time")
    if forfeited_by_it or seat.starved > _STARVED_SHARE * seat.turns:
        raise _fault(
            SEAT_STARVED,
            f"A bot missed {seat.starved:,} of its turns while other programs kept it off the CPU. "
            "Give the runner cores that nothing else uses.",
        )


def _describe(finding: Finding) -> str:
    where = finding.case if finding.tick is None else f"{finding.case}, tick {finding.tick}"
    return f"{finding.message.removesuffix('.')} ({where})."


def _fault(code: str, message: str) -> LeitaiError:
    return LeitaiError(code, message, Blame.PLATFORM)
