"""What a fair referee of a real-time strategy game must get right, as Skirmish's tests have it."""

import asyncio
import json

from tests.cartridges.skirmish.refereed.seats import idle, play
from tests.support.command import the_match
from tests.support.wire import OpenMatch, spec
from tests.support.zeroad import AWAY, gap, of_type, order, place, refereed, scene, squad, thing


def workers(view):
    return of_type(view["units"], "worker")


def home_berries(view):
    return min(
        of_type(view["neutrals"], "berries"), key=lambda it: gap(it, place(workers(view)[0]))
    )


async def test_with_two_idle_seats_nothing_moves(referee, zeroad):
    bots, replay = await play(referee, zeroad, idle, idle, max_turns=100)
    for bot in bots:
        first = bot.views.pop(0)
        assert all(first.pop(key) for key in ("terrain", "starts", "resources", "types"))
        assert list(bot.views.values()) == [first] * 99
    assert (replay["ranks"], replay["reason"]) == ([1, 1], "adjudicated")


async def test_a_worker_gathers_for_its_own_seat_and_for_no_other(referee, zeroad):
    bots, _ = await play(referee, zeroad, idle, idle, max_turns=1)
    first = bots[1].views[0]
    gather = [order("gather", workers(first)[0], target=home_berries(first))]

    def tell_it(tick, view):
        return gather if tick == 0 else None

    (_, owner), replay = await play(referee, zeroad, idle, tell_it, max_turns=160)
    assert owner.views[159]["res"]["food"] > first["res"]["food"]
    assert replay["ticks"][0][1]["refused"] is None

    (other, owner), replay = await play(referee, zeroad, tell_it, idle, max_turns=160)
    assert (owner.views[159]["units"], owner.views[159]["res"]) == (first["units"], first["res"])
    assert other.views[159]["res"] == first["res"]
    assert other.refused[1].counts == {"NOT_YOURS": 1}
    assert replay["ticks"][0][0]["action"] == []


async def test_one_spot_is_visible_to_one_seat_and_not_to_the_other(referee, zeroad):
    (near, far), _ = await play(referee, zeroad, idle, idle, max_turns=1)
    bush = home_berries(near.views[0])["id"]
    assert bush in [each["id"] for each in far.views[0]["resources"]]
    assert bush not in [each["id"] for each in far.views[0]["neutrals"]]
    assert near.views[0]["visibleEnemies"] == far.views[0]["visibleEnemies"] == []


async def test_losing_the_last_building_ends_the_match_on_that_tick(referee, zeroad):
    def raze(tick, view):
        halls, slingers = of_type(view["visibleEnemies"], "hall"), of_type(view["units"], "slinger")
        if not halls:
            return [order("move", each, AWAY) for each in slingers]
        return [order("attack", each, target=halls[0], capture=False) for each in slingers]

    army, survivor = squad("slinger", 0, (280, 250), 10), thing("worker", 1, (256, 460))
    board = scene(*army, survivor, hall_hp=30)
    (_, loser), replay = await refereed(referee, zeroad, board, raze, idle, max_turns=900)
    last = max(loser.views)
    assert (replay["reason"], replay["ranks"]) == ("last_standing", [1, 2])
    assert replay["turns"] == last + 1
    halls = [of_type(view["units"], "hall")[0]["hp"] for view in loser.views.values()]
    assert (halls[0], min(halls)) == (30, halls[-1])
    assert 0 < halls[-1] <= 12
    assert workers(loser.views[last])


async def test_in_lockstep_the_game_waits_and_a_slow_bot_plays_the_same_match(referee, zeroad):
    asked = []

    def wander(tick, view):
        return [order("move", workers(view)[tick % 4], (100 + 50 * tick, 256))]

    def quickly(tick, view):
        asked.append(tick)
        return wander(tick, view)

    async def slowly(tick, view):
        await asyncio.sleep(0.25)
        assert max(asked) <= tick
        return wander(tick, view)

    (bot, _), slow = await play(referee, zeroad, quickly, slowly)
    _, fast = await play(referee, zeroad, wander, wander)
    assert asked == [0, 1, 2, 3, 4]
    assert the_match(slow) == the_match(fast)
    assert all(turn["action"] and not turn["strike"] for tick in slow["ticks"] for turn in tick)
    assert place(workers(bot.views[4])[0]) != place(workers(bot.views[0])[0])


async def test_no_text_that_a_bot_sends_voids_the_match_or_commands_its_rival(referee, zeroad):
    resign = json.dumps('house"}\n2;{"type":"resign"}\n1;{"a":"')
    values = ["1e999", "NaN", "-0.0", "9" * 400, "9" * 5000, "true", r'"\ud800"', resign]
    values += ["[" * depth + "]" * depth for depth in (20, 200, 900, 5000)]
    texts = [
        f'[{{"do":"build","unit":UNIT,"code":"house","x":130,"y":220,"{key}":{value}}}]'
        for key in ("x", "code", "unit", "type")
        for value in values
    ]
    board = json.dumps(scene(thing("worker", 0, (120, 256))))
    match = await OpenMatch.open(referee, spec(zeroad, board_json=board, max_turns=len(texts) + 1))
    sender, rival = await match.join_both()
    watching, reasons = asyncio.create_task(rival.play()), set()
    for text in [*texts, ""]:
        seen = await sender.observe()
        view = json.loads(seen.view_json)
        reasons |= {error["reason"] for error in view["errors"]}
        await sender.act(seen.tick, text.replace("UNIT", str(workers(view)[0]["id"])))
    await asyncio.gather(sender.play(), watching)
    _, replay = await match.outcome()
    assert (replay["reason"], replay["turns"]) == ("adjudicated", len(texts) + 1)
    assert {"BAD_ORDER", "CANNOT"} <= reasons
    assert len({each.observation.view_json for each in rival.heard[2:-1]}) == 1
