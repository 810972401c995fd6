import json
import re
import signal
import socket

import httpx
import psutil
import pytest

from tests.support.command import wait_until

pytestmark = pytest.mark.slow


@pytest.fixture
def leitai(leitai):
    leitai.variables["LEITAI_HOME"] = str(leitai.folder / "the home")
    return leitai


def get(site, path):
    try:
        response = httpx.get(f"{site}/api/v1/{path}", trust_env=False)
    except httpx.TransportError:
        return None
    return response.json() if response.is_success else None


def signs_in(site, password):
    given = {"name": "admin", "password": password}
    return httpx.post(f"{site}/api/v1/session", json=given, trust_env=False).is_success


def test_it_starts_mends_itself_stops_and_starts_again(leitai):
    first = leitai.start("serve", "--port", 0)
    said = "".join(first.stdout.readline() for _ in range(3))
    site, password = re.search(r"(?s)at (\S+).*as admin, with the password (\S+)", said).groups()
    assert site.startswith("http://127.0.0.1:")
    assert signs_in(site, password)
    seasons = get(site, "seasons")["seasons"]
    assert [(each["game"], each["state"], each["entries"]) for each in seasons] == [
        ("skirmish", "open", 5),
        ("chess", "open", 4),
        ("ants", "open", 3),
    ]

    children = {each.cmdline()[5]: each for each in psutil.Process(first.pid).children()}
    assert len(children) == 6
    for name in ("ladder", "web"):
        children[name].kill()
    wait_until(lambda: get(site, "seasons"))
    first.send_signal(signal.SIGINT)
    assert "the ladder service ended" in first.communicate()[1]
    assert first.returncode == 0
    wait_until(lambda: not leitai.survivors())

    second = leitai.start("serve", "--port", 0, "--reset-admin", "--json")
    ready = json.loads(second.stdout.readline())
    assert len(get(ready["site"], "seasons")["seasons"]) == 3
    assert [signs_in(ready["site"], it) for it in (password, ready["admin_password"])] == [
        False,
        True,
    ]
    second.kill()
    wait_until(lambda: not leitai.survivors())


def test_a_start_that_fails_says_why_and_keeps_no_password_to_itself(leitai):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        failed = leitai("serve", "--port", taken.getsockname()[1], code=2)
    assert "CANNOT_LISTEN" in failed.stderr
    assert "Sign in as admin, with the password" in failed.stderr
    wait_until(lambda: not leitai.survivors())


def test_a_flag_before_a_services_name_is_not_ignored(leitai):
    assert "after `registry`" in leitai("serve", "--port", 0, "registry", code=2).stderr
