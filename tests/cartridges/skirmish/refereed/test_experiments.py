"""What a fair referee of a real-time strategy game must get right."""

import asyncio

from tests.cartridges.skirmish.refereed.seats import hall, idle, order, play, workers
from tests.support.command import the_match


def home_mine(view):
    return next(each for each in view["neutrals"] if "gold" in each)


async def test_with_two_idle_seats_nothing_moves(referee, skirmish):
    bots, replay = await play(referee, skirmish, idle, idle, max_turns=100)
    for bot in bots:
        first = bot.views.pop(0)
        assert first.pop("terrain")
        assert first.pop("starts")
        assert list(bot.views.values()) == [first] * 99
    assert (replay["ranks"], replay["reason"]) == ([1, 1], "adjudicated")


async def test_a_worker_gathers_for_its_own_seat_and_for_no_other(referee, skirmish):
    bots, _ = await play(referee, skirmish, idle, idle, max_turns=1)
    first = bots[1].views[0]
    gather = [order("gather", workers(first)[0], target=home_mine(first)["id"])]

    def tell_it(tick, view):
        return gather if tick == 0 else None

    (_, owner), replay = await play(referee, skirmish, idle, tell_it, max_turns=80)
    assert owner.views[79]["res"]["gold"] > first["res"]["gold"]
    assert replay["ticks"][0][1]["refused"] is None

    (other, owner), replay = await play(referee, skirmish, tell_it, idle, max_turns=80)
    assert (owner.views[79]["units"], owner.views[79]["res"]) == (first["units"], first["res"])
    assert other.views[79]["res"] == first["res"]
    assert other.refused[1].counts == {"NOT_YOURS": 1}
    assert not other.refused[2].counts
    assert replay["ticks"][0][0]["action"] == []
    assert replay["ticks"][0][0]["refused"] == {
        "counts": {"NOT_YOURS": 1},
        "first": [{"index": 0, "reason": "NOT_YOURS", "order": gather[0]}],
    }


async def test_one_spot_is_visible_to_one_seat_and_not_to_the_other(referee, skirmish):
    (near, far), _ = await play(referee, skirmish, idle, idle, max_turns=1)
    mine = home_mine(near.views[0])
    from_afar = next(each for each in far.views[0]["neutrals"] if each["id"] == mine["id"])
    assert {**from_afar, "gold": mine["gold"]} == mine != from_afar
    assert near.views[0]["visibleEnemies"] == far.views[0]["visibleEnemies"] == []


async def test_losing_the_last_building_ends_the_match_on_that_tick(referee, skirmish):
    def raze(tick, view):
        if tick == 0:
            return [order("move", each, **view["starts"][1]) for each in workers(view)]
        halls = [each["id"] for each in view["visibleEnemies"] if each["type"] == "htow"]
        return [order("attack", each, target=it) for each in workers(view) for it in halls]

    def run_away(tick, view):
        return [order("move", each, x=3900, y=3900) for each in workers(view)]

    options = [{}, {"handicap": 10}]
    (_, loser), replay = await play(
        referee, skirmish, raze, run_away, options=options, max_turns=900
    )
    last = max(loser.views)
    assert (replay["reason"], replay["ranks"], replay["turns"]) == (
        "last_standing",
        [1, 2],
        last + 1,
    )
    assert all(hall(view)["hp"] > 0 for view in loser.views.values())
    assert hall(loser.views[last])["hp"] <= 15
    assert workers(loser.views[last])


async def test_in_lockstep_the_game_waits_and_a_slow_bot_plays_the_same_match(referee, skirmish):
    asked = []

    def wander(tick, view):
        return [order("move", workers(view)[tick % 5], x=100 * tick, y=0)]

    def quickly(tick, view):
        asked.append(tick)
        return wander(tick, view)

    async def slowly(tick, view):
        await asyncio.sleep(0.25)
        assert max(asked) <= tick
        return wander(tick, view)

    _, slow = await play(referee, skirmish, quickly, slowly)
    _, fast = await play(referee, skirmish, wander, wander)
    assert asked == [0, 1, 2, 3, 4]
    assert the_match(slow) == the_match(fast)
    assert all(turn["action"] and not turn["strike"] for tick in slow["ticks"] for turn in tick)
