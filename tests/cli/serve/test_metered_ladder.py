"""A whole `leitai serve` on a machine that has no bubblewrap."""

import gzip
import shutil

import httpx
import pytest

from tests.support.command import wait_until
from tests.support.metered import SEARCH, script
from tests.support.site import PASSWORD, api, log_in, serving, wait_for_state
from tests.support.wasm_bots import spin, wasm_bot

pytestmark = pytest.mark.heavy


def test_a_season_is_played_to_its_final_and_its_moves_are_proved_at_home(tmp_path, monkeypatch):
    (programs := tmp_path / "bin").mkdir()
    (programs / "cp").symlink_to(shutil.which("cp"))
    monkeypatch.setenv("PATH", str(programs))
    with serving(tmp_path) as leitai:
        assert "only metered seasons" in (tmp_path / "log").read_text()
        session = api(leitai, "POST", "/session", name="admin", password=PASSWORD)["session"]
        for first in api(leitai, "GET", "/seasons")["seasons"]:
            assert first["settings"]["metered"]
            api(leitai, "POST", f"/seasons/{first['id']}/move", session, state="closed")
        log_in(leitai, leitai.site, "--name=admin", "--password-stdin")
        season = leitai.json("admin", "season", "create", "ants", "metered=true", "max_turns=3")
        leitai("admin", "season", "open", "ants")

        leitai.write("native/bot.toml", 'run = "./bot"')
        shutil.make_archive(tmp_path / "native", "zip", tmp_path / "native")
        assert "NOT_METERED" in leitai("submit", "ants", "native.zip", code=1).stdout
        leitai.write("built/bot.toml", 'build = "cp source bot.wasm"\nrun = "bot.wasm"')
        (tmp_path / "built/source").write_bytes(
            wasm_bot(spin(1), imports='(import "a" "b" (func))')
        )
        assert "UNKNOWN_IMPORT" in leitai("submit", "ants", "built", code=1).stdout
        leitai.write("searcher.py", script(SEARCH))
        assert "is active" in leitai("submit", "ants", "searcher.py").stdout

        leitai("admin", "season", "lock", "ants")
        leitai("admin", "season", "final", "ants", "--games=2", "--anchors", "--yes")
        wait_for_state(leitai, "season", season["id"], "closed")
        matches = api(leitai, "GET", f"/matches?season_id={season['id']}")["matches"]
        assert matches
        proved = 0
        for match in matches:
            url = f"{leitai.site}/api/v1/matches/{match['id']}/replay"
            replay = gzip.decompress(httpx.get(url, trust_env=False).content)
            (tmp_path / "r.json").write_bytes(replay)
            for seat, each in enumerate(leitai.replay({"replay": "r.json"})["seats"]):
                if each["name"] not in ("expert", "greedy", "random") and not proved:
                    [proof] = leitai.json("verify", "r.json", f"--bot={seat}=searcher.py")["bots"]
                    proved += proof["ok"] and proof["same_digest"]
        assert proved
    wait_until(lambda: not leitai.survivors())
