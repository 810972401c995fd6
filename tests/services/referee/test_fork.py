"""A match that plays on from a tick of a replay."""

import asyncio
import json
from random import Random

import msgspec
import pytest
from msgspec import Raw

from leitai.v1 import referee_pb2 as pb
from leitai_core.errors import LeitaiError
from leitai_core.local import home
from leitai_core.local.catalogue import find_game
from leitai_core.match.replay import Replay, ReplayFile, Turn, sign_replay
from leitai_core.match.verify import find_faults
from tests.support.command import the_match
from tests.support.table import Table
from tests.support.wire import OpenMatch, spec


def wander(seat, seen):
    moves = Random(f"{seat} {seen.view_json}").choices("NESW", k=8)
    return json.dumps(moves[: len(json.loads(seen.view_json)["mine"])])


async def play(match, choose=wander):
    """Play every seat by `choose`. Gives the replay, and leaves the bots in `match.bots`."""

    async def one(seat, bot):
        while not (response := await bot.receive()).HasField("end"):
            await bot.act(response.observation.tick, choose(seat, response.observation))
        await bot.channel.close()

    match.bots = await match.join_both()
    await asyncio.gather(*(one(*each) for each in enumerate(match.bots)))
    match.status, replay = await match.outcome()
    return replay


def heard(match):
    return [[it.observation for it in bot.heard[1:-1]] for bot in match.bots]


@pytest.fixture
def fork(referee):
    async def fork(replay, tick, names="cd", **changes):
        data = json.dumps(replay, indent=1).encode()
        terms = {"game": replay["game"], "seats": [pb.SeatSpec(name=name) for name in names]}
        terms["fork"] = pb.ForkSpec(tick=tick, replay_bytes=len(data))
        return await OpenMatch.open(referee, pb.MatchSpec(**terms | changes), data[:99], data[99:])

    return fork


@pytest.fixture
def faults(local):
    async def find(replay):
        file = ReplayFile(json.dumps(replay).encode())
        return [str(fault) for fault in await find_faults(file, local.host.invoke)]

    return find


@pytest.fixture
async def source(referee, ants):
    return await play(await OpenMatch.open(referee, spec(ants, max_turns=8, seed=1)))


def signed_again(replay):
    parsed = msgspec.json.decode(json.dumps(replay), type=Replay)
    return json.loads(sign_replay(parsed, [], home.key("referee")))


async def test_the_same_bots_hear_the_same_and_repeat_the_match_from_any_tick(
    referee, ants, fork, faults
):
    first = await OpenMatch.open(referee, spec(ants, max_turns=8))
    source = await play(first)
    for tick in (0, 1, 7):
        again = await fork(source, tick)
        replay = await play(again)
        assert [bot.heard for bot in again.bots] == [bot.heard for bot in first.bots]
        assert the_match(replay) == the_match(source)
        assert replay["ticks"][:tick] == source["ticks"][:tick]
        assert await faults(replay) == []


async def test_answers_to_earlier_views_are_ignored_whatever_they_are(source, fork, faults):
    match = await fork(source, 6)
    replay = await play(match, lambda seat, seen: "NaN" if seen.tick < 6 else '["-"]')
    assert replay["ticks"][:6] == source["ticks"][:6]
    assert [turn["action"] for turn in replay["ticks"][6]] == [["-"], ["-"]]
    assert [(seat.strikes, seat.turns) for seat in match.status.seats] == [(0, 2)] * 2
    assert [seat["name"] for seat in replay["seats"]] == ["c", "d"]
    assert replay["forks"] == [
        {
            "tick": 6,
            "match_id": source["match_id"],
            "key": source["signature"]["key"],
            "seats": [{"name": name, "bot_digest": None, "human": False} for name in "ab"],
            "settings": source["settings"],
        }
    ]
    assert replay["match_id"] != source["match_id"]
    assert await faults(replay | {"forks": []}) == ["it was changed after the referee signed it"]
    replay["forks"][0]["tick"] = 2
    assert await faults(signed_again(replay)) == [
        "its forks do not fit its ticks, seats and settings"
    ]


@pytest.mark.parametrize(
    ("tick", "stretches"), [(6, [(4, "a"), (6, "c")]), (4, [(4, "a")]), (2, [(2, "a")])]
)
async def test_a_fork_of_a_fork_says_who_played_each_tick(source, fork, faults, tick, stretches):
    once = await play(await fork(source, 4))
    twice = await play(match := await fork(once, tick, "ef"))
    assert [(it["tick"], it["seats"][0]["name"]) for it in twice["forks"]] == stretches
    assert twice["forks"][-1]["match_id"] == once["match_id"]
    assert [seen.tick for seen in heard(match)[0]] == list(range(8))
    assert await faults(twice) == []


async def test_a_random_opening_is_shown_to_nobody(referee, ants, fork):
    opening = json.dumps([[["N"], None]] * 2)
    source = await play(await OpenMatch.open(referee, spec(ants, opening_json=opening)))
    for tick, first_seen in [(4, 2), (1, 1)]:
        await play(match := await fork(source, tick))
        assert [seen.tick for seen in heard(match)[0]] == list(range(first_seen, 5))


async def test_strikes_carry_over_and_a_forfeit_can_be_played_again(referee, ants, fork, faults):
    def garble(seat, seen):
        return "NaN" if seat and seen.tick % 2 else ""

    source = await play(await OpenMatch.open(referee, spec(ants, strikes=2)), garble)
    assert (source["seats"][1]["forfeit_tick"], len(source["ticks"])) == (3, 4)
    assert the_match(await play(await fork(source, 2), garble)) == the_match(source)
    mended = await play(await fork(source, 3))
    assert (mended["seats"][1]["strikes"], mended["reason"]) == (1, "turn_limit")
    assert await faults(mended) == []
    with pytest.raises(LeitaiError, match=r"over by tick 4\. Choose a tick from 0 to 3\."):
        await fork(source, 4)


async def test_a_bot_that_exits_before_its_first_turn_forfeits_at_the_fork(source, fork, faults):
    match = await fork(source, 5)
    staying = await match.join(0)
    await match.report(bot_exited=pb.BotExited(seat=1))
    await staying.play()
    _, replay = await match.outcome()
    assert (replay["seats"][1]["forfeit_tick"], replay["ticks"]) == (5, source["ticks"][:5])
    assert await faults(replay) == []
    assert the_match(await play(await fork(replay, 5))) == the_match(source)


async def test_the_orders_of_the_last_minute_still_count(local, referee, fork, faults):
    def stop_all(seat, seen):
        units = json.loads(seen.view_json)["units"]
        return json.dumps([{"do": "stop", "unit": unit["id"]} for unit in units[:2]])

    local.registry.add((game := find_game("skirmish")).release)
    first = await OpenMatch.open(referee, spec(game, apm=5, max_turns=12, tick_ms=400))
    source = await play(first, stop_all)
    assert [len(tick[0]["action"]) for tick in source["ticks"][::2]] == [2, 2, 1, 0, 0, 0]
    for tick in (3, 6):
        replay = await play(again := await fork(source, tick), stop_all)
        assert (the_match(replay), heard(again)) == (the_match(source), heard(first))
        assert await faults(replay) == []
    for conflict in ({"apm": 6}, {"tick_ms": 200}, {"orders_per_tick": 3}):
        with pytest.raises(LeitaiError, match=f"keeps the replay's {next(iter(conflict))}"):
            await fork(source, 3, **conflict)


async def test_a_match_can_be_made_longer_or_shorter(source, fork, faults):
    for tick, max_turns in [(8, 10), (2, 3)]:
        replay = await play(await fork(source, tick, max_turns=max_turns))
        assert (len(replay["ticks"]), await faults(replay)) == (max_turns, [])


async def test_a_remote_seat_gets_no_seed_that_gives_the_match_seed_away(source, fork):
    replay = await play(await fork(source, 3, seats=[pb.SeatSpec(), pb.SeatSpec(remote=True)]))
    pairs = zip(replay["seats"], source["seats"], strict=True)
    assert [now["seed"] == then["seed"] for now, then in pairs] == [True, False]
    assert (replay["seed"], replay["salt"] == source["salt"]) == (1, False)


async def test_what_cannot_be_forked_is_refused(source, fork, ants):
    other_board = ants.release.board(ants.release.cartridge.maps[1]).decode()
    with_options = [pb.SeatSpec(), pb.SeatSpec(options_json='{"a": 1}')]
    for tick, changes, words in [
        (8, {}, "Choose a tick from 0 to 7, or raise max_turns"),
        (9, {"max_turns": 20}, "Choose a tick from 0 to 8"),
        (5, {"max_turns": 5}, "must be more than 5"),
        (1, {"seed": 2}, "keeps the replay's seed: 1"),
        (1, {"board_json": other_board}, "keeps the replay's board"),
        (1, {"seats": with_options}, "keeps the replay's options for seat 1"),
        (1, {"names": "abc"}, "has 2 seats, and not 3"),
        (1, {"game": "other"}, "is of ants, not other"),
        (1, {"opening_json": "[]"}, "Leave opening_json out"),
    ]:
        with pytest.raises(LeitaiError, match=words):
            await fork(source, tick, **changes)
    for altered in (source | {"scores": [9, 0]}, source | {"signature": None}):
        with pytest.raises(LeitaiError, match="REPLAY_CHANGED"):
            await fork(altered, 1)


async def test_a_forged_past_with_a_good_signature_gives_no_replay(source, fork):
    source["ticks"][2][1]["view_digest"] = source["ticks"][2][0]["view_digest"]
    assert await play(match := await fork(signed_again(source), 5)) is None
    assert match.status.reason == "REPLAY_CHANGED"
    assert "tick 2, seat 1: the view is not the one recorded" in match.status.message


def show(table, tick):
    return table.seat.show(tick, 0, Raw(b"{}"))


async def test_slow_answers_to_earlier_views_cost_nothing_and_the_bank_is_the_one_left():
    table = Table(time_bank_ms=300).join()
    for tick in range(2):
        shown = show(table, tick)
        [seen] = await table.sent()
        assert (seen.deadline_ms, seen.bank_ms) == (100, 300)
        table.clock.advance(10)
        table.act(tick - 1 if tick else 0)
        assert shown.done() == (tick == 0)
        table.act(tick)
        table.seat.take_over(tick, 0, Raw(b"{}"), Turn(view_digest="", time_us=550_000))
    table.ask(2)
    assert ([seen.bank_ms for seen in await table.sent()], table.seat.strikes) == ([300], 0)


async def test_a_bot_that_answers_no_earlier_view_gets_each_until_it_forfeits_as_silent():
    table = Table(first_tick=50).join()
    for tick in range(7):
        assert table.seat.forfeit is None
        shown = show(table, tick)
        assert await table.sent_ticks() == [tick]
        while not shown.done():
            table.clock.advance_to_next_timer()
    assert (table.seat.forfeit, table.seat.forfeit_tick, table.seat.strikes) == ("silent", 50, 0)


async def test_earlier_views_wait_for_a_bot_that_has_lost_its_connection():
    table = Table(is_remote=True, first_tick=50).join()
    show(table, 0)
    table.act(0)
    table.seat.leave(table.outbox)
    shown = show(table, 1)
    table.clock.advance(40)
    assert await table.join().sent_ticks() == [0, 1]
    table.act(1)
    assert (shown.done(), table.seat.forfeit, table.seat.grace_used) == (True, None, 0)
