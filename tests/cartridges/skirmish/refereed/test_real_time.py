import asyncio
import json

from leitai_core.match.replay import ReplayFile
from leitai_core.match.verify import find_faults
from tests.cartridges.skirmish.refereed.seats import order, play, workers


def march(tick, view):
    """The order says which tick it was meant for."""
    return [order("move", workers(view)[0], x=tick, y=0)]


async def test_a_bot_that_sleeps_through_ticks_loses_only_those(referee, local, skirmish):
    other_saw_tick_6 = asyncio.Event()

    def awake(tick, view):
        if tick == 6:
            other_saw_tick_6.set()
        return march(tick, view)

    async def sleepy(tick, view):
        if tick == 2:
            await other_saw_tick_6.wait()
        return march(tick, view)

    terms = {"realtime": True, "tick_ms": 400, "max_turns": 12}
    (steady, sleeper), replay = await play(referee, skirmish, awake, sleepy, **terms)

    assert (steady.start.realtime, steady.start.turn_ms, steady.start.time_bank_ms) == (
        True,
        360,
        0,
    )
    assert list(steady.views) == [0, 2, 4, 6, 8, 10]
    assert list(sleeper.views) == [0, 2, 6, 8, 10]
    turns = dict(zip(steady.views, replay["ticks"][::2], strict=True))
    applied = [
        {tick: both[seat]["action"][0]["x"] for tick, both in turns.items() if both[seat]["action"]}
        for seat in (0, 1)
    ]
    assert applied == [{n: n for n in (0, 2, 4, 6, 8, 10)}, {n: n for n in (0, 6, 8, 10)}]
    missed = [(turns[tick][1]["strike"], turns[tick][1]["time_us"]) for tick in (2, 4)]
    assert missed == [("timeout", 360_000)] * 2
    assert [(seat["strikes"], seat["forfeit"]) for seat in replay["seats"]] == [
        (0, None),
        (2, None),
    ]
    assert await find_faults(ReplayFile(json.dumps(replay).encode()), local.host.invoke) == []


async def test_quick_answers_do_not_hurry_the_clock(referee, skirmish):
    asked_at = []

    def timed(tick, view):
        asked_at.append(asyncio.get_running_loop().time())

    opened = asyncio.get_running_loop().time()
    _, replay = await play(referee, skirmish, timed, march, realtime=True, max_turns=4)
    assert asked_at[-1] - opened >= 0.599
    assert (replay["settings"]["clock"], replay["settings"]["turn_ms"]) == ("realtime", 180)


async def test_a_longer_tick_asks_less_often_and_leaves_the_game_as_it_was(referee, skirmish):
    def every_third(tick, view):
        return None if tick % 3 else march(tick, view)

    (seldom, _), replay = await play(referee, skirmish, march, march, tick_ms=600, max_turns=8)
    (often, _), usual = await play(referee, skirmish, every_third, every_third, max_turns=8)
    assert [each.observation.game_ms for each in seldom.heard[1:-1]] == [0, 600, 1200]
    assert seldom.views == {tick: often.views[tick] for tick in (0, 3, 6)}
    assert (replay["deltas"], replay["turns"]) == (usual["deltas"], 8)
    assert replay["ticks"][1] == [None, None]
