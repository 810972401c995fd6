import pytest

from leitai_core.errors import LeitaiError


async def rivals(arena):
    """Gives Ada's and Bob's sessions, and what makes her challenge him."""
    ada, bob = await arena.sign_up("ada"), await arena.sign_up("bob")
    hers, his = (await arena.enter(ada)).entry_id, (await arena.enter(bob)).entry_id
    boards = (await arena.call("GetSeason", season_id=1)).boards

    async def challenge(seats=2, by=ada, **changes):
        board_id = next(it.id for it in boards if it.players == seats)
        fields = {"entry_id": hers, "opponent_id": his, "board_id": board_id} | changes
        return (await arena.call("Challenge", by, **fields)).matches

    return ada, bob, challenge


async def test_a_challenge_waits_for_rated_work_and_moves_no_rating(arena):
    ada, bob, challenge = await rivals(arena)
    games = await challenge(3)
    assert sorted([seat.entry for seat in it.seats].index("ada") for it in games) == [0, 1, 2]
    await arena.call("CreateSeason", arena.admin, game="ants")
    for _ in range(await arena.tick()):
        await arena.finish(await arena.claim())
    before = await arena.call("GetStandings", season_id=1)
    listed = (await arena.call("ListChallenges", ada, entry_id=3)).matches
    assert [it.state for it in listed] == ["scheduled"] * 3
    await arena.drain()
    assert await arena.call("GetStandings", season_id=1) == before
    for session in (ada, bob):
        assert await arena.download(session, "replay", games[0].id)
    with pytest.raises(LeitaiError, match="FORBIDDEN"):
        await arena.download(await arena.sign_up("eve"), "replay", games[0].id)
    assert {it.kind for it in (await arena.call("ListMatches", season_id=1)).matches} == {"ladder"}


async def test_the_allowance_counts_a_days_games_and_all_that_wait(small_arena):
    arena = small_arena
    await arena.set_season(challenges_per_day=5)
    ada, _, challenge = await rivals(arena)
    await challenge(), await challenge()
    for arena.seconds_ahead in (0, 2 * 86_400):
        with pytest.raises(LeitaiError, match=r"has 1 left.*TOO_MANY_CHALLENGES"):
            await challenge()
    await arena.drain()
    assert (await arena.call("ListChallenges", ada, entry_id=3)).games_left == 5


async def test_it_needs_ones_own_entry_a_playing_opponent_and_a_board_in_play(small_arena):
    arena = small_arena
    _, bob, challenge = await rivals(arena)
    await arena.call("UpdateBoard", arena.admin, board_id=2, state="held")
    await arena.call("UpdateEntry", arena.admin, entry_id=1, retired=True)
    for slip, code in [
        ({"by": bob}, "FORBIDDEN"),
        ({"opponent_id": 3}, "CANNOT_CHALLENGE"),
        ({"opponent_id": 1}, "CANNOT_CHALLENGE"),
        ({"board_id": 2}, "BOARD_UNKNOWN"),
    ]:
        with pytest.raises(LeitaiError, match=code):
            await challenge(**slip)


async def test_challenges_that_break_off_keep_nobody_from_rated_play(small_arena):
    arena = small_arena
    _, _, challenge = await rivals(arena)
    for _ in range(5):
        await challenge()
    for _ in range(10):
        await arena.report(await arena.claim(), fault="It broke.", suspect_seats=[0, 1])
    await arena.tick(20)
    arena.seconds_ahead = 60
    await arena.drain()
    assert all(it.games for it in (await arena.call("GetStandings", season_id=1)).standings)
