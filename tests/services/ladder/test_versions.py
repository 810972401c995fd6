import gzip
import io
import json
import zipfile

import pytest

from leitai.v1.work_pb2 import RenewLeaseRequest
from leitai_core.errors import LeitaiError
from tests.support.ladder import zipped

REJECTION = {"code": "BUILD_FAILED", "message": "No.", "remedy": "Mend it."}


async def look(arena, session, version):
    return await arena.call("GetVersion", session, version_id=version.id)


async def test_a_version_goes_through_build_admission_and_trial(arena):
    ada = await arena.sign_up("ada")
    version = await arena.submit(ada, source="print(1)\n")
    states, tasks = [], []
    for _ in range(3):
        states.append((await look(arena, ada, version)).version.state)
        work = await arena.claim()
        tasks.append(work.WhichOneof("task"))
        await arena.finish(work, real=True)
    seen = await look(arena, ada, version)
    assert [*states, seen.version.state] == ["uploaded", "built", "admitted", "active"]
    assert tasks == ["build", "admit", "match"]
    assert [seat.name for seat in work.match.seats] == ["ada", "greedy"]
    assert (seen.entry.standing.games, seen.entry.standing.mu) == (0, 25)
    assert seen.log == "It went well.\n" * 2
    replay = json.loads(gzip.decompress(await arena.download(ada, "replay", 1)))
    assert (replay["format"], replay["map_id"]) == ("leitai-replay/1", "basic-tiny-2p")
    source = zipfile.ZipFile(io.BytesIO(await arena.download(ada, "source", version.id)))
    assert source.read("bot.py") == b"print(1)\n"


@pytest.mark.parametrize("steps", [0, 1])
async def test_a_rejection_says_why_and_the_previous_version_plays_on(small_arena, steps):
    arena = small_arena
    ada = await arena.sign_up("ada")
    await arena.enter(ada)
    second = await arena.submit(ada)
    for _ in range(steps):
        await arena.finish(await arena.claim())
    await arena.report(await arena.claim(), {"log": b"line 3: \xff\0"}, rejection=REJECTION)
    seen = await look(arena, ada, second)
    assert (seen.version.state, seen.version.code) == ("rejected", "BUILD_FAILED")
    assert (seen.version.message, seen.version.remedy) == ("No.", "Mend it.")
    assert seen.log.endswith("line 3: \ufffd\ufffd")
    assert seen.entry.standing.version == 1
    assert await arena.claim() is None


async def test_a_version_that_forfeits_its_trial_is_rejected(small_arena):
    arena = small_arena
    ada = await arena.sign_up("ada")
    version = await arena.submit(ada)
    for _ in range(3):
        await arena.finish(await arena.claim(), [2, 1], forfeit="exited")
    seen = await look(arena, ada, version)
    assert (seen.version.state, seen.version.code) == ("rejected", "TRIAL_FORFEITED")
    assert seen.log.endswith("The log of ada.\n")
    assert not seen.entry.HasField("standing")


@pytest.mark.parametrize("steps", [0, 1, 2])
async def test_a_newer_version_that_becomes_active_cancels_one_that_is_on_its_way(
    small_arena, steps
):
    arena = small_arena
    ada = await arena.sign_up("ada")
    first = await arena.submit(ada)
    for _ in range(steps):
        await arena.finish(await arena.claim())
    overtaken = await arena.claim()
    second = await arena.enter(ada)
    with pytest.raises(LeitaiError, match="LEASE_LOST"):
        await arena.work("RenewLease", RenewLeaseRequest(lease=overtaken.lease))
    assert not await arena.finish(overtaken)
    assert (await look(arena, ada, first)).version.state == "cancelled"
    assert (second.state, second.number) == ("active", 2)


async def test_a_new_version_keeps_mu_and_doubles_sigma(arena):
    ada = await arena.sign_up("ada")
    await arena.enter(ada)
    await arena.tick(depth=60)
    await arena.drain()
    before = (await arena.call("GetEntry", entry_id=3)).entry.standing
    await arena.enter(ada)
    after = (await arena.call("GetEntry", entry_id=3)).entry.standing
    assert before.sigma < 25 / 6
    assert (after.mu, after.version) == (before.mu, 2)
    # What comes of sharing boards is not doubled.
    assert 1.5 * before.sigma < after.sigma < 2 * before.sigma
    await arena.enter(ada)
    assert (await arena.call("GetEntry", entry_id=3)).entry.standing.sigma == 25 / 3


async def test_uploads_go_before_matches_and_in_their_order(small_arena):
    arena = small_arena
    await arena.tick()
    ada, bob = await arena.sign_up("ada"), await arena.sign_up("bob")
    first, second = await arena.submit(ada), await arena.submit(bob)
    assert (await look(arena, bob, second)).jobs_ahead == 1
    for _ in range(3):
        await arena.finish(await arena.claim())
    assert (await look(arena, ada, first)).version.state == "active"
    assert (await arena.claim()).HasField("build")


@pytest.mark.parametrize(
    ("name", "data", "code"),
    [
        ("bot.zip", b"PK not really", "BAD_ARCHIVE"),
        ("bot.rar", b"Rar!", "BAD_ARCHIVE"),
        ("bot.py", b"", "BAD_ARCHIVE"),
        ("bot.zip", zipped({"__MACOSX/._bot": "x"}), "BAD_ARCHIVE"),
        ("bot.zip", zipped({"../bot.py": "x"}), "BAD_ARCHIVE"),
        ("bot.zip", zipped({f"{n}": "x" for n in range(5001)}), "ARCHIVE_TOO_LARGE"),
        ("bot.py", b"#" * ((1 << 20) + 1), "UPLOAD_TOO_LARGE"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_a_bad_upload_is_refused_at_once_and_leaves_nothing(small_arena, name, data, code):
    arena = small_arena
    await arena.set_season(upload_mib=1)
    with pytest.raises(LeitaiError, match=code):
        await arena.call("Submit", arena.admin, season_id=1, file_name=name, data=data)
    assert not (await arena.call("ListEntries", arena.admin)).entries
    assert not [path for path in arena.ladder.blobs.paths() if path.startswith("archives")]


async def test_a_team_has_so_many_uploads_a_day(arena):
    await arena.set_season(uploads_per_day=2)
    ada = await arena.sign_up("ada")
    await arena.submit(ada, "one")
    arena.seconds_ahead = 3600
    await arena.submit(ada, "two")
    with pytest.raises(LeitaiError, match=r"in 1,380 minutes.*TOO_MANY_UPLOADS"):
        await arena.submit(ada, "one")
    await arena.submit(await arena.sign_up("bob"))
    arena.seconds_ahead = 86_401
    assert (await arena.submit(ada, "one")).number == 2


async def test_a_team_has_so_many_entries(small_arena):
    arena = small_arena
    await arena.set_season(entries_per_team=2)
    ada = await arena.sign_up("ada")
    one, _ = await arena.submit(ada, "One"), await arena.submit(ada, "Two")
    assert (await arena.submit(ada, " ONE ")).entry_id == one.entry_id
    for name, code in [
        ("Three", "TOO_MANY_ENTRIES"),
        ("", "WHICH_ENTRY"),
        ("Greedy", "NAME_TAKEN"),
    ]:
        with pytest.raises(LeitaiError, match=code):
            await arena.submit(ada, name)
    await arena.call("UpdateEntry", ada, entry_id=one.entry_id, retired=True)
    await arena.submit(ada, "Three")
    with pytest.raises(LeitaiError, match="TOO_MANY_ENTRIES"):
        await arena.submit(ada, "One", "refused = True")
    assert sum(path.startswith("archives") for path in arena.ladder.blobs.paths()) == 1


async def test_what_an_admin_retires_stays_retired(small_arena):
    arena = small_arena
    ada = await arena.sign_up("ada")
    entry = {"entry_id": (await arena.enter(ada)).entry_id}
    await arena.call("UpdateEntry", arena.admin, **entry, retired=True)
    await arena.call("UpdateEntry", ada, **entry, retired=True)
    assert (await arena.call("GetStandings", season_id=1)).total == 2
    with pytest.raises(LeitaiError, match="FORBIDDEN"):
        await arena.call("UpdateEntry", ada, **entry, retired=False)
    with pytest.raises(LeitaiError, match="FORBIDDEN"):
        await arena.submit(ada, "ada")
    await arena.call("UpdateEntry", arena.admin, **entry, retired=False)
    assert (await arena.call("GetStandings", season_id=1)).total == 3
