import csv
import io
import re

from leitai_core.archives import write_archive
from leitai_core.keys import SigningKey
from leitai_web import bodies
from leitai_web.api.calls import Call, Upload
from leitai_web.api.routes import ROUTES
from leitai_web.files import downloads
from leitai_web.settings import Rates
from leitai_web.throttle import UPLOADS_AT_ONCE
from tests.services.web.visiting import API, changed_game, duels_only, play, signed
from tests.support.command import ROOT
from tests.support.ladder import METHODS, PASSWORD, zipped

MANUAL = (ROOT / "docs/organisers/api.md").read_text()
FOR_THE_SITE_ALONE = (
    "SignInExternally",
    "CheckCode",
    "AppendAdminLog",
    "BeginForm",
    "EndForm",
    "GetHumanSeat",
)


def documented(route):
    answer, call, takes = route.handler, "", []
    if isinstance(answer, Call | Upload):
        call = f"`{answer.message_type.DESCRIPTOR.name.removesuffix('Request')}`"
        names = [field.name for field in answer.message_type.DESCRIPTOR.fields]
        taken = [name for name in names if name != getattr(answer, "field", None)]
        takes = [f"`{name}`" for name in taken if f"{{{name}}}" not in route.path]
    if route is downloads.STANDINGS:
        takes = ["`table`"]
    if route.method == "POST" and not isinstance(answer, Call):
        takes.insert(0, "an upload")
    row = f"| `{route.method} {route.path}` | {route.access.value} | {call} | {', '.join(takes)} |"
    return " ".join(row.split())


def test_the_manual_lists_the_route_table():
    assert re.findall(r"(?m)^\| `[A-Z]+ /.*", MANUAL) == [documented(route) for route in ROUTES]


def test_every_call_of_the_ladder_has_a_route():
    calls = re.findall(r"(?m)^\| `[A-Z]+ /.*?\| \w+ \| `(\w+)`", MANUAL)
    assert sorted([*calls, "Download", *FOR_THE_SITE_ALONE]) == sorted(METHODS)


def test_the_manual_states_the_limits():
    rates = re.findall(r"\| ([\d,]+) \| `--([\w-]+)` \|", MANUAL)
    assert {flag.replace("-", "_"): int(n.replace(",", "")) for n, flag in rates} == vars(Rates())
    sizes = [
        int(n) << {"K": 10, "M": 20}[unit] for n, unit in re.findall(r"(\d+) (.)iB \|", MANUAL)
    ]
    assert sizes == [
        bodies.SMALL_BYTES,
        bodies.LONG_FORM_BYTES,
        bodies.ROSTER_BYTES,
        bodies.BOARD_BYTES,
        bodies.GAME_BYTES,
    ]
    assert f"{bodies.SILENCE_SECONDS} seconds of silence" in MANUAL
    assert f"{UPLOADS_AT_ONCE} uploads under way" in MANUAL


async def test_an_upload_comes_back_as_it_went(arena, site):
    account = {"name": "ada", "password": PASSWORD}
    session = (await site.api("POST", "/accounts", json=account)).json()["session"]
    bot = zipped({"bot.py": "#" * 3_000_000})
    query = {"entry": "Rover", "file_name": 'my "bot"\u00e9.zip'}
    sent = await site.api("POST", "/seasons/1/versions", session, params=query, content=bot)
    version = sent.json()["version"]
    assert (version["size_bytes"], version["picked"], version["warnings"]) == (len(bot), False, [])
    source = await site.api("GET", f"/versions/{version['id']}/source", session)
    assert source.content == bot
    assert source.headers["content-type"] == "application/octet-stream"
    assert re.fullmatch(r'attachment; filename="[\w.-]+"', source.headers["content-disposition"])


async def test_errors_have_a_code_and_a_fitting_status(arena, site):
    ada = await arena.sign_up("ada")
    await arena.set_season(uploads_per_day=1)
    await arena.submit(ada)
    wrong = {"json": {"name": "ada", "password": "wrong"}}
    bot = {"params": {"file_name": "bot.py"}, "content": b"pass"}
    cases = [
        ("POST /session", "", wrong, 401, "WRONG_PASSWORD"),
        ("GET /tokens", "", {}, 401, "SIGN_IN_NEEDED"),
        ("GET /tokens", "lapsed", {}, 401, "SIGN_IN_NEEDED"),
        ("GET /tokens", "", {"headers": {"Authorization": b"Bearer \xe9"}}, 401, "SIGN_IN_NEEDED"),
        ("GET /tokens", "", {"cookies": {"leitai_session": ada}}, 401, "SIGN_IN_NEEDED"),
        ("GET /queue", ada, {}, 403, "FORBIDDEN"),
        ("POST /seasons/1/versions", ada, bot, 429, "TOO_MANY_UPLOADS"),
        ("POST /session", "", {"content": b"name=ada"}, 400, "BAD_REQUEST"),
        ("POST /session", "", {"content": b"[" * 60_000}, 400, "BAD_REQUEST"),
        ("POST /session", "", {"content": rb'{"name": "\ud800"}'}, 400, "BAD_REQUEST"),
        ("POST /session", "", {"json": {"nmae": "ada"}}, 400, "BAD_REQUEST"),
        ("POST /session", "", {"json": {"name": ["ada"]}}, 400, "BAD_REQUEST"),
        ("POST /session?name=ada", "", {}, 400, "BAD_REQUEST"),
        ("PATCH /site", arena.admin, {"json": {"site": 3}}, 400, "BAD_REQUEST"),
        ("GET /matches?season_id=-1", "", {}, 400, "BAD_REQUEST"),
        ("GET /matches?season_id=1e999", "", {}, 400, "BAD_REQUEST"),
        (f"GET /seasons/{'9' * 5000}", "", {}, 404, "NOT_FOUND"),
        ("GET /nothing", "", {}, 404, "NOT_FOUND"),
        ("GET /site/", "", {}, 404, "NOT_FOUND"),
        ("PUT /site", "", {}, 405, "WRONG_METHOD"),
    ]
    for route, secret, given, status, code in cases:
        response = await site.api(*route.split(), secret, **given)
        assert (response.status_code, response.json()["code"]) == (status, code), (route, given)
        assert response.json().keys() == {"code", "message"}
        assert ("retry-after" in response.headers) == (status == 429)


async def test_the_path_decides_what_is_changed(arena, site):
    await arena.call("CreateSeason", arena.admin, game="ants")
    body = {"season_id": 2, "state": "locked"}
    moved = await site.api("POST", "/seasons/1/move", arena.admin, json=body)
    assert moved.json()["season"]["id"] == 1


async def test_the_standings_come_whole_as_csv(arena, site, monkeypatch):
    monkeypatch.setattr(downloads, "_ROWS_AT_ONCE", 2)
    await duels_only(arena)
    await arena.enter(await arena.sign_up("ada"), 'Zoë, the "first"')
    await play(arena, 3)
    table = (await arena.call("GetStandings", season_id=1)).standings

    async def rows(secret):
        sheet = (await site.api("GET", "/seasons/1/standings.csv", secret)).content
        return list(csv.DictReader(io.StringIO(sheet.decode("utf-8-sig"))))

    public, own = await rows(""), await rows(arena.admin)
    assert [(row["entry"], row["rating"]) for row in public] == [
        (row.entry, f"{row.rating:.3f}") for row in table
    ]
    assert len(public) == 3
    assert "members" not in public[0]
    assert sorted(row["members"] for row in own) == ["", "", "ada"]
    assert all(f"`{column}`" in MANUAL for column in own[0])


async def test_only_a_game_that_a_trusted_key_signed_is_published(arena, site):
    release = changed_game(version="2.0")
    refused = {
        "BAD_ARCHIVE": b"not an archive",
        "NOT_SIGNED": write_archive(release.files),
        "SIGNATURE_UNTRUSTED": signed(release, SigningKey.generate()),
    }
    for code, archive in refused.items():
        response = await site.api("POST", "/games", arena.admin, content=archive)
        assert (response.status_code, response.json()["code"]) == (400, code)
    assert (await site.api("GET", "/games/ants")).json()["game"]["version"] == "1.1.0"

    published = await site.api("POST", "/games", arena.admin, content=signed(release))
    assert published.json()["game"]["release_digest"] == release.digest
    assert (await site.send("GET", f"{API}/games")).json() == {"games": [published.json()["game"]]}
