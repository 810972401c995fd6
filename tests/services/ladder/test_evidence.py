"""Games that repeat, or that share a board, are not taken for independent evidence."""

import json
from collections import Counter

import pytest

from leitai_core.rating.records import HeadToHead
from leitai_core.rating.repeats import game_digest
from leitai_ladder import tables
from leitai_ladder.work.results import meeting_row


async def keep_boards(arena, count):
    boards = (await arena.call("GetSeason", season_id=1)).boards
    for board in boards:
        if board not in [each for each in boards if each.players == 2][:count]:
            await arena.call("UpdateBoard", arena.admin, board_id=board.id, state="shelved")


async def play(arena, games, course=lambda work: None):
    """`greedy` wins every one."""
    await arena.set_season(rest_minutes=0)
    await arena.tick(depth=games)
    while work := await arena.claim():
        ranks = [1 + (seat.name != "greedy") for seat in work.match.seats]
        await arena.finish(work, ranks, course=course(work))


async def greedy(arena):
    top = (await arena.call("GetStandings", season_id=1, search="greedy")).standings[0]
    return await arena.call("GetEntry", entry_id=top.entry_id)


async def test_a_new_season_has_enough_boards_for_a_verdict_and_a_final(small_arena):
    arena = small_arena
    boards = (await arena.call("GetSeason", season_id=1)).boards
    assert Counter(each.players for each in boards) == {2: 25, 3: 5, 4: 5, 6: 5, 8: 5}
    await play(arena, 30)
    assert (await greedy(arena)).head_to_head[0].verdict == "stronger"
    for state in ("locked", "final"):
        await arena.call("MoveSeason", arena.admin, season_id=1, state=state, with_anchors=True)
    await arena.drain({"greedy": 1})
    await arena.tick()
    final = (await arena.call("GetStandings", season_id=1)).standings
    assert [(it.games, it.rank_best, it.rank_worst) for it in final] == [(40, 1, 1), (40, 2, 2)]
    played = (await arena.call("ListMatches", season_id=1, limit=40)).matches
    assert len({each.board for each in played}) == 10


async def test_a_sweep_of_two_boards_gives_no_verdict_and_no_sure_rating(small_arena):
    await keep_boards(small_arena, 2)
    await play(small_arena, 40)
    page = await greedy(small_arena)
    [record] = page.head_to_head
    assert (record.wins, record.distinct_games, record.verdict) == (40, 40, "undecided")
    assert abs(page.entry.standing.mu - 25) < 1.96 * page.entry.standing.sigma


@pytest.mark.parametrize(("equals", "verdict"), [(0, "stronger"), (3, "undecided")])
async def test_a_verdict_allows_for_the_number_of_opponents(small_arena, equals, verdict):
    arena = small_arena
    session = await arena.sign_up("ada")
    await arena.set_season(entries_per_team=5)
    for number in range(equals + 1):
        await arena.enter(session, f"rival {number}")
    standings = (await arena.call("GetStandings", season_id=1)).standings
    rivals = [it.entry_id for it in standings if it.entry.startswith("rival")]
    own = (await greedy(arena)).entry.standing.entry_id
    records = [HeadToHead(15, 0, 5)] + [HeadToHead(10, 0, 10)] * equals
    with arena.ladder.database.writing() as db:
        for rival, record in zip(rivals, records, strict=True):
            db.execute(tables.meetings.insert().values(meeting_row((own, rival), record)))
    [lead] = [it for it in (await greedy(arena)).head_to_head if it.wins == 15]
    assert (lead.score_low > 0.5, lead.verdict) == (True, verdict)


async def test_a_repeated_game_moves_no_rating_and_a_rebuild_agrees(arena):
    await keep_boards(arena, 1)
    await play(arena, 2, lambda work: work.match.seats[0].name)
    before = (await greedy(arena)).entry.standing
    await play(arena, 6, lambda work: work.match.seats[0].name)
    page = await greedy(arena)
    after = page.entry.standing
    assert (after.games, after.distinct_games, page.head_to_head[0].distinct_games) == (8, 2, 2)
    assert (after.mu, after.sigma) == (before.mu, before.sigma)
    latest = (await arena.call("ListMatches", season_id=1)).matches[0]
    assert (latest.repeat, latest.seats[0].rating_change) == (True, 0)
    # A bot cannot have just the games that it chooses to vary counted.
    await play(arena, 4)
    assert (await greedy(arena)).entry.standing.mu == before.mu
    rebuilt = await arena.call("RebuildRatings", arena.admin, season_id=1)
    assert (rebuilt.matches, rebuilt.differing_entry_ids) == (12, [])


def declare_chance(arena):
    with arena.ladder.database.writing() as db:
        manifest = json.loads(db.execute(tables.seasons.select()).one().cartridge_json)
        db.execute(
            tables.seasons.update().values(cartridge_json=json.dumps(manifest | {"chance": True}))
        )


async def test_games_of_chance_on_two_boards_get_verdicts(small_arena):
    declare_chance(small_arena)
    await keep_boards(small_arena, 2)
    await play(small_arena, 24)
    assert (await greedy(small_arena)).head_to_head[0].verdict == "stronger"


async def test_games_of_chance_that_are_alike_by_luck_are_all_rated(small_arena):
    declare_chance(small_arena)
    await keep_boards(small_arena, 1)
    await play(small_arena, 8, lambda work: work.match.seats[0].name)
    assert (await greedy(small_arena)).entry.standing.distinct_games == 8


async def test_a_pairing_whose_games_are_alike_does_not_stop_later_ones_being_rated(small_arena):
    await keep_boards(small_arena, 1)
    await play(small_arena, 6, lambda work: work.spec.seed)
    assert (await greedy(small_arena)).entry.standing.distinct_games == 6


async def test_a_game_of_only_one_board_still_gets_verdicts(small_arena):
    with small_arena.ladder.database.writing() as db:
        db.execute(tables.boards.delete().where(tables.boards.c.id > 1))
    await play(small_arena, 24)
    assert (await greedy(small_arena)).head_to_head[0].verdict == "stronger"
    assert not (
        await small_arena.call("RebuildRatings", small_arena.admin, season_id=1)
    ).differing_entry_ids


def replay(*sides, ranks=(1, 2), forfeit=None, seed=1, board="a", name="x"):
    ticks = [[{"view_digest": side, "action_digest": side} for side in sides]]
    seats = [{"forfeit": forfeit}, {"forfeit": None}]
    told = {"seed": seed, "ranks": ranks, "seats": seats, "ticks": ticks}
    return json.dumps(told | {"map": {"id": name, "terrain": board}}).encode()


@pytest.mark.parametrize(
    ("other", "bots", "is_same"),
    [
        (replay("p", "q", seed=2, name="y"), [7, 8], True),
        (replay("q", "p", ranks=(2, 1)), [8, 7], True),
        (replay("p", "q"), [8, 7], False),
        (replay("p", "r"), [7, 8], False),
        (replay("p", "q", board="b"), [7, 8], False),
        (replay("p", "q", ranks=(1, 1)), [7, 8], False),
    ],
)
def test_a_game_repeats_if_each_bot_saw_and_did_the_same(other, bots, is_same):
    assert (game_digest(other, bots) == game_digest(replay("p", "q"), [7, 8])) == is_same


def test_a_forfeit_always_counts():
    digests = {game_digest(replay("p", "q", forfeit="exited", seed=n), [7, 8]) for n in (1, 2)}
    assert len(digests) == 2
