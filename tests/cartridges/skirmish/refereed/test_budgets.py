import json

import pytest
import rfc8785

from leitai_core.digests import digest_of
from leitai_core.errors import LeitaiError
from leitai_core.match.replay import ReplayFile
from leitai_core.match.verify import find_faults
from tests.cartridges.skirmish.refereed.seats import idle, order, play, workers


def hold_all(tick, view):
    return [order("hold", each) for each in workers(view)]


async def test_ten_thousand_orders_are_cut_to_budget_and_are_no_strike(referee, skirmish):
    def flood(tick, view):
        crew = workers(view)
        return [order("move", crew[n % 5], x=n / 7, y=0.5) for n in range(10_000)]

    (bot, _), replay = await play(referee, skirmish, flood, idle, orders_per_tick=3, max_turns=2)
    turn = replay["ticks"][0][0]
    assert (turn["strike"], turn["action"]) == (None, flood(0, bot.views[0])[-5:-2])
    counts = {"SUPERSEDED": 9995, "OVER_TICK_BUDGET": 2}
    assert bot.refused[1].counts == turn["refused"]["counts"] == counts
    told = [(each.index, each.reason, json.loads(each.order_json)) for each in bot.refused[1].first]
    assert told == [tuple(each.values()) for each in turn["refused"]["first"]]
    assert len(told) == 32
    assert ["order" in each for each in workers(bot.views[1])] == [True] * 3 + [False] * 2


async def test_orders_a_minute_are_counted_in_game_time(referee, skirmish):
    terms = {"apm": 7, "tick_ms": 20_000, "max_turns": 401}
    (bot, _), replay = await play(referee, skirmish, hold_all, idle, **terms)
    assert (bot.start.apm, bot.start.orders_per_tick) == (7, 32)
    assert [len(tick[0]["action"]) for tick in replay["ticks"][::100]] == [5, 2, 0, 5, 2]
    assert bot.refused[200].counts == {"OVER_APM": 3}


@pytest.mark.parametrize(
    "spoil",
    [
        lambda each: [each, json.loads("[" * 32 + "]" * 32)],
        lambda each: [{**each, "x": "x" * 70_000}],
    ],
    ids=["too deep in an order that is dropped", "too long after the cut"],
)
async def test_the_limits_on_any_action_hold_for_orders_too(referee, skirmish, spoil):
    def bad(tick, view):
        return spoil(hold_all(tick, view)[0])

    _, replay = await play(referee, skirmish, bad, idle, max_turns=1)
    turn = replay["ticks"][0][0]
    assert (turn["strike"], turn["action"]) == ("bad_action", None)


async def test_verify_finds_orders_that_the_budgets_do_not_allow(referee, local, skirmish):
    (bot, _), replay = await play(referee, skirmish, hold_all, idle, orders_per_tick=2)

    async def faults():
        found = await find_faults(ReplayFile(json.dumps(replay).encode()), local.host.invoke)
        return [str(fault) for fault in found]

    assert await faults() == []
    action = hold_all(3, bot.views[3])
    replay["ticks"][3][0] |= {"action": action, "action_digest": digest_of(rfc8785.dumps(action))}
    assert (await faults())[0] == (
        "tick 3, seat 0: the action has orders that are not allowed: OVER_TICK_BUDGET"
    )


@pytest.mark.parametrize(
    ("options", "why"),
    [([1], "must be a JSON object"), ({"a": "x" * 5000}, "4,096"), ({"race": "elf"}, "human, orc")],
)
async def test_bad_seat_options_open_no_match(referee, skirmish, options, why):
    with pytest.raises(LeitaiError, match=why):
        await play(referee, skirmish, idle, idle, options=[{}, options])
