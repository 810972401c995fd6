"""Games played by hand, with a stand-in for the runner. Entries 1 and 2 are the built-in bots."""

import gzip
import json

import pytest

from leitai.v1.work_pb2 import OfferSeatRequest, RenewLeaseRequest
from leitai_core.errors import LeitaiError
from leitai_core.game.match_settings import resolve_settings
from leitai_core.local.catalogue import find_game
from leitai_ladder import tables
from leitai_ladder.work.human_jobs import QUEUE_SECONDS, drop_overdue
from leitai_ladder.work.scheduler import reclaim_leases


async def start(arena, who, players=2, season_id=1, **changes):
    boards = (await arena.call("GetSeason", season_id=season_id)).boards
    board_id = next(it.id for it in boards if it.players == players)
    fields = {"season_id": season_id, "opponent_id": 1, "board_id": board_id} | changes
    return (await arena.call("StartHumanGame", who, **fields)).match


async def refusal(call):
    with pytest.raises(LeitaiError) as raised:
        await call
    return raised.value.code


async def ending(arena, match):
    found = (await arena.call("GetMatch", arena.admin, match_id=match.id)).match
    return found.state, found.reason


async def games_left(arena, who):
    return (await arena.call("ListHumanGames", who, season_id=1)).games_left


def offer(arena, work):
    return arena.work("OfferSeat", OfferSeatRequest(lease=work.lease, address="a:1", ticket="T"))


def has_person(work):
    return any(seat.human for seat in work.match.seats)


def standing_rows(arena):
    with arena.ladder.database.reading() as db:
        kept = (tables.entries, tables.versions, tables.meetings, tables.seasons, tables.voids)
        return [db.execute(table.select()).all() for table in kept]


async def test_a_game_changes_no_standing_and_is_private(arena):
    ada, bob = await arena.sign_up("ada"), await arena.sign_up("bob")
    hers = (await arena.enter(ada, "Rover")).entry_id
    before = standing_rows(arena)
    match = await start(arena, ada, 3, opponent_id=hers, seat=1)

    async def seat():
        return await arena.call("GetHumanSeat", ada, match_id=match.id)

    assert (await seat()).state == "queued"
    assert (await arena.call("GetQueue", arena.admin)).jobs[
        0
    ].subject == "Rover v1, human, Rover v1"
    assert await arena.claim_as("full") is None, "a runner that is too old to seat a person"
    work = await arena.claim_as("full", slots=4)
    assert [it.WhichOneof("bot") for it in work.match.seats] == [
        "built_digest",
        "human",
        "built_digest",
    ]
    assert "ada" not in str(work.match)
    assert (await seat()).state == "starting"
    await offer(arena, work)
    assert ((await seat()).state, (await seat()).ticket) == ("open", "T")
    for other in (bob, arena.admin):
        assert await refusal(arena.call("GetHumanSeat", other, match_id=match.id)) == "FORBIDDEN"
    assert await refusal(arena.download(ada, "replay", match.id)) == "REPLAY_WAITING"

    await arena.finish(work, ranks=[2, 1, 3])
    assert ((await seat()).state, (await seat()).ticket) == ("over", "")
    assert standing_rows(arena) == before
    [played] = (await arena.call("ListHumanGames", ada, season_id=1)).matches
    assert (played.kind, played.state, played.replay) == ("human", "played", "ready")
    seats = [(it.entry, it.account, it.rank) for it in played.seats]
    assert seats == [("Rover", "", 2), ("human", "ada", 1), ("Rover", "", 3)]
    assert await arena.download(ada, "log", match.id, 2) == b"The log of Rover.\n"
    assert await refusal(arena.download(ada, "log", match.id, 1)) == "NO_LOG"
    assert await refusal(arena.call("GetMatch", bob, match_id=match.id)) == "FORBIDDEN"
    assert await refusal(arena.download("", "replay", match.id)) == "SIGN_IN_NEEDED"
    for whose in ({"season_id": 1}, {"entry_id": hers}):
        assert not (await arena.call("ListMatches", ada, **whose)).matches
    assert not (await arena.call("ListChallenges", ada, entry_id=hers)).matches


async def test_a_built_in_bot_keeps_its_log_and_notes(small_arena):
    arena, ada = small_arena, await small_arena.sign_up("ada")
    match = await start(arena, ada)
    await arena.finish(await arena.claim_as("full", slots=2))
    replay = json.loads(gzip.decompress(await arena.download(ada, "replay", match.id)))
    assert replay["private"] == [{"notes": {"0": "of human"}}, {"notes": {}}]
    assert await refusal(arena.download(ada, "log", match.id, 1)) == "FORBIDDEN"
    await arena.call("DeleteSeason", arena.admin, season_id=1)


async def test_what_cannot_be_played_is_refused(small_arena):
    arena, ada = small_arena, await small_arena.sign_up("ada")
    his = (await arena.enter(await arena.sign_up("bob"))).entry_id
    for who in (ada, arena.admin):
        assert await refusal(start(arena, who, opponent_id=his)) == "FORBIDDEN"
    assert [it.id for it in (await arena.call("ListHumanGames", ada, season_id=1)).opponents] == [
        1,
        2,
    ]
    assert await refusal(start(arena, ada, seat=2)) == "BAD_SEAT"
    for state in ("held", "shelved"):
        await arena.call("UpdateBoard", arena.admin, board_id=2, state=state)
        assert await refusal(start(arena, ada, board_id=2)) == "BOARD_UNKNOWN"
    arena.seconds_ahead += 3600
    await arena.claim_as("metered-only")
    assert await refusal(start(arena, ada)) == "NO_RUNNER"
    await arena.call("MoveSeason", arena.admin, season_id=1, state="closed")
    assert await refusal(start(arena, ada)) == "SEASON_IS_CLOSED"
    await arena.call("UpdateSite", arena.admin, site={"human_games_per_day": 0})
    assert await refusal(start(arena, ada)) == "HUMAN_GAMES_OFF"
    assert "turned off" in (await arena.call("ListHumanGames", ada, season_id=1)).unavailable


async def test_a_person_has_one_game_at_a_time_and_so_many_a_day(small_arena):
    arena, ada = small_arena, await small_arena.sign_up("ada")
    await arena.call("UpdateSite", arena.admin, site={"human_games_per_day": 2})
    for _ in range(2):
        match = await start(arena, ada)
        assert await refusal(start(arena, ada)) == "ALREADY_PLAYING"
        for _ in ("a click", "and another"):
            await arena.call("CancelHumanGame", ada, match_id=match.id)
    assert await refusal(start(arena, ada)) == "TOO_MANY_GAMES"
    assert await games_left(arena, await arena.sign_up("bob")) == 2
    arena.seconds_ahead += 86_401
    assert await games_left(arena, ada) == 2


async def test_a_game_that_cannot_go_on_is_dropped_and_never_retried(small_arena):
    arena, ada = small_arena, await small_arena.sign_up("ada")
    await arena.call("UpdateSite", arena.admin, site={"human_game_minutes": 1})
    before = standing_rows(arena)

    async def after(seconds, work=None):
        arena.seconds_ahead += seconds
        if work:
            await arena.work("RenewLease", RenewLeaseRequest(lease=work.lease))
        reclaim_leases(arena.ladder)
        drop_overdue(arena.ladder)

    unclaimed = await start(arena, ada)
    await arena.report(await arena.claim_as("full", slots=2), handed_back=True)
    assert (await ending(arena, unclaimed))[0] == "scheduled", "nobody had begun to play it"
    await after(QUEUE_SECONDS + 1)
    assert await ending(arena, unclaimed) == ("dropped", "no_runner")
    for reason, cost, mishap in [
        ("fault", 0, lambda work: arena.report(work, fault="It broke.", suspect_seats=[1])),
        ("fault", 0, lambda work: arena.report(work, handed_back=True)),
        ("fault", 0, lambda work: after(31)),
        ("never_joined", 1, lambda work: arena.finish(work, forfeit="never_joined")),
        ("too_long", 1, lambda work: after(7 * 60 + 1, work)),
    ]:
        left, match = await games_left(arena, ada), await start(arena, ada)
        await offer(arena, work := await arena.claim_as("full", slots=2))
        await mishap(work)
        assert await ending(arena, match) == ("dropped", reason)
        assert await games_left(arena, ada) == left - cost
        assert await refusal(offer(arena, work)) == "LEASE_LOST"
    assert await games_left(arena, ada) == 18
    assert standing_rows(arena) == before
    assert not (await arena.call("GetQueue", arena.admin)).jobs


async def test_a_game_ends_with_its_account(arena):
    ada, bob = await arena.sign_up("ada"), await arena.sign_up("bob")
    hers, his = await start(arena, ada), await start(arena, bob)
    assert (await arena.call("GetHumanSeat", bob, match_id=his.id)).games_ahead == 1
    ids = [(await arena.account(each)).id for each in (ada, bob)]
    await arena.call("UpdateAccount", arena.admin, account_id=ids[0], disabled=True)
    await arena.call("DeleteAccount", arena.admin, account_id=ids[1], name="bob")
    assert [await ending(arena, it) for it in (hers, his)] == [("dropped", "cancelled")] * 2
    assert "bob" not in str(await arena.call("GetMatch", arena.admin, match_id=his.id))


async def test_people_get_half_of_a_runner_and_no_more_than_the_cap(small_arena):
    arena = small_arena
    await arena.call("UpdateSite", arena.admin, site={"human_games_at_once": 3})
    for number, players in enumerate((2, 3, 2, 2, 2)):
        await start(arena, await arena.sign_up(f"person{number}"), players)
    await arena.tick(8)
    first = [await arena.claim_as("full", "first", slots=4) for _ in range(3)]
    assert [(has_person(it), len(it.match.seats)) for it in first] == [
        (True, 2),
        (True, 2),
        (False, 2),
    ]
    second = [await arena.claim_as("full", "second", slots=64) for _ in range(2)]
    assert [(has_person(it), len(it.match.seats)) for it in second] == [(True, 3), (False, 2)]


async def test_a_runner_with_one_core_gives_people_half_of_its_time(small_arena):
    arena, ada = small_arena, await small_arena.sign_up("ada")
    await arena.tick(8)
    await start(arena, ada)
    work = await arena.claim_as("full", slots=1)
    assert has_person(work)
    arena.seconds_ahead += 100
    await arena.work("RenewLease", RenewLeaseRequest(lease=work.lease))
    await arena.finish(work)
    await start(arena, ada)
    arena.seconds_ahead += 99
    assert not has_person(await arena.claim_as("full", slots=1))
    arena.seconds_ahead += 2
    assert has_person(await arena.claim_as("full", slots=1))


async def test_a_real_time_match_does_not_wait_on_a_runner_behind_a_person(arena):
    await arena.set_season(realtime=True, tick_ms=100)
    await start(arena, await arena.sign_up("ada"))
    await arena.tick(2)
    work = await arena.claim_as("full", slots=2)
    assert has_person(work)
    assert not work.spec.realtime
    assert resolve_settings(work.spec, find_game("ants").release.cartridge).turn_ms == 90
    assert await arena.claim_as("full", slots=2) is None
    assert (await arena.claim_as("full", "another", slots=2)).spec.realtime
