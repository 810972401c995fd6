"""Mines gold in Skirmish, and knows only `obs` and `act`: python websocket_bot.py URL"""

import json
import sys

from websockets.sync.client import connect

with connect(sys.argv[1]) as socket:
    for text in socket:
        seen = json.loads(text)
        if seen["t"] == "obs":
            mines = [each for each in seen["neutrals"] if each.get("gold")]
            idle = [u for u in seen["units"] if u["type"] in ("hpea", "opeo") and "order" not in u]
            orders = [
                {"do": "gather", "unit": worker["id"], "target": mine["id"]}
                for worker in idle
                for mine in mines[:1]
            ]
            socket.send(json.dumps({"t": "act", "tick": seen["tick"], "actions": orders}))
