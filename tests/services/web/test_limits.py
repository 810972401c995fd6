import asyncio
import contextlib

import pytest

from leitai_web import bodies
from leitai_web.errors import HttpError
from leitai_web.settings import Rates
from leitai_web.throttle import Throttle
from tests.services.web.visiting import API, Page, open_site
from tests.support.ladder import PASSWORD

MIB = 1 << 20
MULTIPART = "Content-Type: multipart/form-data; boundary=x"
FILE_BEGINS = b'--x\r\nContent-Disposition: form-data; name="file"; filename="bot.py"\r\n\r\n'
HOME, ELSEWHERE = "192.0.2.1", "198.51.100.1"
"""Only ever text in a header."""


@pytest.fixture
def clock(monkeypatch):
    """The time that allowances go by, which moves only when it is told to."""

    class Clock:
        now = 1e9

        def time(self):
            return self.now

    stopped = Clock()
    for module in ("limits.storage.memory", "leitai_web.throttle"):
        monkeypatch.setattr(f"{module}.time", stopped)
    return stopped


def chunked(data):
    return b"%x\r\n%s\r\n" % (len(data), data)


async def test_a_body_is_refused_before_it_ends(arena, site):
    await arena.set_season(upload_mib=1)
    admin = (f"Authorization: Bearer {arena.admin}", f"Cookie: leitai_session={arena.admin}")
    limits = {
        f"{API}/session": bodies.SMALL_BYTES,
        f"{API}/seasons/1/versions": MIB,
        f"{API}/roster": MIB,
        f"{API}/seasons/1/boards": bodies.BOARD_BYTES,
        f"{API}/games": bodies.GAME_BYTES,
        "/seasons/1/upload": MIB + bodies.SMALL_BYTES,
        "/admin/roster": MIB + bodies.SMALL_BYTES,
        "/admin/seasons/1/boards": bodies.BOARD_BYTES + bodies.SMALL_BYTES,
        "/admin/games": bodies.GAME_BYTES + bodies.SMALL_BYTES,
        "/sign-in": bodies.SMALL_BYTES,
    }
    for path, most in limits.items():
        async with site.begin(path, *admin, MULTIPART, f"Content-Length: {most + 1}") as status:
            assert await status() == 413, path
        if most < 2 * MIB:
            body = chunked(FILE_BEGINS + bytes(most))
            headers = (*admin, MULTIPART, "Transfer-Encoding: chunked")
            async with site.begin(path, *headers, body=body) as status:
                assert await status() == 413, path


async def test_a_bot_may_be_as_large_as_its_limit_and_no_larger(arena, site):
    await arena.set_season(upload_mib=1)
    for extra, statuses in {0: (200, 303), 1: (413, 413)}.items():
        bot = b"#" * (MIB + extra)
        sent = await site.api(
            "POST", "/seasons/1/versions?file_name=a.py", arena.admin, content=bot
        )
        posted = await site.post("/seasons/1/upload", arena.admin, file=("a.py", bot))
        assert (sent.status_code, posted.status_code) == statuses
    assert "over the limit of 1 MiB" in Page(posted).text


async def test_an_upload_is_not_read_until_its_sender_is_known(arena, site):
    ada = await arena.sign_up("ada")
    as_ada = (f"Authorization: Bearer {ada}", f"Cookie: leitai_session={ada}")
    for path, who, expected in [
        (f"{API}/seasons/1/versions", (), 401),
        ("/seasons/1/upload", (), 401),
        *((f"{API}/{path}", as_ada, 403) for path in ("games", "roster", "seasons/1/boards")),
        *((f"/admin/{path}", as_ada, 403) for path in ("games", "roster", "seasons/1/boards")),
    ]:
        async with site.begin(path, *who, MULTIPART, "Content-Length: 500000") as status:
            assert await status() == expected, path


async def test_uploads_that_stall_are_few_and_are_ended(arena, site, monkeypatch):
    path = f"{API}/seasons/1/versions?file_name=a.py"
    headers = (f"Authorization: Bearer {arena.admin}", "Content-Length: 9")
    async with contextlib.AsyncExitStack() as stack:
        begun = [await stack.enter_async_context(site.begin(path, *headers)) for _ in range(4)]
        waits = [asyncio.create_task(status()) for status in begun]
        done, pending = await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
        assert [each.result() for each in done] == [429]
        for each in pending:
            each.cancel()
    monkeypatch.setattr(bodies, "SILENCE_SECONDS", 0.05)
    answer = 429
    while answer == 429:
        async with site.begin(path, *headers) as status:
            answer = await status()
    assert answer == 408


async def test_headers_that_never_end_lose_their_connection(site, monkeypatch):
    monkeypatch.setattr(bodies, "SILENCE_SECONDS", 0.05)
    reader, writer = await asyncio.open_connection("127.0.0.1", site.url.rpartition(":")[2])
    with contextlib.closing(writer):
        writer.write(b"GET / HTTP/1.1\r\n")
        assert await asyncio.wait_for(reader.read(), 60) == b""


async def test_one_callers_flood_leaves_room_for_others_at_its_address(arena, clock):
    async with open_site(arena, rates=Rates(address_requests=5, caller_requests=2)) as site:
        flood = [await site.api("GET", "/site", arena.admin) for _ in range(9)]
        assert [each.status_code for each in flood] == [200] * 2 + [429] * 7
        # With no proxy named, a visitor's word for their address counts for nothing.
        claims = ({"X-Forwarded-For": f"192.0.2.{n}"} for n in range(4))
        others = [await site.api("GET", "/site", headers=claim) for claim in claims]
        assert [each.status_code for each in others] == [200, 200, 200, 429]
        clock.now += 45
        page = await site.get("/")
        assert (page.status_code, page.headers["retry-after"]) == (429, "15")
        assert "Try again in 15 seconds" in Page(page).text
        clock.now += 15
        assert (await site.get("/", arena.admin)).status_code == 200


@pytest.mark.parametrize(("proxy", "is_believed"), [("127.0.0.0/8", True), ("192.0.2.9", False)])
async def test_only_a_named_proxy_says_who_visits(arena, clock, proxy, is_believed):
    async with open_site(arena, proxies=(proxy,), rates=Rates(address_requests=1)) as site:
        claims = (HOME, ELSEWHERE, f"203.0.113.1, {HOME}")
        headers = ({"X-Forwarded-For": it, "X-Forwarded-Proto": "https"} for it in claims)
        answers = [await site.send("GET", "/sign-in", headers=each) for each in headers]
    assert [each.status_code for each in answers] == [200, 200 if is_believed else 429, 429]
    assert ("Secure" in answers[0].headers["set-cookie"]) == is_believed


async def test_guessing_is_slowed_and_locks_nobody_out(arena, clock):
    ada = await arena.sign_up("ada")
    async with open_site(arena, proxies=("127.0.0.1",), rates=Rates(wrong_passwords=2)) as site:

        async def sign_in(address, name, password):
            given = {"name": name, "password": password}
            sent = await site.api("POST", "/session", "", {"X-Forwarded-For": address}, json=given)
            return sent.status_code

        spellings = ("ada", " ADA", "\uff41d\u200da", "ada")
        assert [await sign_in(ELSEWHERE, it, "guess") for it in spellings] == [401, 401, 429, 429]
        assert await sign_in(ELSEWHERE, "ada", PASSWORD) == 429
        there = {"X-Forwarded-For": ELSEWHERE}
        form = await site.post("/sign-in", headers=there, name="ada", password=PASSWORD)
        assert (form.status_code, form.headers["retry-after"]) == (429, "60")
        change = {"old_password": PASSWORD, "password": "another one"}
        assert (await site.api("POST", "/password", ada, there, json=change)).status_code == 429

        assert await sign_in(ELSEWHERE, "admin", PASSWORD) == 200
        assert [await sign_in(HOME, "ada", PASSWORD) for _ in range(2)] == [200, 200]
        assert [await sign_in("203.0.113.1", "ada", "guess") for _ in range(2)] == [401, 429]
        clock.now += 60
        assert await sign_in(ELSEWHERE, "ada", PASSWORD) == 200


async def test_an_address_makes_only_so_many_accounts_and_tries(arena, clock):
    async with open_site(arena, rates=Rates(sign_ups=1, sign_ins=3)) as site:
        names = ("not a name", "ada", "grace")
        tries = [await site.post("/sign-up", name=name, password=PASSWORD) for name in names]
        assert [each.status_code for each in tries] == [400, 303, 429]
        late = await site.api("POST", "/accounts", json={"name": "grace", "password": PASSWORD})
        assert (late.status_code, late.headers["retry-after"]) == (429, "3600")
        codes = [await site.post(f"/welcome/{n}", password=PASSWORD) for n in range(2)]
        assert [each.status_code for each in codes] == [400, 429]


def test_a_class_behind_one_address_is_within_the_usual_rates(clock):
    throttle, pupils = Throttle(Rates()), [f"pupil{n}" for n in range(40)]
    for name in pupils:
        with throttle.signing_up(HOME):
            pass
        with contextlib.suppress(LookupError), throttle.signing_in(HOME, name):
            raise LookupError
        with throttle.signing_in(HOME, name):
            pass
        # A minute of watching an upload's progress, and some pages besides.
        for _ in range(60):
            throttle.request(HOME, name)


def test_an_ipv6_network_is_one_address(clock):
    throttle = Throttle(Rates(address_requests=1))
    for address in ("2001:db8::1", "2001:db8:0:1::1", HOME, f"::ffff:{ELSEWHERE}"):
        throttle.request(address, "")
    for address in ("2001:db8::2", f"::ffff:{HOME}"):
        with pytest.raises(HttpError, match="too many requests"):
            throttle.request(address, "")
