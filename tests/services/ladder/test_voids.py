"""Matches that break off count against the entry that they follow, and hold up no other."""

import itertools
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leitai_core.errors import LeitaiError
from leitai_core.rating.void_attribution import Tries, entries_to_bench, is_widespread, void_p_value
from tests.services.ladder.test_evidence import keep_boards


async def run_season(arena, suspects_of, steps):
    """`suspects_of` gives the seats to blame for a void, or nothing to let a match be played."""
    await keep_boards(arena, 25)
    await arena.set_season(rest_minutes=0)
    for name in ("sore", "ada", "bob"):
        await arena.enter(await arena.sign_up(name))
    for _ in range(steps):
        arena.seconds_ahead += 6
        await arena.tick()
        work = await arena.claim()
        assert work, "the season has paused"
        names = [seat.name for seat in work.match.seats]
        if suspects := suspects_of(names):
            await arena.report(work, fault="It broke off.", suspect_seats=suspects)
        else:
            await arena.finish(work)
    played = (await arena.call("ListMatches", season_id=1, limit=200)).matches
    return [(match, seat.entry) for match in played for seat in match.seats if seat.forfeit]


async def test_an_entry_whose_pod_dies_whenever_it_is_losing_has_those_losses(arena):
    awarded = await run_season(arena, lambda names: [1] * (names[1] == "sore"), 45)
    assert {name for _, name in awarded} == {"sore"}
    match = awarded[0][0]
    assert [(it.rank, it.forfeit) for it in match.seats] == [(1, ""), (2, "voids")]
    assert (match.replay, match.seats[1].rating_change < 0) == ("none", True)
    with pytest.raises(LeitaiError, match="REPLAY_NONE"):
        await arena.download("", "replay", match.id)
    assert (await arena.call("GetQueue", arena.admin)).set_aside == 0
    assert not (await arena.call("RebuildRatings", arena.admin, season_id=1)).differing_entry_ids


async def test_so_has_one_that_cannot_be_told_from_its_opponents_in_any_one_match(small_arena):
    awarded = await run_season(small_arena, lambda names: [0, 1] * (names[1] == "sore"), 110)
    assert {name for _, name in awarded} == {"sore"}


async def test_faults_that_strike_all_alike_are_held_against_nobody(small_arena):
    rng = Random(1)
    assert await run_season(small_arena, lambda names: [0, 1] * (rng.random() < 0.25), 70) == []


async def test_a_slow_bot_is_not_blamed_for_the_runners_that_die_while_it_plays(small_arena):
    count = itertools.count()

    def dies(names):
        small_arena.seconds_ahead += 1000 * ("sore" in names)
        return [0, 1] * ("sore" in names and next(count) % 2)

    assert await run_season(small_arena, dies, 70) == []


def test_a_bot_is_allowed_its_share_of_the_tries_or_of_the_time():
    assert void_p_value(Tries(3, 3, 3), Tries(3, 30, 300)) == pytest.approx(0.1**3)
    assert void_p_value(Tries(3, 3, 150), Tries(3, 30, 300)) == pytest.approx(0.5**3)
    assert void_p_value(Tries(2, 2, 0), Tries(2, 2000, 0)) == 1


@given(st.lists(st.integers(1, 30), max_size=60))
def test_one_entrys_failures_bench_nobody_else_and_pause_nothing(opponents):
    troubled = [[0, each] for each in opponents]
    assert not is_widespread(troubled)
    assert entries_to_bench(troubled) == ({0} if len(troubled) >= 5 else set())


def test_failures_among_strangers_pause_the_season():
    assert is_widespread([[n, n + 1] for n in range(0, 10, 2)])
