"""`leitai admin backup` and `restore`, on what a real ladder has written."""

import asyncio

from tests.support.command import new_home
from tests.support.ladder import Home, open_ladder


async def play(arena):
    await arena.tick(depth=4)
    await arena.drain()


async def all_that_shows(arena, session):
    [entry] = (await arena.call("ListEntries", session)).entries
    matches = (await arena.call("ListMatches", session, entry_id=entry.id)).matches
    assert matches
    return [
        await arena.registry.releases(),
        await arena.call("GetStandings", arena.admin, season_id=1),
        await arena.call("GetEntry", session, entry_id=entry.id),
        await arena.download(session, "source", entry.versions[0].id),
        await arena.download(
            session, "log", matches[0].id, [it.owned for it in matches[0].seats].index(True)
        ),
        matches,
    ]


async def test_a_ladder_moves_to_postgresql_and_s3_and_back_and_plays_on(
    leitai, hosted_storage, monkeypatch
):
    hosted = ("--database", hosted_storage.database_url, "--blobs", hosted_storage.blobs_url)

    def move_to(name):
        monkeypatch.setenv("LEITAI_HOME", new_home(leitai.folder / name))
        return Home(leitai.folder / name)

    async def admin(*arguments):
        return await asyncio.to_thread(leitai.json, "admin", *arguments)

    async with open_ladder(move_to("first")) as arena:
        session = await arena.sign_up("ada")
        await arena.enter(session, "Rover")
        await play(arena)
        first = await all_that_shows(arena, session)
        taken = await admin("backup", "ladder.backup")

    move_to("second")
    assert await admin("restore", "ladder.backup", *hosted) == taken
    async with open_ladder(hosted_storage, games=()) as arena:
        assert await all_that_shows(arena, session) == first
        assert (await arena.enter(await arena.sign_up("bob"), "Spot")).state == "active"
        await play(arena)
        second = await all_that_shows(arena, session)
        assert second[1].season.matches > first[1].season.matches
        await admin("backup", "ladder.backup", *hosted)

    third = move_to("third")
    await admin("restore", "ladder.backup")
    async with open_ladder(third, games=()) as arena:
        assert await all_that_shows(arena, session) == second
        rebuilt = await arena.call("RebuildRatings", arena.admin, season_id=1)
        assert (rebuilt.matches, rebuilt.differing_entry_ids) == (second[1].season.matches, [])
    assert "NOT_EMPTY" in leitai("admin", "restore", "ladder.backup", code=2).stderr
