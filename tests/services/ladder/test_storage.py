"""A team stores only so much, and a build is kept only while it can play."""

import asyncio
import os

import pytest

from leitai.v1.work_pb2 import FetchArchiveRequest, Rejection
from leitai.v1.work_pb2_grpc import WorkServiceStub
from leitai_core.digests import digest_of
from leitai_core.errors import LeitaiError
from leitai_ladder.files import delete_archives
from leitai_ladder.work import scheduler


async def enter(arena, session, built):
    version = await arena.submit(session, source=f"built = {built[:9]!r}")
    await arena.report(await arena.claim(), {"built": built})
    await arena.drain()
    return version


async def kept(arena, *builds):
    await asyncio.to_thread(scheduler.clean_up, arena.ladder)
    paths = set(await asyncio.to_thread(lambda: list(arena.ladder.blobs.paths())))
    return [it for it in builds if digest_of(it).replace("sha256:", "archives/") in paths]


async def look(arena, version):
    return (await arena.call("GetVersion", arena.admin, version_id=version.id)).version


async def test_a_build_goes_once_it_cannot_play_and_is_made_again_for_a_pick(arena):
    ada, bob = await arena.sign_up("ada"), await arena.sign_up("bob")
    first = await enter(arena, ada, b"first")
    await enter(arena, bob, b"shared")
    await arena.tick(depth=8)
    waiting = [
        await arena.claim() for _ in range((await arena.call("GetQueue", arena.admin)).queued)
    ]
    for built in (b"shared", b"third"):
        await enter(arena, ada, built)
    assert await kept(arena, b"first", b"shared", b"third") == [b"first", b"shared", b"third"]
    for work in waiting:
        await arena.finish(work)
    assert await kept(arena, b"first", b"shared", b"third") == [b"shared", b"third"]

    await arena.call("MoveSeason", arena.admin, season_id=1, state="locked")
    await arena.call("PickVersion", ada, version_id=first.id)
    with pytest.raises(LeitaiError, match="STILL_ADMITTING"):
        await arena.call("MoveSeason", arena.admin, season_id=1, state="final")
    await arena.report(await arena.claim(), {"built": b"first again"})
    assert ((await look(arena, first)).state, await arena.claim()) == ("replaced", None)
    await arena.call("MoveSeason", arena.admin, season_id=1, state="final", games=1)
    seats = (work := await arena.claim()).match.seats
    assert {it.built_digest for it in seats} == {digest_of(b"first again"), digest_of(b"shared")}

    await arena.finish(work)
    await arena.call("MoveSeason", arena.admin, season_id=1, state="closed")
    assert await kept(arena, b"first again", b"shared", b"third") == []
    assert await arena.download(ada, "source", first.id)


async def test_a_pick_that_no_longer_builds_is_withdrawn_and_says_so(small_arena):
    arena = small_arena
    first = await enter(arena, arena.admin, b"first")
    await enter(arena, arena.admin, b"second")
    assert await kept(arena, b"first") == []
    await arena.call("PickVersion", arena.admin, version_id=first.id)
    await arena.report(await arena.claim(), rejection=Rejection(message="The build failed."))
    version = await look(arena, first)
    assert (version.state, version.picked) == ("replaced", False)
    assert "could not be built again" in version.warnings[-1]


async def test_a_build_that_a_backup_missed_is_made_again(small_arena):
    arena = small_arena
    version = await enter(arena, arena.admin, b"built")
    delete_archives(arena.ladder.blobs, [digest_of(b"built")])
    request = FetchArchiveRequest(digest=digest_of(b"built"))
    with pytest.raises(LeitaiError, match="FILE_LOST"), arena.peer.errors():
        await (
            WorkServiceStub(arena.peer.channel)
            .FetchArchive(request, metadata=arena.peer.metadata)
            .read()
        )
    await arena.drain()
    assert ((await look(arena, version)).state, await kept(arena, b"built")) == (
        "active",
        [b"built"],
    )


async def test_neither_an_upload_nor_a_build_may_pass_the_teams_storage(small_arena):
    arena = small_arena
    assert (await arena.set_season(storage_mib=1)).settings.storage_mib == 1
    ada, big = await arena.sign_up("ada"), os.urandom(700_000)
    await enter(arena, ada, big)
    refused = await enter(arena, ada, big[::-1])
    assert ((await look(arena, refused)).code, await kept(arena, big[::-1])) == ("STORAGE_FULL", [])
    with pytest.raises(LeitaiError, match="STORAGE_FULL"):
        await arena.submit(ada, source="#" * 400_000)
    await arena.submit(arena.admin, source="#" * 400_000)


async def test_a_season_may_not_have_matches_too_long_to_report(small_arena):
    await small_arena.set_season(max_turns=16_384)
    with pytest.raises(LeitaiError, match="16,384 at most"):
        await small_arena.set_season(max_turns=16_385)
