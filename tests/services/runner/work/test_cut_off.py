"""A match whose bots lose the referee, while their runner does not."""

import asyncio
import json

import pytest

from leitai.v1 import work_pb2 as pb
from leitai_common.errors import Blame, LeitaiError
from leitai_runner.lineup import Lineup
from leitai_runner.match import run_match
from leitai_runner.sandbox.backend import SandboxConfinement
from leitai_runner.work.jobs import Job
from leitai_runner.work.shelf import Shelf
from tests.services.runner.at_a_ladder import Wire, counted, until
from tests.support.wire import OpenMatch, spec

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("how", ["silent", "broken"])
async def test_it_has_no_result(local, referee, ants, one_core, tmp_path, monkeypatch, how):
    another = await OpenMatch.open(referee, spec(ants))
    another.call.cancel()
    wire, start = Wire(), SandboxConfinement.start
    terms = spec(ants, seats=[], max_turns=1000, turn_ms=500, time_bank_ms=0, strikes=2)
    work = pb.Work(spec=terms, match=pb.MatchTask(seats=[pb.Player(built_in="idle")] * 2))
    job = Job(work, {}, Shelf(None, local.registry, tmp_path), referee)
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


async def test_a_bot_that_has_its_own_connection_closed_still_loses(boxed, one_core, referee, ants):
    garbage = """
        import contextlib, socket
        seat = socket.socket(socket.AF_UNIX)
        seat.connect("/tmp/.seat")
        with contextlib.suppress(OSError):
            seat.sendall(b"this is not HTTP/2" * 100)
            while seat.recv(100):
                pass
    """
    async with Lineup([boxed(garbage, "grpc")] * 2, confinement=one_core) as lineup:
        played = await run_match(referee, spec(ants, seats=[]), lineup)
    assert [seat["forfeit"] for seat in json.loads(played.replay)["seats"]] == ["exited"] * 2
    # A busy machine can make a silence, but never a break.
    assert all("silent" in (each.cut_off or "silent") for each in played.exits)
