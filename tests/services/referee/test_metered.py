"""Only whoever opened a metered match, with the token, can say how long its bots took."""

import grpc
import pytest

from leitai.v1 import referee_pb2 as pb
from leitai.v1 import seat_pb2
from leitai_common.rpc.client import receive
from leitai_core.errors import LeitaiError
from tests.support.wire import OpenMatch, WireBot, spec

METER = pb.Meter(fuel_per_ms=1, runtime="a test", host_version=1, memory_mib=1)


async def next_calls(match):
    while not (response := await receive(match.call)).HasField("metered_calls"):
        pass
    return response.metered_calls.calls


async def test_the_times_are_the_runners_and_no_bot_can_take_a_seat(referee, ants):
    terms = spec(ants, metered=True, meter=METER, max_turns=1, turn_ms=10, time_bank_ms=0)
    match = await OpenMatch.open(referee, terms)
    assert not match.opened.tickets
    stranger = WireBot(match.opened.bot_address)
    await stranger.send(join=seat_pb2.Join(ticket=""))
    with pytest.raises(grpc.aio.AioRpcError, match="PERMISSION_DENIED"):
        await stranger.receive()

    action = seat_pb2.PlayRequest(action=seat_pb2.Action(tick=0, action_json="[]"))
    for times in [(1, 2), (10_000, 10_001)]:
        reports = [
            pb.MeteredReport(seat=call.seat, answer=action, time_us=times[call.seat])
            for call in await next_calls(match)
        ]
        await match.report(metered_reports=pb.MeteredReports(reports=reports))
    _, replay = await match.outcome()
    turns = [(turn["time_us"], turn["strike"]) for turn in replay["ticks"][0]]
    assert turns == [(10_000, None), (10_000, "timeout")]
    assert [seat["startup_us"] for seat in replay["seats"]] == [1, 2]
    assert replay["settings"]["meter"]["runtime"] == "a test"


async def test_a_match_on_the_wall_clock_takes_no_reports_of_fuel(referee, ants):
    match = await OpenMatch.open(referee, spec(ants))
    await match.report(metered_reports=pb.MeteredReports(reports=[pb.MeteredReport(seat=0)]))
    assert (await match.outcome())[0].reason == "BAD_REQUEST"


async def test_a_match_whose_runner_stops_reporting_does_not_wait_for_ever(referee, ants):
    match = await OpenMatch.open(referee, spec(ants, metered=True, meter=METER))
    await match.call.done_writing()
    assert (await match.outcome())[0].reason == "CONTROL_LOST"


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({}, "needs its runner's `meter`"),
        ({"meter": METER, "realtime": True}, "real time"),
        ({"meter": METER, "seats": [pb.SeatSpec(remote=True), pb.SeatSpec()]}, "no remote seats"),
    ],
)
async def test_a_spec_that_cannot_be_metered_is_refused(referee, ants, changes, words):
    with pytest.raises(LeitaiError, match=words):
        await OpenMatch.open(referee, spec(ants, metered=True, **changes))
