"""What users made with the first release. These files are never made again."""

import asyncio
import dataclasses
import gzip
import io
import json
import shutil
import tarfile
import zipfile
from pathlib import Path

import pytest

from leitai_authoring.game.publish import signed_release
from leitai_cli.site.admin.storage import services_in
from leitai_common.storage.backup.restore import restore_backup
from leitai_ladder.tables import accounts
from tests.support.command import PATIENT, Leitai, new_home
from tests.support.ladder import PASSWORD, Home, open_ladder
from tests.support.languages import with_compilers
from tests.support.registry import open_registry

pytestmark = pytest.mark.slow
KEPT = Path(__file__).with_name("release-1")
PUBLISHER = "ed25519:z2LsFE6/obl3LU9JWpP71AbGvzSwfcONqbyYxw+zzhg="
REFEREE = "ed25519:NdmNuG1eu6uiJQZ0lEuXLQ+k4vmpk70zSa41wO8qHYE="


@pytest.fixture
def empty_home(leitai, monkeypatch):
    monkeypatch.setenv("LEITAI_HOME", new_home(leitai.folder / "home"))
    return leitai.folder / "home"


@pytest.fixture
def old_home(empty_home):
    with tarfile.open(KEPT / "home.tar.gz") as archive:
        for member in archive:
            member.mode &= 0o700
            archive.extract(member, empty_home)
    return empty_home


@pytest.mark.parametrize(("game", "ticks"), [("ants", 60), ("skirmish", 150)])
def test_a_replay_of_a_bundled_game_needs_nothing_else(leitai, empty_home, game, ticks):
    replay = KEPT / f"{game}.json.gz"
    told = leitai.json("verify", replay)
    assert (told["ok"], told["ticks"], told["key"], told["trusted"]) == (
        True,
        ticks,
        REFEREE,
        False,
    )
    leitai("view", replay, "--html", "match.html")
    assert leitai.json("export", replay)["rows"] == 2 * ticks


def test_a_home_keeps_its_keys_and_the_games_that_were_played(leitai, old_home):
    assert PUBLISHER in leitai("keys", "show").stdout
    old = leitai.json("verify", KEPT / "duel.json.gz")
    assert (old["ok"], old["ticks"], old["trusted"]) == (True, 30, True)
    new = leitai.json("play", "ants", "idle", "idle", "--max-turns", 1, *PATIENT)
    assert leitai.replay(new)["signature"]["key"] == REFEREE


def test_a_release_archive_plays_the_same_match_with_its_own_bots(leitai, empty_home):
    shutil.copy(KEPT / "duel-0.1.0.tar.gz", leitai.folder)
    leitai.write("games.toml", "[games.duel]\npath = 'duel-0.1.0.tar.gz'")
    new = leitai.replay(leitai.json("play", "duel", "greedy", "random", "--seed", 1, *PATIENT))
    old = json.loads(gzip.decompress((KEPT / "duel.json.gz").read_bytes()))
    for key in ("release_digest", "seed", "deltas", "scores"):
        assert new[key] == old[key]


def test_a_game_with_no_generator_is_compared_from_drawn_openings(leitai, empty_home):
    shutil.copy(KEPT / "duel-0.1.0.tar.gz", leitai.folder)
    leitai.write("games.toml", "[games.duel]\npath = 'duel-0.1.0.tar.gz'")
    short = "--games", 4, "--max-turns", 16, "--seed", 1, *PATIENT
    leitai("tournament", "duel", "idle", "idle", *short, "--out", "run")
    files = sorted((leitai.folder / "run/replays").iterdir())
    played = [json.loads(gzip.decompress(file.read_bytes()))["ticks"] for file in files]
    actions = [[[turn["action"] for turn in tick] for tick in ticks] for ticks in played]
    assert actions[0] == actions[1] != actions[2] == actions[3]
    assert [tick != [None, None] for tick in actions[0]] == [True] * 4 + [False] * 12
    assert leitai.json("verify", files[0])["ok"]
    assert leitai.json("debug", files[0], "idle", "--seat", 0)["differences"] == 0


async def test_its_authors_signature_still_holds(old_home, tmp_path):
    release, signatures = signed_release(str(KEPT / "duel-0.1.0.tar.gz"), None)
    async with open_registry(tmp_path / "registry") as registry:
        await registry.publish(release, signatures)
        await registry.activate(release.digest)
        assert [it.active for it in await registry.releases("duel")] == [True]


@pytest.mark.parametrize("kept_as", ["databases", "backup"])
async def test_a_ladder_opens_whole(leitai, empty_home, request, kept_as):
    if kept_as == "backup":
        leitai("admin", "restore", KEPT / "ladder.backup")
    else:
        request.getfixturevalue("old_home")
    async with open_ladder(Home(empty_home)) as arena:
        final = (await arena.call("GetStandings", season_id=1)).standings
        assert [(it.entry, it.team, round(it.mu, 3)) for it in final] == [
            ("Rover", "Red", 30.791),
            ("Spot", "two", 19.209),
        ]
        rebuilt = await arena.call("RebuildRatings", arena.admin, season_id=1)
        assert (rebuilt.matches, rebuilt.differing_entry_ids) == (12, [])
        session = (await arena.call("SignIn", name="one", password=PASSWORD)).session
        source = zipfile.ZipFile(io.BytesIO(await arena.download(session, "source", 3)))
        assert source.read("bot.py") == b"first = 1\n"
        assert await arena.download(session, "log", 1) == b"The log of Rover.\n"
        assert (await arena.call("GetQueue", arena.admin)).jobs[0].subject == "Rover v1"


async def test_an_old_ladder_takes_what_contests_need(empty_home, storage, tmp_path):
    services = [
        dataclasses.replace(it, storage=storage) for it in services_in(tmp_path, None, None)
    ]
    await asyncio.to_thread(restore_backup, KEPT / "ladder.backup", services, empty_home)
    async with open_ladder(storage) as arena:
        before = await arena.call("GetStandings", season_id=1)
        assert (before.season.winners, before.season.frozen) == (["Rover"], True)
        winner = before.standings[0].entry_id
        await arena.call("DisqualifyEntry", arena.admin, entry_id=winner, reason="Copied.")
        assert (await arena.call("GetSeason", season_id=1)).season.winners == ["Spot"]
        await arena.call("ReinstateEntry", arena.admin, entry_id=winner)
        after = (await arena.call("GetStandings", season_id=1)).standings
        assert [(it.rank, it.entry, it.mu) for it in after] == [
            (it.rank, it.entry, it.mu) for it in before.standings
        ]
        session = (await arena.call("SignIn", name="one", password=PASSWORD)).session
        [live, _] = (await arena.call("ListEntries", session)).entries
        assert live.brought_by == (await arena.account(session)).id
        with arena.ladder.database.reading() as db:
            joined = {it.name: it.joined for it in db.execute(accounts.select())}
        # The team Red is not named after its member.
        assert joined == {"admin": 0, "one": 1, "two": 0}


@pytest.mark.parametrize("state", ["closed", "locked"])
async def test_only_a_season_that_is_not_closed_comes_to_allow_for_its_boards(
    empty_home, storage, tmp_path, state
):
    with (
        tarfile.open(KEPT / "ladder.backup") as old,
        tarfile.open(tmp_path / "edited.backup", "w:gz") as edited,
    ):
        for member in old:
            data = old.extractfile(member).read()
            if member.name == "ladder/rows/seasons/0.json":
                data = data.replace(b'"closed"', f'"{state}"'.encode())
            elif member.name == "ladder/rows/entries/0.json":
                stored = {
                    it["id"]: (it["mu"], it["sigma"], it["rating"]) for it in json.loads(data)
                }
            edited.addfile(member, io.BytesIO(data))
    services = [
        dataclasses.replace(it, storage=storage) for it in services_in(tmp_path, None, None)
    ]
    await asyncio.to_thread(restore_backup, tmp_path / "edited.backup", services, empty_home)
    async with open_ladder(storage) as arena:
        table = (await arena.call("GetStandings", season_id=1, table="ladder")).standings
        rebuilt = await arena.call("RebuildRatings", arena.admin, season_id=1)
    assert (len(table), rebuilt.matches, rebuilt.differing_entry_ids) == (4, 12, [])
    if state == "closed":
        assert all((it.mu, it.sigma, it.rating) == stored[it.entry_id] for it in table)
    else:
        wider = [it.sigma - stored[it.entry_id][1] for it in table]
        assert min(wider) >= 0 < max(wider)


@pytest.mark.parametrize(
    ("language", "source"),
    [("python", "bot.py"), ("node", "bot.js"), ("go", "bot.go"), ("cpp", "bot.cpp")],
)
def test_a_bot_plays_with_todays_sdk(tmp_path, language, source):
    with Leitai(tmp_path, **with_compilers()) as leitai:
        leitai("new", "bot", "ants", "bot", "--language", language)
        assert (tmp_path / "bot" / source).exists()
        shutil.copy(KEPT / "bots" / source, tmp_path / "bot")
        match = ("play", "ants", "bot", "idle", "--max-turns", 3, "--seed", 1, "--logs", ".")
        replay = leitai.replay(leitai.json(*match, *PATIENT))
    assert (tmp_path / "seat-0.log").read_text() == "start ants 0 2 3\nend 1 1 turn_limit\n"
    assert {tuple(tick[0]["action"]) for tick in replay["ticks"]} == {("N",)}
    assert replay["private"][0]["notes"]["2"] == ({"note": "2"} if language == "python" else 2)
