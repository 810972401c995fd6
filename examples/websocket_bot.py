"""Mines gold in Skirmish, and knows only `obs` and `act`: python websocket_bot.py URL"""

import asyncio
import json
import sys

from websockets.asyncio.client import connect


async def play(url: str) -> None:
    socket = await connect(url)
    async for text in socket:
        if (obs := json.loads(text))["t"] == "obs":
            mines = [each["id"] for each in obs["neutrals"] if each.get("gold")][:1]
            idle = [u for u in obs["units"] if u["type"] in ("hpea", "opeo") and "order" not in u]
            orders = [{"do": "gather", "unit": u["id"], "target": m} for u in idle for m in mines]
            await socket.send(json.dumps({"t": "act", "tick": obs["tick"], "actions": orders}))


asyncio.run(play(sys.argv[1]))
