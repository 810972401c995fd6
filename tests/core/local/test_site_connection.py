"""What a real ladder does not do on demand: a server of the test's own answers as scripted."""

import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from leitai.v1.seasons_pb2 import SeasonSettings
from leitai_cli.site.client import LadderClient, read_settings
from leitai_cli.site.submit import follow, outcome
from leitai_core.errors import Blame, LeitaiError
from leitai_core.local.sites.logins import Logins, is_exposed, site_url
from tests.support.storage import LOOPBACK, free_ports

ME = {"site": {}, "account": {"name": "ada", "admin": True}}


@pytest.fixture
def site():
    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            server.asked.append((self.command, self.path, self.headers["Authorization"]))
            status, body = server.answers.pop(0) if len(server.answers) > 1 else server.answers[0]
            self.send_response(status)
            self.send_header("Location", f"{server.url}/new/api/v1/site")
            self.end_headers()
            self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

        do_GET = do_POST = answer  # noqa: N815

        def log_message(self, *arguments):
            pass

    with HTTPServer((LOOPBACK, 0), Handler) as server:
        server.url, server.asked = f"http://{LOOPBACK}:{server.server_port}", []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        with contextlib.closing(LadderClient(server.url, "secret")) as server.ladder:
            yield server
        server.shutdown()


@pytest.mark.parametrize(
    ("status", "body", "says", "blame"),
    [
        (200, "<html>", "NOT_A_LADDER", Blame.INPUT),
        (200, {"site": 5}, "NOT_A_LADDER", Blame.INPUT),
        (200, {"other": "api"}, "NOT_A_LADDER", Blame.INPUT),
        (404, "<html>", "NOT_A_LADDER", Blame.INPUT),
        (413, "<html>", "proxy.*BODY_TOO_LARGE", Blame.INPUT),
        (502, "<html>", "SITE_UNREACHABLE", Blame.UNREACHABLE),
        (308, "", r"/new\. .*SITE_MOVED", Blame.INPUT),
        (401, {"code": "SIGN_IN_NEEDED", "message": ""}, "leitai login", Blame.FORBIDDEN),
        (500, {"code": "OOPS", "message": "Sorry."}, "Sorry.*OOPS", Blame.PLATFORM),
    ],
)
def test_an_answer_that_is_no_success_is_explained(site, status, body, says, blame):
    site.answers = [(status, body)]
    with pytest.raises(LeitaiError, match=says) as raised:
        site.ladder.about()
    assert raised.value.blame is blame
    assert len(site.asked) == 1


def test_following_a_version_outlasts_a_restart_of_the_site(site, capsys):
    site.answers = [
        (200, {"version": {"state": "uploaded"}, "job_state": "queued", "jobs_ahead": 2}),
        (502, ""),
        (429, {"code": "TOO_OFTEN", "message": ""}),
        (200, {"version": {"state": "built"}, "job_state": "set_aside"}),
        (200, {"version": {"state": "active", "number": 3, "new": 1}, "entry": {"name": "Rover"}}),
    ]
    status = follow(site.ladder, 7, sleep=lambda _: None)
    assert "Version 3 of Rover is active" in outcome(site.url, status)[0]
    waiting, down, stuck = capsys.readouterr().err.splitlines()
    assert ("behind 2 jobs" in waiting, "not answering" in down, "organiser" in stuck) == (
        True,
    ) * 3

    site.answers = [(502, "")]
    with pytest.raises(LeitaiError, match="SITE_UNREACHABLE"):
        follow(site.ladder, 7, sleep=lambda _: None)


def test_a_list_is_read_to_its_last_page(site):
    site.answers = [(200, {"accounts": [{}] * 1000}), (200, {"accounts": [{"name": "Zed"}]})]
    assert site.ladder.account("zed").name == "Zed"
    assert "offset=1000" in site.asked[1][1]


def test_a_sites_text_cannot_drive_the_terminal(site, leitai):
    evil = "\x1b]0;owned\x07"
    season = {"id": 1, "game": "g", "state": "open", "settings": {"name": evil, "upload_mib": 1}}
    version = dict.fromkeys(["code", "message", "remedy"], evil) | {"state": "rejected"}
    told = {"version": version, "entry": {"name": evil}, "log": evil, "seasons": [season]}
    site.answers = [(200, ME | told)]
    bot = leitai.bot("bot.py")
    for done in (
        leitai("submit", "g", bot, "--site", site.url, code=1),
        leitai("admin", "season", "list", "--site", site.url),
    ):
        assert "owned" in done.stdout
        assert not {"\x1b", "\x07"} & set(done.stdout + done.stderr)


def test_a_token_goes_only_to_its_own_site_and_is_forgotten_even_if_that_is_down(
    site, leitai, monkeypatch
):
    monkeypatch.setenv("LEITAI_HOME", str(leitai.folder))
    down = f"http://{LOOPBACK}:{free_ports(1)[0]}"
    Logins(down, {down: "secret"}).save()
    site.answers = [(200, {"site": {}})]
    assert "leitai login" in leitai("admin", "queue", "list", "--site", site.url, code=2).stderr
    assert site.asked == [("GET", "/api/v1/site", None)]
    assert "not revoked" in leitai("logout", code=3).stderr
    assert Logins.load().tokens == {}


def test_plain_http_to_another_machine_is_warned_of_before_anything_is_sent(leitai, site):
    # The name is never looked up: the request goes to the test's server, as to a proxy.
    site.answers = [(404, "")]
    proxy = {"http_proxy": site.url, "no_proxy": ""}
    done = leitai("login", "http://ladder.test", "--name=a", "--password-stdin", code=2, **proxy)
    assert done.stderr.startswith("warning: http://ladder.test is plain http")
    assert site.asked == [("GET", "http://ladder.test/api/v1/site", None)]


@pytest.mark.parametrize(
    ("given", "url", "exposed"),
    [
        ("Ladder.test", "https://ladder.test", False),
        ("http://ladder.test:80/class/", "http://ladder.test/class", True),
        ("http://localhost.test", "http://localhost.test", True),
        ("localhost:7400", "http://localhost:7400", False),
        ("[::1]:7400/", "http://[::1]:7400", False),
    ],
)
def test_a_site_has_one_spelling(given, url, exposed):
    assert (site_url(given), is_exposed(url)) == (url, exposed)


@pytest.mark.parametrize("given", ["ftp://a", "http://", "a:port", "a:99999", "me:pw@a", "a?b=1"])
def test_what_is_no_site_is_refused(given):
    with pytest.raises(LeitaiError, match="BAD_SITE"):
        site_url(given)


def test_settings_take_their_fields_types():
    given = ["name=7=true", "turn-ms=50", "realtime=No", "locks_at="]
    wanted = {"name": "7=true", "turn_ms": 50, "realtime": False, "locks_at": ""}
    assert read_settings(given, SeasonSettings) == wanted
    for wrong in ("colour=red", "name", "apm=-1", "apm=1.5", "apm=99999999999", "realtime=2"):
        with pytest.raises(LeitaiError, match="BAD_SETTING"):
            read_settings([wrong], SeasonSettings)
