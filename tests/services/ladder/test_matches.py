import asyncio
import gzip
import json

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from leitai_core.errors import LeitaiError
from leitai_ladder import tables
from leitai_ladder.work.scheduler import clean_up

STRENGTHS = {"ada": 3, "greedy": 2, "bob": 1, "random": 0}


async def play_season(arena, rounds=6):
    sessions = [await arena.sign_up(name) for name in ("ada", "bob")]
    for number in range(rounds):
        if number < 4:
            await arena.enter(sessions[number % 2])
        await arena.tick(depth=10)
        await arena.drain(STRENGTHS)
    return sessions


async def test_a_pairing_shares_board_and_seed_and_is_hidden_until_it_is_over(arena):
    await arena.tick()
    first, second = await arena.claim(), await arena.claim()
    assert first.spec == second.spec
    assert first.spec.fresh_bot_seeds
    assert list(first.match.seats) == second.match.seats[::-1]
    await arena.finish(first)
    for kind in ("replay", "log"):
        with pytest.raises(LeitaiError, match="REPLAY_WAITING"):
            await arena.download(arena.admin, kind, 1)
    await arena.finish(second)
    assert json.loads(gzip.decompress(await arena.download("", "replay", 1)))["seed"] == (
        first.spec.seed
    )
    assert (await arena.call("GetMatch", match_id=1)).sibling_ids == [2]


async def test_notes_and_logs_are_for_their_own_team(small_arena):
    arena = small_arena
    ada, bob = await play_season(arena, rounds=3)
    listed = (await arena.call("ListMatches", entry_id=3, limit=200)).matches
    match = next(each for each in listed if "bob" in [seat.entry for seat in each.seats])
    names = [seat.entry for seat in match.seats]

    async def notes(session):
        replay = json.loads(gzip.decompress(await arena.download(session, "replay", match.id)))
        return [note for seat in replay.get("private", []) for note in seat["notes"].values()]

    assert [await notes(each) for each in ("", ada, bob)] == [[], ["of ada"], ["of bob"]]
    assert await arena.download(ada, "log", match.id, names.index("ada")) == b"The log of ada.\n"
    for session, code in [("", "SIGN_IN_NEEDED"), (bob, "FORBIDDEN")]:
        with pytest.raises(LeitaiError, match=code):
            await arena.download(session, "log", match.id, names.index("ada"))
        with pytest.raises(LeitaiError, match=code):
            await arena.download(session, "replay", 1)


async def test_the_table_the_history_and_the_records_agree(arena):
    await play_season(arena, rounds=9)
    table = await arena.call("GetStandings", season_id=1)
    assert [each.entry for each in table.standings] == list(STRENGTHS)
    top = table.standings[0]
    assert (top.rank, top.rating, top.losses) == (1, top.mu - 3 * top.sigma, 0)
    assert [each.provisional for each in table.standings] == [
        each.sigma > 3 for each in table.standings
    ]
    found = await arena.call("GetStandings", season_id=1, search="BO")
    assert ([each.rank for each in found.standings], found.total) == ([3], 1)

    page = await arena.call("GetEntry", entry_id=top.entry_id)
    assert page.entry.standing == top
    assert len(page.history) == min(60, top.games)
    assert (page.history[-1].games, page.history[-1].mu) == (top.games, top.mu)
    assert sum(each.wins for each in page.head_to_head) == top.wins
    assert page.head_to_head[0].verdict == "stronger"

    ids, before = [], 0
    while before or not ids:
        listed = await arena.call("ListMatches", entry_id=top.entry_id, before=before, limit=7)
        ids, before = ids + [each.id for each in listed.matches], listed.next_before
    assert (len(ids), ids) == (top.games, sorted(set(ids), reverse=True))


async def test_rebuilding_gives_the_stored_ratings_and_mends_damaged_ones(arena):
    await play_season(arena)

    async def rebuild(store):
        return await arena.call("RebuildRatings", arena.admin, season_id=1, store=store)

    async def pages():
        return [await arena.call("GetEntry", entry_id=n) for n in range(1, 5)]

    sound, rebuilt = await pages(), await rebuild(False)
    assert (rebuilt.matches, rebuilt.differing_entry_ids) == (sound[0].season.matches, [])
    with arena.ladder.database.writing() as db:
        db.execute(tables.entries.update().filter_by(id=3).values(mu=tables.entries.c.mu + 1e-9))
        db.execute(tables.meetings.delete().filter_by(entry_id=1))
        db.execute(tables.seats.update().filter_by(game=2).values(mu=0))
    assert (await rebuild(False)).differing_entry_ids == [1, 3]
    assert await pages() != sound
    assert (await rebuild(True)).differing_entry_ids == [1, 3]
    assert await pages() == sound


async def test_old_replays_go_only_if_the_season_says_so(arena):
    await arena.tick()
    await arena.drain()
    arena.seconds_ahead = 8 * 86_400
    await asyncio.to_thread(clean_up, arena.ladder)
    assert await arena.download("", "replay", 1)
    await arena.set_season(keep_replays_days=7)
    await arena.tick()
    await arena.drain()
    await asyncio.to_thread(clean_up, arena.ladder)
    with pytest.raises(LeitaiError, match="REPLAY_EXPIRED"):
        await arena.download("", "replay", 1)
    kept = [path for path in arena.ladder.blobs.paths() if path.startswith("matches/")]
    assert {path.split("/")[2].partition("-")[0] for path in kept} == {"3", "4"}
    assert (await arena.call("GetMatch", match_id=1)).match.seats[0].rank == 1


@pytest.mark.parametrize("number", [0, 99, 2**32 - 1])
async def test_a_number_that_names_nothing_is_told_so(arena, number):
    for method, field in [("GetMatch", "match"), ("GetEntry", "entry"), ("GetSeason", "season")]:
        with pytest.raises(LeitaiError, match=f"{field.upper()}_UNKNOWN"):
            await arena.call(method, **{f"{field}_id": number})
    assert not (await arena.call("ListMatches", season_id=1, before=number)).matches
    assert (await arena.call("GetStandings", season_id=1, offset=number, limit=number)).total == 2


async def test_the_migrations_make_the_tables_that_the_code_uses(arena):
    with arena.ladder.database.reading() as db:
        ours = {
            "include_name": lambda name, kind, _: kind != "table" or name in tables.metadata.tables
        }
        assert compare_metadata(MigrationContext.configure(db, opts=ours), tables.metadata) == []
