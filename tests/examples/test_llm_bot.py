import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.support.command import PATIENT, ROOT

BOT = ROOT / "examples/llm_bot.py"


class Model(BaseHTTPRequestHandler):
    """Answers as models do: well, in a fence, with an error, and with nonsense."""

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        seen = json.loads(body["messages"][-1]["content"])
        self.server.asked.append((self.path, self.headers["Authorization"], body, seen))
        train = {"do": "train", "unit": seen["units"][0]["id"], "code": "hpea"}
        answer = json.dumps({"memo": f"trained at {seen['tick']}", "orders": [train]})
        replies = [answer, f"Sure!\n```json\n{answer}\n```\n{{}}", None, "I would rather not."]
        if (reply := replies[seen["tick"]]) is None:
            return self.send_error(429)
        self.send_response(200)
        self.end_headers()
        return self.wfile.write(json.dumps({"choices": [{"message": {"content": reply}}]}).encode())


@pytest.fixture
def endpoint():
    with HTTPServer(("127.0.0.1", 0), Model) as server:
        server.asked = []
        threading.Thread(target=server.serve_forever).start()
        yield server
        server.shutdown()


def test_a_model_plays_tick_by_tick_and_a_bad_reply_costs_only_its_orders(leitai, endpoint):
    settings = {
        "OPENAI_BASE_URL": f"http://127.0.0.1:{endpoint.server_port}/v1/",
        "OPENAI_MODEL": "tiny",
        "OPENAI_API_KEY": "secret",
        "no_proxy": "127.0.0.1",
    }
    leitai(
        "play",
        "skirmish",
        BOT,
        "idle",
        "--max-turns",
        4,
        "--replay",
        "r.json",
        *PATIENT,
        **settings,
    )
    replay = leitai.replay({"replay": "r.json"})
    assert [len(tick[0]["action"] or []) for tick in replay["ticks"]] == [1, 1, 0, 0]
    assert (replay["seats"][0]["strikes"], replay["seats"][0]["forfeit"]) == (0, None)
    path, key, body, seen = endpoint.asked[-1]
    assert (path, key, body["model"]) == ("/v1/chat/completions", "Bearer secret", "tiny")
    assert "thunderbolt" in body["messages"][0]["content"]
    assert (seen["memo"], seen["units"][0]["queue"]) == ("trained at 1", ["hpea", "hpea"])


def test_without_an_endpoint_it_says_what_to_set(leitai, monkeypatch):
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    assert "Set OPENAI_BASE_URL" in leitai("play", "skirmish", BOT, "idle", *PATIENT).stderr
