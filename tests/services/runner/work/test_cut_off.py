"""A match in which a bot misses turns through no fault of its own, and one in which it does."""

import asyncio
import gzip
import json
import os
import time

import pytest

from leitai.v1 import work_pb2 as pb
from leitai.v1.referee_pb2 import MatchStatus
from leitai_cli.sdk_dependencies import sdk_dependencies
from leitai_core.errors import Blame, LeitaiError
from leitai_runner.match import hindered_seats, run_match
from leitai_runner.processes.bot_group import BotGroup
from leitai_runner.sandbox.backend import SandboxConfinement
from leitai_runner.work.artifact_cache import ArtifactCache
from leitai_runner.work.jobs import Job
from leitai_runner.work.loop import _suspects
from tests.services.runner.at_a_ladder import Wire, counted, until
from tests.support.load import IDLES, WORKS_FOR_HALF_ITS_TURN, busy_core
from tests.support.wire import OpenMatch, spec

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("how", ["silent", "broken"])
async def test_it_has_no_result(local, referee, ants, one_core, tmp_path, monkeypatch, how):
    another = await OpenMatch.open(referee, spec(ants))
    another.call.cancel()
    wire, start = Wire(), SandboxConfinement.start
    terms = spec(ants, seats=[], max_turns=1000, turn_ms=500, time_bank_ms=0, strikes=2)
    work = pb.Work(spec=terms, match=pb.MatchTask(seats=[pb.Player(built_in="idle")] * 2))
    job = Job(work, {}, ArtifactCache(None, local.registry, tmp_path), referee, None)
    timeouts = counted("timeouts_total")
    async with wire.to(another.opened.bot_address) as near:
        monkeypatch.setattr(
            SandboxConfinement, "start", lambda *given: start(*given[:4], near, given[5])
        )
        doing = asyncio.create_task(job.do(one_core, tmp_path))
        await until(lambda: wire.carried > 20_000 or doing.done())
        (wire.passing.clear if how == "silent" else wire.cut)()
        with pytest.raises(LeitaiError) as caught:
            await doing
    assert (caught.value.code, caught.value.blame) == ("SEAT_CUT_OFF", Blame.PLATFORM)
    assert job.files == {}
    if how == "silent":
        assert counted("timeouts_total") >= timeouts + 2


async def test_a_bot_that_has_its_own_connection_closed_still_loses(
    sandboxed_bot, one_core, referee, ants
):
    garbage = """
        import contextlib, socket
        seat = socket.socket(socket.AF_UNIX)
        seat.connect("/tmp/.seat")
        with contextlib.suppress(OSError):
            seat.sendall(b"this is not HTTP/2" * 100)
            while seat.recv(100):
                pass
    """
    async with BotGroup([sandboxed_bot(garbage, "grpc")] * 2, confinement=one_core) as group:
        played = await run_match(referee, spec(ants, seats=[]), group)
    assert [seat["forfeit"] for seat in json.loads(played.replay)["seats"]] == ["exited"] * 2
    # A busy machine can make a silence, but never a break.
    assert [each.cut_off for each in played.exits] == [None, None]


async def test_a_silence_while_the_referee_itself_is_stalled_voids_no_loss(
    local, referee, ants, one_core, tmp_path, monkeypatch
):
    another = await OpenMatch.open(referee, spec(ants))
    another.call.cancel()
    wire, start = Wire(), SandboxConfinement.start
    terms = spec(ants, seats=[], max_turns=1000)
    work = pb.Work(spec=terms, match=pb.MatchTask(seats=[pb.Player(built_in="idle")] * 2))
    job, bots = Job(work, {}, ArtifactCache(None, local.registry, tmp_path), referee, None), []

    def start_behind_the_wire(*given):
        bots.append(start(*given[:4], near, given[5]))
        return bots[-1]

    async with wire.to(another.opened.bot_address) as near:
        monkeypatch.setattr(SandboxConfinement, "start", start_behind_the_wire)
        doing = asyncio.create_task(job.do(one_core, tmp_path))
        await until(lambda: wire.carried > 20_000 or doing.done())
        # The referee and the wire both run on this loop.
        time.sleep(1.5)
        bots[0].kill()
        await doing
    assert (await bots[0].exited).silences
    replay = json.loads(gzip.decompress(job.files["replay"]))
    assert (replay["ranks"], replay["seats"][0]["forfeit"]) == ([2, 1], "exited")


@pytest.mark.parametrize(
    ("seats", "hindered"),
    [
        ([{"rank": 2}, {"rank": 1}], []),
        ([{"rank": 2}, {"rank": 1, "strikes": 3}], []),
        ([{"rank": 2, "strikes": 1}, {"rank": 1}], [0]),
        ([{"rank": 1}, {"rank": 1, "strikes": 1}], [1]),
    ],
)
def test_only_a_fault_that_could_have_cost_its_seat_a_place_counts(seats, hindered):
    assert hindered_seats(MatchStatus(seats=seats)) == hindered


async def test_a_seat_that_is_starved_in_real_time_has_no_result(
    local, referee, ants, sandbox, sandboxed_bot, tmp_path, monkeypatch
):
    cores = sorted(os.sched_getaffinity(0))[:2]
    confinement = SandboxConfinement(sandbox, sdk_dependencies(print), cores)
    bots = iter([sandboxed_bot(WORKS_FOR_HALF_ITS_TURN), sandboxed_bot(IDLES, name="idle")])

    async def next_bot(*given):
        return next(bots)

    monkeypatch.setattr(Job, "_program", next_bot)
    terms = spec(ants, seats=[], max_turns=50, realtime=True, tick_ms=200, strikes=3)
    work = pb.Work(spec=terms, match=pb.MatchTask(seats=[pb.Player()] * 2))
    job = Job(work, {}, ArtifactCache(None, local.registry, tmp_path), referee, None)
    with busy_core(cores[0]), pytest.raises(LeitaiError) as caught:
        await job.do(confinement, tmp_path)
    assert (caught.value.code, _suspects(caught.value, job), job.files) == ("SEAT_STARVED", [], {})
