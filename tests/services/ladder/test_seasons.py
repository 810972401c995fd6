import asyncio
import hashlib
import io
import json
import time
import zipfile
from datetime import UTC, datetime

import pytest

from leitai_common.storage.location import Storage
from leitai_core.errors import LeitaiError
from leitai_core.game.release import Release
from leitai_ladder.bootstrap import open_first_seasons
from tests.support.ladder import open_ladder


def in_hours(hours):
    return datetime.fromtimestamp(time.time() + 3600 * hours, UTC).isoformat()


def board(ants, name, **changes):
    basic = json.loads(ants.release.board(ants.release.cartridge.maps[0]))
    return json.dumps(basic | {"id": name} | changes).encode()


async def move(arena, state, **more):
    return (await arena.call("MoveSeason", arena.admin, season_id=1, state=state, **more)).season


async def state(arena):
    return (await arena.call("GetSeason", season_id=1)).season.state


async def test_each_game_opens_with_its_own_boards_bots_and_limits(tmp_path):
    async with open_ladder(Storage(tmp_path), ["ants", "skirmish"]) as arena:
        ants, skirmish = [await arena.call("GetSeason", season_id=n) for n in (1, 2)]
        assert (len(ants.boards), ants.season.entries, ants.season.state) == (45, 2, "open")
        assert (len(skirmish.boards), skirmish.season.entries) == (36, 5)
        assert (ants.season.settings.turn_ms, skirmish.season.settings.apm) == (1000, 3000)
        # A handicap is not the entrant's to choose.
        assert skirmish.season.settings.seat_options == "race"
        for each in (ants.season, skirmish.season):
            sent_back = {"season_id": each.id, "settings": each.settings}
            assert (await arena.call("UpdateSeason", arena.admin, **sent_back)).season == each


async def test_work_carries_the_limits_of_when_it_was_scheduled(small_arena):
    arena = small_arena
    await arena.set_season(turn_ms=70, memory_mib=256, runtimes=" default,big ")
    await arena.tick()
    await arena.set_season(turn_ms=80, realtime=False)
    await arena.submit(arena.admin)
    build, match = await arena.claim(), await arena.claim()
    assert (build.spec.turn_ms, build.build.runtimes) == (80, ["default", "big"])
    assert (match.spec.turn_ms, match.spec.max_turns, match.memory_mib) == (70, 1000, 256)


async def test_a_time_control_reaches_the_work_and_can_be_removed(small_arena):
    arena = small_arena
    timed = (await arena.set_season(turn_ms=0, time_control=" 1:30+0.50")).settings
    assert (timed.time_control, timed.turn_ms, timed.time_bank_ms) == ("90+0.5", 0, 90_000)
    await arena.tick()
    spec = (await arena.claim()).spec
    assert (spec.turn_ms, spec.time_bank_ms, spec.increment_ms) == (0, 90_000, 500)
    untimed = (await arena.set_season(time_control="")).settings
    assert (untimed.turn_ms, untimed.time_bank_ms) == (1000, 0)


async def test_bad_settings_change_nothing(small_arena):
    before = await small_arena.set_season()
    for bad in [
        {"turn_ms": 0},
        {"apm": 5},
        {"upload_mib": 130},
        {"locks_at": "next week"},
        {"closes_at": "2001-01-01"},
        {"locks_at": "0001-01-01T00:00+09:00"},
        {"opens_at": "2130-01-02", "locks_at": "2130-01-01"},
    ]:
        with pytest.raises(LeitaiError, match="BAD_SETTING"):
            await small_arena.set_season(name="Changed", **bad)
    assert await small_arena.set_season() == before
    dated = await small_arena.set_season(locks_at="2030-01-01 17:00+02:00")
    assert dated.settings.locks_at == "2030-01-01T15:00:00Z"


async def test_the_dates_move_a_season_on(arena):
    await arena.set_season(opens_at=in_hours(1), locks_at=in_hours(2), closes_at=in_hours(3))
    with pytest.raises(LeitaiError, match="SEASON_IS_UPCOMING"):
        await arena.submit(arena.admin)
    assert await arena.tick() == 0
    arena.seconds_ahead = 3900
    just_in_time = await arena.submit(arena.admin)
    arena.seconds_ahead = 7500
    with pytest.raises(LeitaiError, match="SEASON_IS_LOCKED"):
        await arena.submit(arena.admin)
    await arena.drain()
    seen = await arena.call("GetVersion", arena.admin, version_id=just_in_time.id)
    assert seen.version.state == "active"
    assert (await move(arena, "open")).settings.locks_at == ""
    assert await state(arena) == "open"
    arena.seconds_ahead = 11_100
    await arena.tick()
    assert await state(arena) == "closed"


async def test_a_book_is_added_whole_or_not_at_all(arena, ants):
    async def add(*lines):
        book = b"\r\n".join(lines)
        await arena.call("AddBoard", arena.admin, season_id=1, board=book, state="in_play")

    async def names():
        return [each.name for each in (await arena.call("GetSeason", season_id=1)).boards]

    before, first = await names(), board(ants, "a")
    for others, why in [
        ([board(ants, "b", hills=[])], "refuses the board b"),
        ([first], "NAME_TAKEN"),
        ([b"{"], "line 2 of"),
        ([first] * 5000, "TOO_MANY_BOARDS"),
    ]:
        with pytest.raises(LeitaiError, match=why):
            await add(first, *others)
    await add(first, board(ants, "b"))
    assert await names() == [*before, "a", "b"]


async def test_a_board_is_checked_and_comes_into_play_mid_season(arena, ants):
    async def add(data):
        return (await arena.call("AddBoard", arena.admin, season_id=1, board=data)).board

    async def put(board_id, state):
        await arena.call("UpdateBoard", arena.admin, board_id=board_id, state=state)

    for data, why in [
        (b"{", "not JSON"),
        (board(ants, "new").decode().encode("utf-16"), "not UTF-8"),
        (board(ants, "new", rows=200), "200 rows; a season takes 24 to 124"),
        (board(ants, "new", hills=[]), "The game refuses the board new"),
        (board(ants, "new", scenario=True), "new is a scenario.*SCENARIO_BOARD"),
        (board(ants, "new", scenario=True, rows=5), "SCENARIO_BOARD"),
        (board(ants, "new", scenario="true"), "scenario.*BAD_BOARD"),
        (board(ants, "basic-tiny-2p"), "NAME_TAKEN"),
    ]:
        with pytest.raises(LeitaiError, match=why):
            await add(data)
    new = await add(b"\xef\xbb\xbf" + board(ants, "new") + b"\r\n")
    assert "new" not in [each.name for each in (await arena.call("GetSeason", season_id=1)).boards]
    with pytest.raises(LeitaiError, match="BOARD_UNKNOWN"):
        await arena.download("", "board", new.id)
    await put(new.id, "in play")
    for basic in range(1, new.id):
        await put(basic, "shelved")
    with pytest.raises(LeitaiError, match="LAST_BOARD"):
        await put(new.id, "held")
    await arena.tick()
    assert (await arena.claim()).spec.board_json.encode() == await arena.download(
        "", "board", new.id
    )


@pytest.mark.parametrize("listed", ["maps", "season_maps"])
async def test_no_season_opens_on_a_release_with_a_scenario_among_its_boards(arena, ants, listed):
    data, manifest = board(ants, "ambush", scenario=True), ants.release.files["cartridge.json"]
    cartridge = json.loads(manifest)
    digest = f"sha256:{hashlib.sha256(data).hexdigest()}"
    cartridge[listed].insert(0, cartridge["maps"][0] | {"id": "ambush", "sha256": digest})
    changed = {"cartridge.json": json.dumps(cartridge).encode(), "boards/ambush.json": data}
    await arena.publish(Release({**ants.release.files, **changed}))
    with pytest.raises(LeitaiError, match=r"ambush is a scenario.*SCENARIO_BOARD"):
        await arena.call("CreateSeason", arena.admin, game="ants", settings={"name": "Next"})


async def test_a_final_is_played_by_the_picks_on_the_held_boards(arena, ants):
    held = {"board": board(ants, "secret"), "state": "held"}
    secret = (await arena.call("AddBoard", arena.admin, season_id=1, **held)).board
    ada, bob, eve = [await arena.sign_up(name) for name in ("ada", "bob", "eve")]
    old = await arena.enter(ada, source="old = 1")
    for session, name in [(ada, ""), (bob, "bob's worse"), (bob, "bob's better"), (eve, "")]:
        await arena.enter(session, name)
    await arena.tick(depth=40)
    await arena.drain({"eve": 3, "bob's better": 2, "bob's worse": -1})
    with pytest.raises(LeitaiError, match="SEASON_IS_OPEN"):
        await move(arena, "final")
    await move(arena, "locked")
    with pytest.raises(LeitaiError, match="FORBIDDEN"):
        await arena.call("PickVersion", bob, version_id=old.id)
    await arena.call("PickVersion", ada, version_id=old.id)
    with pytest.raises(LeitaiError, match="BOARD_UNKNOWN"):
        await arena.download(ada, "board", secret.id)
    ladder = (await arena.call("GetStandings", season_id=1)).standings

    assert (await move(arena, "final", games=20)).final_matches == 30
    with pytest.raises(LeitaiError, match="SEASON_IS_FINAL"):
        await arena.call("PickVersion", ada, version_id=old.id)
    await arena.tick()
    assert await state(arena) == "final"
    await arena.drain({"ada": 3, "bob's better": 2})
    await arena.tick()

    final = await arena.call("GetStandings", season_id=1)
    assert (final.table, final.season.state) == ("final", "closed")
    assert [
        (it.entry, it.version, it.games, it.rank_best, it.rank_worst) for it in final.standings
    ] == [
        # One board cannot show that the order is not its own doing.
        ("ada", 1, 20, 1, 3),
        ("bob's better", 1, 20, 1, 3),
        ("eve", 1, 20, 1, 3),
    ]
    closed = (await arena.call("GetStandings", season_id=1, table="ladder")).standings
    for row in (*ladder, *closed):
        # Closing copies the teams.
        row.ClearField("team_id")
    assert closed == ladder
    played = (await arena.call("ListMatches", season_id=1, limit=30)).matches
    assert {(each.kind, each.board) for each in played} == {("final", "secret")}
    sources = zipfile.ZipFile(io.BytesIO(await arena.download(arena.admin, "sources", 1)))
    assert [name.partition("-")[0] for name in sources.namelist()] == ["ada", "bob", "eve"]
    assert zipfile.ZipFile(sources.open(sources.namelist()[0])).read("bot.py") == b"old = 1"


async def test_a_final_waits_for_uploads_and_needs_a_field(small_arena):
    arena = small_arena
    await arena.submit(arena.admin)
    await move(arena, "locked")
    with pytest.raises(LeitaiError, match="STILL_ADMITTING"):
        await move(arena, "final")
    await arena.drain()
    with pytest.raises(LeitaiError, match="TOO_FEW_FINALISTS"):
        await move(arena, "final")
    with pytest.raises(LeitaiError, match="FINAL_TOO_LONG"):
        await move(arena, "final", with_anchors=True, games=2**32 - 1)
    await move(arena, "final", with_anchors=True, games=1)
    await arena.drain()
    await arena.tick()
    assert [it.games for it in (await arena.call("GetStandings", season_id=1)).standings] == [4] * 3


async def test_a_closed_seasons_table_is_frozen(arena):
    ada = await arena.sign_up("ada")
    entry_id = (await arena.enter(ada)).entry_id
    await arena.tick()
    late = await arena.claim()
    incoming = await arena.submit(ada)
    await move(arena, "closed")
    frozen = await arena.call("GetStandings", season_id=1)
    assert not await arena.finish(late)
    await arena.call("RenameTeam", ada, name="Champions")
    bob = await arena.sign_up("bob")
    await arena.import_roster("name,team\nbob,Champions\nada,Other")
    assert await arena.tick() == 0
    for method, fields in [
        ("UpdateEntry", {"entry_id": entry_id, "retired": True}),
        ("MoveSeason", {"season_id": 1, "state": "open"}),
        ("RebuildRatings", {"season_id": 1, "store": True}),
    ]:
        with pytest.raises(LeitaiError, match="SEASON_IS_CLOSED"):
            await arena.call(method, arena.admin, **fields)
    assert await arena.call("GetStandings", season_id=1) == frozen
    [row] = (await arena.call("GetStandings", arena.admin, season_id=1, search="ada")).standings
    assert (row.team, row.members, row.own) == ("ada", ["ada"], False)
    assert (await arena.call("GetStandings", ada, season_id=1, search="ada")).standings[0].own
    assert [each.id for each in (await arena.call("ListEntries", ada)).entries] == [entry_id]
    with pytest.raises(LeitaiError, match="FORBIDDEN"):
        await arena.download(bob, "source", incoming.id)
    sources = zipfile.ZipFile(io.BytesIO(await arena.download(arena.admin, "sources", 1)))
    assert sources.namelist() == ["ada-3/v1-bot.zip"]
    assert (
        await arena.call("GetVersion", ada, version_id=incoming.id)
    ).version.state == "cancelled"


async def test_a_long_final_holds_up_no_other_season(small_arena):
    arena = small_arena
    await arena.call("CreateSeason", arena.admin, game=" Ants", settings={"max_turns": 9})
    await move(arena, "locked")
    await move(arena, "final", with_anchors=True, games=200)
    await arena.tick()
    assert 9 in [(await arena.claim()).spec.max_turns for _ in range(10)]


async def test_an_admin_can_stop_a_cheat_in_the_final_and_take_text_down_after_it(arena):
    cheat = await arena.sign_up("cheat")
    entry = {"entry_id": (await arena.enter(cheat)).entry_id}
    with pytest.raises(LeitaiError, match="FORBIDDEN"):
        await arena.call("UpdateEntry", cheat, **entry, team="Mine")
    await move(arena, "locked")
    await move(arena, "final", with_anchors=True, games=4)
    await arena.drain({"cheat": 2, "greedy": 1})
    await arena.call("UpdateEntry", arena.admin, **entry, retired=True)
    await arena.tick()
    table = (await arena.call("GetStandings", season_id=1)).standings
    assert [(each.entry, each.rank, each.games) for each in table] == [
        ("greedy", 1, 2),
        ("random", 2, 2),
    ]
    changed = await arena.call("UpdateEntry", arena.admin, **entry, name="Gone", team="Nobody")
    assert (changed.entry.name, changed.entry.team) == ("Gone", "Nobody")


async def test_a_pick_is_always_shown_and_outlasts_uploads(small_arena):
    arena = small_arena
    await arena.set_season(uploads_per_day=100)
    ada = await arena.sign_up("ada")
    first = await arena.enter(ada)
    await arena.call("PickVersion", ada, version_id=first.id)
    await arena.enter(ada)
    for _ in range(50):
        await arena.submit(ada)

    async def shown():
        [entry] = (await arena.call("ListEntries", ada)).entries
        return [(each.number, each.picked) for each in entry.versions[-2:]]

    assert await shown() == [(2, False), (1, True)]
    assert (await arena.call("GetVersion", ada, version_id=first.id + 1)).other_pick == "ada v1"
    assert not (await arena.call("UnpickVersion", ada, version_id=first.id)).version.picked


async def test_a_runtime_must_be_one_that_runners_have(small_arena):
    await small_arena.enter(small_arena.admin)
    with pytest.raises(LeitaiError, match=r"runtime defualt\. They have: default"):
        await small_arena.set_season(runtimes="defualt")


@pytest.mark.parametrize(
    ("state", "settings", "why"),
    [
        ("open", {"tick_ms": 300}, "only with realtime"),
        ("open", {"realtime": True, "turn_ms": 5000}, "turn_ms would do nothing"),
        ("open", {"realtime": True, "time_bank_ms": 5000}, "time_bank_ms would do nothing"),
        ("open", {"time_control": "60", "turn_ms": 5000}, "turn_ms would do nothing"),
        ("open", {"time_control": "60", "realtime": True}, "no time control"),
        ("open", {"time_control": "40/60"}, "number of moves"),
        ("locked", {"locks_at": "2099-01-01"}, "locked by hand"),
        ("closed", {"max_turns": 9}, "max_turns cannot change now"),
        ("closed", {"closes_at": "2099-01-01"}, "it has closed"),
    ],
)
async def test_a_setting_that_would_take_no_effect_is_refused(small_arena, state, settings, why):
    before = (await move(small_arena, state)).settings
    with pytest.raises(LeitaiError, match=f"{why}.*BAD_SETTING"):
        await small_arena.set_season(**settings)
    after = (await small_arena.set_season(about="Done.", max_turns=before.max_turns)).settings
    before.about = "Done."
    assert after == before


async def test_only_a_season_that_nobody_entered_can_be_deleted(arena):
    await arena.tick(4)
    await arena.finish(await arena.claim())
    running = await arena.claim()
    await arena.call("DeleteSeason", arena.admin, season_id=1)
    assert not await arena.finish(running)
    await asyncio.to_thread(open_first_seasons, arena.ladder)
    assert not (await arena.call("ListSeasons")).seasons
    await arena.call("CreateSeason", arena.admin, game="ants")
    await arena.submit(arena.admin, season_id=2)
    with pytest.raises(LeitaiError, match="SEASON_NOT_EMPTY"):
        await arena.call("DeleteSeason", arena.admin, season_id=2)
