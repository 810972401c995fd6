"""A game's life in running services, by the commands."""

import json

import pytest

from tests.support import releases
from tests.support.command import PATIENT, wait_until
from tests.support.services import start_services

pytestmark = pytest.mark.slow
WAITS = """
    pathlib.Path("asked").touch()
    while not pathlib.Path("go").exists():
        time.sleep(0.01)
"""


def test_versions_come_and_go_and_a_running_match_keeps_its_own(leitai, ants):
    remote = start_services(leitai, "ants").remote
    match = "play", "ants", "--max-turns", 3, *remote, *PATIENT, "--json"

    def played_on():
        return leitai.replay(json.loads(leitai(*match, "idle", "idle").stdout))["engine_digest"]

    files = dict(ants.release.files)
    files["ants.wasm"] += b"\x00\x03\x01ab"  # A custom section: the same rules, another digest.
    files["cartridge.json"] = files["cartridge.json"].replace(b'"1.1.0"', b'"2.0.0"', 1)
    leitai("cartridge", "sign", releases.write(leitai.folder / "two", files))
    two = leitai.json("cartridge", "publish", "two", "--no-activate")
    assert not two["active"]
    running = leitai.start(*match, leitai.bot("waits.py", WAITS), "idle")
    wait_until((leitai.folder / "asked").exists)

    leitai("cartridge", "activate", "ants", "2.0.0")
    assert played_on() == two["engine_digest"]
    leitai("cartridge", "quarantine", "ants", "--reason", "ants walk on water")
    assert "2.0.0 is quarantined. The operator says: ants walk" in leitai(*match, code=3).stderr
    assert "ants walk on water" in leitai("cartridge", "status").stdout
    leitai("cartridge", "rollback", "ants")
    assert played_on() == ants.release.engine_digest
    assert "quarantined" in leitai("cartridge", "activate", "ants", code=2).stderr
    assert "1.1.0 (" in leitai("cartridge", "activate", "ants", "3", code=2).stderr

    old = leitai.json("keys", "rotate")["old_key"]
    leitai("keys", "revoke", old)
    assert "KEY_REVOKED" in leitai(*match, code=3).stderr
    (leitai.folder / "go").touch()
    report = json.loads(running.communicate()[0])
    assert leitai.replay(report)["engine_digest"] == ants.release.engine_digest
    assert leitai.json("verify", report["replay"])["ok"]


def test_a_key_is_rotated_with_no_gap_in_service(leitai):
    services = start_services(leitai, "ants")
    keys = leitai.json("keys", "rotate")
    assert "1 of 1" in leitai("cartridge", "resign").stdout
    leitai("keys", "revoke", keys["old_key"])
    assert "KEY_REVOKED" in leitai("keys", "trust", keys["old_key"], code=2).stderr
    leitai("play", "ants", "--max-turns", 2, *services.remote, *PATIENT)

    leitai("cartridge", "limit", "ants", "--response-bytes", 100)
    assert "RESPONSE_TOO_LARGE" in leitai("play", "ants", *services.remote, code=3).stderr
    strict = leitai.serve("cartridge-host", "--trusted-keys", leitai.write("nobody.txt", ""))
    [told] = leitai.json("cartridge", "status", "--cartridge-host", strict.addresses["control"])
    assert (told["keys"], told["ceilings"]) == ([keys["key"]], {"response_bytes": 100})
    assert told["quarantine"]["code"] == "SIGNATURE_UNTRUSTED"
