"""The browser's build of an engine and wasmtime give the same bytes."""

import json

import pytest

from leitai_core.digests import digest_of
from leitai_core.local.catalogue import all_games
from leitai_core.wasm.component import Compiler
from tests.support.command import PATIENT

pytestmark = pytest.mark.slow
# Long enough for fights, and in Skirmish for buildings, paths and creeps too.
TICKS = {"ants": 100, "chess": 100, "skirmish": 800}
PAGE = 60
IN_THE_BROWSER = """async ([game, requests]) => {
    const { _engineScript } = await import(`./${game}.js`);
    const { invoke } = new Function(`${_engineScript}; return leitaiEngine`)();
    return Promise.all(requests.map(async (request) => {
        const answer = new TextEncoder().encode(invoke("replay-decode", request));
        return `sha256:${new Uint8Array(await crypto.subtle.digest("SHA-256", answer)).toHex()}`;
    }));
}"""


@pytest.mark.parametrize(
    ("game", "board"),
    [
        pytest.param(game, board.id, id=f"{game.name} {board.id}")
        for game in all_games()
        for board in game.release.cartridge.maps
    ],
)
def test_every_frame_and_checkpoint_is_the_same(page, site, leitai, home, game, board):
    terms = "--board", board, "--seed", 1, "--max-turns", TICKS[game.name], *PATIENT
    replay = leitai.replay(leitai.json("play", game.name, *terms))
    header = {key: replay[key] for key in ("seed", "map", "max_turns", "seat_options")}
    plugin = game.release.plugin
    engine = Compiler(cache=home / "compiled").compile(game.release.files[plugin.component])

    requests, digests, frames, resume = [], [], 0, {}
    while frames <= replay["turns"]:
        to = min(frames + min(PAGE, replay["turns"] // 2), replay["turns"])
        payload = header | {"deltas": replay["deltas"][max(0, frames - 1) : to]}
        requests.append(json.dumps({"payload": payload, "from": frames, "to": to, **resume}))
        answer = engine.call(f"{plugin.name}.replay-decode", requests[-1].encode())
        digests.append(digest_of(answer))
        decoded = json.loads(answer)
        frames, resume = frames + len(decoded["frames"]), {"checkpoint": decoded["checkpoint"]}

    page.goto(site.url)
    assert len(requests) > 1
    assert page.evaluate(IN_THE_BROWSER, [game.name, requests]) == digests
