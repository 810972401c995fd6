import asyncio
import io
import zipfile

import pytest

from leitai_core.errors import LeitaiError
from leitai_ladder.work.scheduler import clean_up

STRENGTHS = {"cheat": 3, "good": 2, "fair": 1}


async def move(arena, state, **more):
    return (await arena.call("MoveSeason", arena.admin, season_id=1, state=state, **more)).season


async def enter_all(arena, names=STRENGTHS):
    """Gives the entries' ids."""
    return {name: (await arena.enter(await arena.sign_up(name))).entry_id for name in names}


async def start_final(arena):
    await move(arena, "locked")
    await move(arena, "final", games=4)


async def play_out(arena):
    await arena.drain(STRENGTHS)
    await arena.tick()


async def results(arena):
    """The table, the winners, and the teams in the zip of sources."""
    found = await arena.call("GetStandings", season_id=1)
    sources = zipfile.ZipFile(io.BytesIO(await arena.download(arena.admin, "sources", 1)))
    assert (found.season.state, found.table) == ("closed", "final")
    teams = sorted(name.partition("-")[0] for name in sources.namelist())
    return [(it.rank, it.entry, it.games) for it in found.standings], found.season.winners, teams


WITHOUT_THE_CHEAT = ([(1, "good", 2), (2, "fair", 2)], ["good"], ["fair", "good"])


async def test_a_winner_is_disqualified_after_the_close_and_reinstated(arena):
    cheat = (await enter_all(arena))["cheat"]
    await start_final(arena)
    await play_out(arena)
    before = await arena.call("GetStandings", season_id=1)
    assert before.season.winners == ["cheat"]
    with pytest.raises(LeitaiError, match="The reason is empty"):
        await arena.call("DisqualifyEntry", arena.admin, entry_id=cheat)
    await arena.call("DisqualifyEntry", arena.admin, entry_id=cheat, reason="Copied.")
    assert await results(arena) == WITHOUT_THE_CHEAT
    ladder = await arena.call("GetStandings", season_id=1, table="ladder")
    assert "cheat" not in [it.entry for it in ladder.standings]
    assert [(it.entry, it.reason) for it in ladder.disqualified] == [("cheat", "Copied.")]
    await arena.call("ReinstateEntry", arena.admin, entry_id=cheat)
    assert await arena.call("GetStandings", season_id=1) == before


@pytest.mark.parametrize("how", ["disqualified", "disabled"])
async def test_a_finalist_that_is_put_out_plays_no_more(arena, how):
    cheat = (await enter_all(arena))["cheat"]
    await start_final(arena)
    if how == "disabled":
        await arena.call("UpdateAccount", arena.admin, account_id=2, disabled=True)
    else:
        await arena.call("DisqualifyEntry", arena.admin, entry_id=cheat, reason="Copied.")
    await play_out(arena)
    assert await results(arena) == WITHOUT_THE_CHEAT
    assert not (await arena.call("ListMatches", entry_id=cheat)).matches
    assert not (await arena.call("GetSeason", season_id=1)).season.may_play_final
    await arena.call("ReinstateEntry", arena.admin, entry_id=cheat)
    assert (await arena.call("GetSeason", season_id=1)).season.may_play_final
    for state in ("locked", "closed"):
        await move(arena, state)
    assert (await results(arena))[:2] == WITHOUT_THE_CHEAT[:2]


async def test_a_finalist_that_was_retired_can_be_brought_back_after_the_final(small_arena):
    arena = small_arena
    cheat = (await enter_all(arena))["cheat"]
    await start_final(arena)
    await arena.drain(STRENGTHS)
    await arena.call("UpdateEntry", arena.admin, entry_id=cheat, retired=True)
    await arena.tick()
    assert await results(arena) == WITHOUT_THE_CHEAT
    await arena.call("UpdateEntry", arena.admin, entry_id=cheat, retired=False)
    assert (await results(arena))[1] == ["cheat"]


async def test_teams_that_merge_during_the_final_keep_their_own_results(small_arena):
    arena = small_arena
    good, fair = await arena.sign_up("good"), await arena.sign_up("fair")
    await arena.enter(good), await arena.enter(fair)
    await start_final(arena)
    await arena.call("JoinTeam", fair, code=(await arena.call("InviteToTeam", good)).code)
    await play_out(arena)
    assert (await results(arena))[2] == ["fair", "good"]


async def test_a_slip_that_is_undone_during_the_final_costs_no_game(small_arena):
    arena = small_arena
    cheat = (await enter_all(arena))["cheat"]
    await start_final(arena)
    await arena.call("DisqualifyEntry", arena.admin, entry_id=cheat, reason="A slip.")
    await arena.finish(await arena.claim())
    await arena.tick()
    await arena.call("ReinstateEntry", arena.admin, entry_id=cheat)
    await play_out(arena)
    table, winners, _ = await results(arena)
    assert ([games for _, _, games in table], winners) == ([4, 4, 4], ["cheat"])


async def test_the_last_finalist_left_wins(small_arena):
    cheat = (await enter_all(small_arena, ("cheat", "good")))["cheat"]
    await start_final(small_arena)
    await play_out(small_arena)
    await small_arena.call("DisqualifyEntry", small_arena.admin, entry_id=cheat, reason="Copied.")
    assert await results(small_arena) == ([(1, "good", 0)], ["good"], ["good"])


async def test_a_disqualified_entry_takes_no_upload(small_arena):
    ada = await small_arena.sign_up("ada")
    entry_id = (await small_arena.enter(ada)).entry_id
    await small_arena.submit(ada)
    await small_arena.call("DisqualifyEntry", small_arena.admin, entry_id=entry_id, reason="No.")
    assert await small_arena.claim() is None
    with pytest.raises(LeitaiError, match="ada is disqualified"):
        await small_arena.submit(ada)


async def test_the_final_that_starts_is_the_one_that_was_previewed(small_arena):
    arena = small_arena
    entry_ids = await enter_all(arena)
    boards = (await arena.call("GetSeason", season_id=1)).boards
    small, large = (next(it for it in boards if it.players == seats) for seats in (2, 4))
    for board in (small, large):
        await arena.call("UpdateBoard", arena.admin, board_id=board.id, state="held")
    await move(arena, "locked")
    with pytest.raises(LeitaiError, match=f"{large.name} has 4 seats.*BOARD_TOO_LARGE"):
        await move(arena, "final")
    stale = await arena.call("PreviewFinal", arena.admin, season_id=1)
    await arena.call("UpdateEntry", arena.admin, entry_id=entry_ids["fair"], retired=True)
    with pytest.raises(LeitaiError, match="FINAL_CHANGED"):
        await move(arena, "final", plan=stale.plan)
    preview = await arena.call("PreviewFinal", arena.admin, season_id=1)
    assert [it.entry for it in preview.finalists] == ["cheat", "good"]
    assert [it.name for it in (*preview.boards, *preview.boards_left_out)] == [
        small.name,
        large.name,
    ]
    assert preview.teams_left_out == ["fair"]
    assert (await move(arena, "final", plan=preview.plan)).final_matches == preview.matches


@pytest.mark.parametrize("closed", ["by its date", "in its final"])
async def test_a_season_that_closed_without_its_final_can_still_play_it(arena, closed):
    await enter_all(arena)
    if closed == "by its date":
        await arena.set_season(closes_at="2090-01-01")
        ahead, arena.seconds_ahead = arena.seconds_ahead, 100 * 365 * 86_400
        await arena.tick()
        arena.seconds_ahead = ahead
    else:
        await start_final(arena)
        await arena.finish(await arena.claim())
        await move(arena, "closed")
    frozen = (await arena.call("GetStandings", season_id=1)).standings
    await asyncio.to_thread(clean_up, arena.ladder)
    await move(arena, "locked")
    with pytest.raises(LeitaiError, match="SEASON_IS_CLOSED"):
        await move(arena, "open")
    with pytest.raises(LeitaiError, match="SEASON_IS_CLOSED"):
        await arena.call("UpdateEntry", arena.admin, entry_id=3, retired=True)
    with pytest.raises(LeitaiError, match="STILL_ADMITTING"):
        await move(arena, "final")
    await play_out(arena)
    assert await arena.claim() is None
    await move(arena, "final", games=4)
    await play_out(arena)
    assert (await results(arena))[0] == [(1, "cheat", 4), (2, "good", 4), (3, "fair", 4)]
    assert (await arena.call("GetStandings", season_id=1, table="ladder")).standings == frozen
    with pytest.raises(LeitaiError, match="SEASON_IS_CLOSED"):
        await move(arena, "locked")
