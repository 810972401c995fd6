"""Whole matches over real sockets, on the real component."""

import asyncio
import gc
import hashlib
import json

import grpc
import pytest

from leitai.v1 import referee_pb2 as pb
from leitai.v1 import seat_pb2
from leitai.v1.referee_pb2_grpc import RefereeServiceStub
from leitai_common.rpc.client import Peer
from leitai_core.errors import LeitaiError
from leitai_referee.wall_clock_seat import WallClockSeat
from tests.support import components, releases
from tests.support.command import the_match
from tests.support.wire import OpenMatch, WireBot, spec


async def status_of(awaitable):
    with pytest.raises(grpc.aio.AioRpcError) as caught:
        await awaitable
    return caught.value.code()


async def play(referee, terms, action=""):
    match = await OpenMatch.open(referee, terms)
    bots = await match.join_both()
    await asyncio.gather(*(bot.play(action) for bot in bots))
    return bots, (await match.outcome())[1]


async def test_a_bot_hears_its_own_views_and_a_commitment_but_never_the_seed(referee, ants):
    bots, replay = await play(referee, spec(ants))
    committed = hashlib.sha256(f"{replay['seed']}:{replay['salt']}".encode()).hexdigest()
    assert 2**30 < replay["seed"] < 2**53
    for seat, bot in enumerate(bots):
        start, *observations, end = bot.heard
        assert (start.start.protocol, start.start.seat, start.start.players) == (1, seat, 2)
        assert start.start.seed_commitment == f"sha256:{committed}"
        assert start.start.bot_seed == replay["seats"][seat]["seed"]
        assert [
            "sha256:" + hashlib.sha256(each.observation.view_json.encode()).hexdigest()
            for each in observations
        ] == [tick[seat]["view_digest"] for tick in replay["ticks"]]
        assert (end.end.ranks, end.end.reason) == (replay["ranks"], "turn_limit")
        assert str(replay["seed"]) not in str(bot.heard)
        assert replay["salt"] not in str(bot.heard)


async def test_bots_seeds_follow_from_the_matchs_only_when_it_was_chosen(referee, ants):
    _, drawn = await play(referee, spec(ants))
    _, first = await play(referee, spec(ants, seed=drawn["seed"]))
    _, second = await play(referee, spec(ants, seed=drawn["seed"]))
    assert first["seats"] == second["seats"] != drawn["seats"]
    assert first["seats"][0]["seed"] != first["seats"][1]["seed"]


async def test_seats_think_at_once_and_the_game_waits_for_both(referee, ants):
    match = await OpenMatch.open(referee, spec(ants))
    a, b = await match.join_both()
    assert [(await bot.observe()).tick for bot in (b, a)] == [0, 0]
    await b.act(0)
    waiting = asyncio.create_task(b.observe())
    assert not (await asyncio.wait([waiting], timeout=0.2))[0]
    await a.act(0)
    assert (await waiting).tick == 1


async def test_many_matches_at_once_are_the_matches_played_alone(referee, ants):
    specs = [spec(ants, seed=seed, max_turns=30) for seed in range(80)]
    together = await asyncio.gather(*(play(referee, each, '["N","E"]') for each in specs))
    for seed in (0, 79):
        _, alone = await play(referee, specs[seed], '["N","E"]')
        assert the_match(together[seed][1]) == the_match(alone)
    assert len({replay["match_id"] for _, replay in together}) == 80


@pytest.mark.parametrize(
    "message",
    [
        b"\xff\xff\xff garbage",
        b"\x1a\x04\x12\x02\xff\xfe",
        seat_pb2.Action(action_json="[NaN]"),
        seat_pb2.Action(action_json='["\\ud800"]'),
        seat_pb2.Action(action_json=json.dumps(["N"] * 20_000)),
        seat_pb2.Action(action_json="[]" + " " * (1 << 20)),
        seat_pb2.Action(action_json="[" * 33 + "]" * 33),
    ],
    ids=["garbage", "not UTF-8", "NaN", "surrogate", "large action", "large message", "deep"],
)
async def test_a_breach_is_one_strike_and_the_match_goes_on(referee, ants, message):
    match = await OpenMatch.open(referee, spec(ants))
    a, b = await match.join_both()
    await a.observe()
    await (a.call.write(message) if isinstance(message, bytes) else a.send(action=message))
    await asyncio.gather(a.play(), b.play())
    _, replay = await match.outcome()
    assert [tick[0]["strike"] for tick in replay["ticks"]] == ["bad_action", None, None, None, None]
    assert replay["ticks"][0][0]["action_digest"] is None


@pytest.mark.parametrize(
    "action",
    ["null", "1.5", '"N"', '{"m":1}', "[" * 32 + "]" * 32, json.dumps(["N"] * 16_000)],
    ids=lambda text: text[:8],
)
async def test_nonsense_within_the_limits_is_no_strike(referee, ants, action):
    _, replay = await play(referee, spec(ants, max_turns=2), action)
    assert [seat["strikes"] for seat in replay["seats"]] == [0, 0]
    assert replay["ticks"][1][0]["action"] == json.loads(action)


async def test_a_message_beyond_what_grpc_takes_only_disconnects_its_sender(referee, ants):
    match = await OpenMatch.open(referee, spec(ants))
    a, b = await match.join_both()
    await a.observe()
    await asyncio.gather(a.act(0, " " * (5 << 20)), return_exceptions=True)
    assert await status_of(a.receive()) == grpc.StatusCode.RESOURCE_EXHAUSTED
    await asyncio.gather((await match.join(0)).play(), b.play())
    assert (await match.outcome())[1]["turns"] == 5


async def test_a_forfeited_seat_ranks_last_and_still_gets_the_end(referee, ants):
    match = await OpenMatch.open(referee, spec(ants, strikes=2))
    a, b = await match.join_both()
    ends = await asyncio.gather(a.play("oops"), b.play())
    status, replay = await match.outcome()
    assert [(end.ranks, end.reason) for end in ends] == [([2, 1], "forfeit")] * 2
    assert (replay["engine_ranks"], replay["ranks"], replay["turns"]) == ([1, 1], [2, 1], 2)
    assert [seat.forfeit for seat in status.seats] == ["strikes", ""]


async def test_the_newest_join_takes_the_seat_and_gets_the_first_view_again(referee, ants):
    match = await OpenMatch.open(referee, spec(ants))
    old, other = await match.join_both()
    playing = asyncio.create_task(other.play())
    first = await old.observe()
    await old.act(0)
    await old.observe()
    new = await match.join(0)
    assert await status_of(old.receive()) == grpc.StatusCode.ABORTED
    assert new.start == old.start
    assert (await new.observe()).view_json == first.view_json
    assert (await new.play()) == await playing
    assert (await match.outcome())[1]["seats"][0]["strikes"] == 0


async def test_a_ticket_must_come_first_and_be_for_a_match_in_play(referee, ants):
    match = await OpenMatch.open(referee, spec(ants))
    await asyncio.gather(*(bot.play() for bot in await match.join_both()))
    for first, status in [
        ({"ready": seat_pb2.Ready()}, grpc.StatusCode.INVALID_ARGUMENT),
        ({"join": seat_pb2.Join(ticket="guess")}, grpc.StatusCode.PERMISSION_DENIED),
        (
            {"join": seat_pb2.Join(ticket=match.opened.tickets[0])},
            grpc.StatusCode.PERMISSION_DENIED,
        ),
    ]:
        bot = WireBot(match.opened.bot_address)
        await bot.send(**first)
        assert await status_of(bot.receive()) == status


async def test_a_bot_cannot_reach_a_control_method(referee, ants):
    match = await OpenMatch.open(referee, spec(ants))
    cancel = pb.CancelMatchRequest(match_id=match.opened.match_id)
    for address, token, status in [
        (match.opened.bot_address, referee.metadata[0][1][7:], grpc.StatusCode.UNIMPLEMENTED),
        (referee.address, match.opened.tickets[0], grpc.StatusCode.UNAUTHENTICATED),
        (referee.address, "", grpc.StatusCode.UNAUTHENTICATED),
    ]:
        async with Peer("referee", address, token) as peer:
            call = RefereeServiceStub(peer.channel).CancelMatch(cancel, metadata=peer.metadata)
            assert await status_of(call) == status
    ends = await asyncio.gather(*(bot.play() for bot in await match.join_both()))
    assert ends[0].reason == "turn_limit"


async def test_a_watcher_sees_the_match_to_its_end_and_the_seed_only_then(referee, ants):
    match = await OpenMatch.open(referee, spec(ants, seed=7))
    watching = RefereeServiceStub(referee.channel).WatchMatch(
        pb.WatchMatchRequest(match_id=match.opened.match_id), metadata=referee.metadata
    )
    first = (await watching.read()).status
    assert (first.state, first.seed) == (pb.MATCH_STATE_STARTING, 0)
    await asyncio.gather(*(bot.play() for bot in await match.join_both()))
    while (response := await watching.read()) is not grpc.aio.EOF:
        last = response.status
    assert (last.state, last.ticks, last.seed) == (pb.MATCH_STATE_ENDED, 5, 7)
    assert [seat.rank for seat in last.seats] == [1, 1]


async def test_a_remote_seat_never_gets_a_seed_that_is_derived_from_the_matchs(referee, ants):
    seeds = []
    for _ in range(2):
        terms = spec(ants, seed=4242, seats=[pb.SeatSpec(remote=True), pb.SeatSpec()])
        match = await OpenMatch.open(referee, terms)
        seeds.append([bot.start.bot_seed for bot in await match.join_both()])
        match.call.cancel()
    assert [first == second for first, second in zip(*seeds, strict=True)] == [False, True]


async def test_a_cancelled_match_is_void_and_has_no_replay(referee, ants):
    match = await OpenMatch.open(referee, spec(ants))
    a, _ = await match.join_both()
    await a.observe()
    request = pb.CancelMatchRequest(match_id=match.opened.match_id)
    cancel = RefereeServiceStub(referee.channel).CancelMatch
    await cancel(request, metadata=referee.metadata)
    assert (await a.receive()).end == seat_pb2.End(reason="void")
    status, replay = await match.outcome()
    assert (status.state, status.reason, replay) == (pb.MATCH_STATE_VOID, "CANCELLED", None)
    assert await status_of(cancel(request, metadata=referee.metadata)) == grpc.StatusCode.NOT_FOUND


async def test_losing_the_control_stream_voids_the_match(referee, ants):
    match = await OpenMatch.open(referee, spec(ants))
    a, _ = await match.join_both()
    await a.observe()
    match.call.cancel()
    assert (await a.receive()).end.reason == "void"


async def test_closing_half_of_the_control_stream_does_not(referee, ants):
    match = await OpenMatch.open(referee, spec(ants))
    await match.call.done_writing()
    await asyncio.gather(*(bot.play() for bot in await match.join_both()))
    assert (await match.outcome())[0].state == pb.MATCH_STATE_ENDED


async def test_a_report_on_no_seat_voids_the_match(referee, ants):
    match = await OpenMatch.open(referee, spec(ants))
    await match.report(bot_exited=pb.BotExited(seat=2))
    assert (await match.outcome())[0].reason == "BAD_REQUEST"


@pytest.mark.parametrize(
    ("changes", "error"),
    [
        ({"game": "draughts", "release_digest": ""}, "GAME_UNKNOWN"),
        ({"board_json": "[]"}, "BAD_BOARD"),
        ({"board_json": '{"id": "x", "players": 2}'}, "MAP_BAD_SHAPE"),
        ({"seats": [pb.SeatSpec()]}, "has 2 seats"),
        ({"seats": [pb.SeatSpec(name="n" * 201)] * 2}, "name is over"),
        ({"seats": [pb.SeatSpec(bot_digest="md5")] * 2}, "bot_digest"),
        ({"seed": 2**53}, "seed is"),
        ({"turn_ms": 0}, "turn_ms is 0"),
        ({"max_turns": 0}, "max_turns is 0"),
    ],
)
async def test_a_spec_that_cannot_be_played_says_why(referee, ants, changes, error):
    terms = spec(ants)
    for name in changes:
        terms.ClearField(name)
    terms.MergeFrom(pb.MatchSpec(**changes))
    with pytest.raises(LeitaiError, match=error):
        await OpenMatch.open(referee, terms)


async def test_a_cartridge_that_breaks_the_contract_is_blamed(local, referee, ants):
    local.registry.add(echo := releases.release(components.ECHOES))
    terms = spec(ants, release_digest=echo.digest)
    terms.game = "echo"
    with pytest.raises(LeitaiError, match="RESPONSE_BAD_SHAPE"):
        await OpenMatch.open(referee, terms)


async def test_a_match_that_is_over_is_freed_without_a_collection(referee, ants):
    def seats():
        return sum(type(each) is WallClockSeat for each in gc.get_objects())

    gc.collect()
    gc.disable()
    try:
        before = seats()
        match = await OpenMatch.open(referee, spec(ants))
        bots = await match.join_both()
        assert seats() == before + 2
        await asyncio.gather(*(bot.play() for bot in bots))
        await match.outcome()
        async with asyncio.timeout(60):
            while seats() > before:
                await asyncio.sleep(0.05)
    finally:
        gc.enable()
