"""A language model plays Skirmish, through any OpenAI-compatible endpoint.

    export OPENAI_BASE_URL=http://localhost:8080/v1 OPENAI_MODEL=NAME OPENAI_API_KEY=KEY
    leitai play skirmish examples/llm_bot.py easy --turn-ms 120000 --tick-ms 5000 --logs logs

In lockstep the game stands still while the model thinks. Each asking is one request, so --tick-ms
and --max-turns set the cost. Leave --tick-ms out to be asked on every tick.
"""

import json
import os
import urllib.request
from pathlib import Path
from typing import Any

from leitai import Bot
from leitai_skirmish import Skirmish

_INSTRUCTIONS = """You play Skirmish, a real-time strategy game. Destroy every enemy building.
Each message is what you see now. Orders persist, so give only those that change something.
Answer with one JSON object and nothing else:
{"memo": "what you want to remember", "orders": [{"do": "train", "unit": 123, "code": "hpea"}]}
These are the commands, units and spells:
"""
_NEAREST_TREES = 5
_SPARE_SECONDS = 0.5


class LanguageModel(Bot):
    def on_start(self, g: Skirmish) -> None:
        if missing := {"OPENAI_BASE_URL", "OPENAI_MODEL"} - os.environ.keys():
            raise SystemExit(f"Set {' and '.join(sorted(missing))}, as the top of this file shows.")
        api = json.loads(Path(os.environ["LEITAI_RELEASE"], "api.json").read_bytes())
        self._system = _INSTRUCTIONS + json.dumps(api, separators=(",", ":"))
        self._memo = ""

    def on_tick(self, g: Skirmish) -> None:
        seconds = (g.deadline_ms + g.bank_ms) / 1000 - _SPARE_SECONDS
        try:
            reply = self._ask(json.dumps(_situation(g, self._memo)), max(seconds, 0.1))
            # Models wrap their JSON in prose and fences, whatever they are told.
            answer, _ = json.JSONDecoder().raw_decode(reply, reply.index("{"))
            self._memo = str(answer.get("memo", ""))
            g.act(answer["orders"])
            print(f"tick {g.tick}: {self._memo}")
        except (OSError, ValueError, LookupError) as error:
            print(f"tick {g.tick}: no orders, because of {error!r}")

    def _ask(self, prompt: str, seconds: float) -> str:
        messages = [
            {"role": "system", "content": self._system},
            {"role": "user", "content": prompt},
        ]
        headers = {"Content-Type": "application/json"}
        if key := os.environ.get("OPENAI_API_KEY"):
            headers["Authorization"] = f"Bearer {key}"
        request = urllib.request.Request(
            os.environ["OPENAI_BASE_URL"].rstrip("/") + "/chat/completions",
            json.dumps({"model": os.environ["OPENAI_MODEL"], "messages": messages}).encode(),
            headers,
        )
        with urllib.request.urlopen(request, timeout=seconds) as response:
            return str(json.load(response)["choices"][0]["message"]["content"])


def _situation(g: Skirmish, memo: str) -> dict[str, Any]:
    """The view, less the terrain and most trees, and with what a model cannot work out."""
    home = g.starts[g.match.me]
    trees = sorted(g.trees(), key=lambda tree: abs(tree.x - home.x) + abs(tree.y - home.y))
    return {
        "tick": g.tick,
        "memo": memo,
        **{key: g.view[key] for key in ("race", "res", "units", "visibleEnemies", "errors")},
        "refused": [each.order for each in g.refused],
        "minesAndCreeps": [each for each in g.view["neutrals"] if each["type"] != "tree"],
        "trees": [tree._asdict() for tree in trees[:_NEAREST_TREES]],
        "enemyStarts": g.enemy_starts(),
        "freeSiteForABuilding": g.site("barracks", home),
    }
