"""Skirmish played by hand, over the real referee's sockets."""

import asyncio
import json

from leitai.v1.referee_pb2 import SeatSpec
from tests.support.wire import OpenMatch, spec


async def follow(bot, decide):
    """Answer each observation with `decide(tick, view)`, and keep what was heard."""
    bot.views, bot.refused = {}, {}
    while not (response := await bot.receive()).HasField("end"):
        seen = response.observation
        bot.views[seen.tick], bot.refused[seen.tick] = json.loads(seen.view_json), seen.refused
        action = decide(seen.tick, bot.views[seen.tick])
        if asyncio.iscoroutine(action):
            action = await action
        await bot.act(seen.tick, "" if action is None else json.dumps(action))
    await bot.channel.close()


async def play(referee, game, *deciders, options=({}, {}), **terms):
    """The two bots, with their `views` and `refused` by tick, and the replay."""
    seats = [SeatSpec(options_json=json.dumps(each)) for each in options]
    match = await OpenMatch.open(referee, spec(game, **{"seed": 1, "seats": seats, **terms}))
    bots = await match.join_both()
    await asyncio.gather(*map(follow, bots, deciders))
    return bots, (await match.outcome())[1]


def idle(tick, view):
    return None


def workers(view):
    return [unit for unit in view["units"] if unit["type"] in ("hpea", "opeo")]


def hall(view):
    return next(unit for unit in view["units"] if unit["type"] in ("htow", "ogre"))


def order(do, unit, **fields):
    return {"do": do, "unit": unit["id"], **fields}
