"""Windows' `leitai.exe`, under Wine, with Linux's site, referee and replays.

`scripts/test-windows` runs these on Linux.
"""

import json
import os
import subprocess

import pytest

from tests.support.command import PATIENT, ROOT, Leitai, the_match
from tests.support.hosting import Host
from tests.support.metered import SEARCH, script, timed_match
from tests.support.site import PASSWORD, api, serving
from tools import toolchain

pytestmark = pytest.mark.timeout(1800)
STARTER = str(ROOT / "cartridges/ants/starters/bot.py")
TERMS = ("--seed", 3, "--max-turns", 20, *PATIENT)


@pytest.fixture
def windows(leitai):
    """It shares Linux's working folder, and has the default home of a Windows user."""
    with Leitai(leitai.folder, ("wine", "leitai.exe"), LEITAI_HOME="") as command:
        yield command


def linux_path(report):
    return report["replay"].replace("\\", "/")


def test_a_bot_on_windows_joins_a_match_on_linux(leitai, windows):
    host = Host(leitai, "ants", "remote", "random", *TERMS)
    windows(*host.join_command(0, STARTER))
    at_home = leitai.json("play", "ants", STARTER, "random", *TERMS)
    assert the_match(host.replay()) == the_match(leitai.replay(at_home))
    windows("verify", at_home["replay"])


def test_the_node_starter_builds_and_plays(windows):
    """Under Wine 8, npm reaches no registry and makes no link, so Linux's npm fills its cache."""
    settings = {"npm_config_cache": "../npm-cache", "npm_config_install_links": "true"}
    for folder in ("for linux", "my bot"):
        windows("new", "bot", "ants", folder, "--language", "node")
    toolchain.run(
        "npm", "install", "--no-audit", cwd=windows.folder / "for linux", variables=settings
    )
    report = windows.json("play", "ants", "my bot", "idle", *TERMS, **settings)
    assert (report["seats"][0]["strikes"], report["seats"][0]["forfeit"]) == (0, None)


def test_a_metered_match_is_the_same_on_both_systems(leitai, windows):
    bot = leitai.write("bot.py", script(SEARCH))
    replays = []
    for command in (leitai, windows):
        report = command.json("play", "ants", bot, "greedy", "--metered", *TERMS)
        replays.append(json.loads((leitai.folder / linux_path(report)).read_bytes()))
    assert timed_match(replays[0]) == timed_match(replays[1])


def test_an_entrant_on_windows_logs_in_and_submits_a_bot_that_is_admitted(windows, tmp_path):
    (tmp_path / "site").mkdir()
    with serving(tmp_path / "site") as admin:
        api(admin, "POST", "/accounts", name="ada", password=PASSWORD)
        subprocess.run(
            [*windows.program, "login", admin.site, "--name=ada", "--password-stdin"],
            env=os.environ | windows.variables,
            input=f"{PASSWORD}\r\n".encode(),
            capture_output=True,
            check=True,
        )
        windows("new", "bot", "ants", "my bot")
        for file in (windows.folder / "my bot").glob("bot.*"):
            file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
        assert windows.json("submit", "ants", "my bot\\")["version"]["state"] == "active"
        windows("logout")
