import gzip
import itertools
import re
from types import SimpleNamespace

import pytest

from leitai_core.archives import read_archive
from leitai_ladder.tables import metadata
from leitai_web import seat_socket
from leitai_web.app import application
from tests.services.web import walk
from tests.services.web.visiting import API, changed_game, duels_only, play

SOURCE = "the owner's source"
PRIVATE = (SOURCE, "The log of Owned", "of Owned", "It went well", "owner@home.example")
"""Its source, match log, notes and build log, and the name that its owner signs in with."""


@pytest.fixture
async def world(arena, site):
    """An owner's entry has met a rival's, and every id is of something of the owner's."""
    await duels_only(arena)
    await arena.set_season(entries_per_team=10)
    for anchor in (1, 2):
        await arena.call("UpdateEntry", arena.admin, entry_id=anchor, retired=True)
    names = {"rival": "rival", "owner": "owner@home.example"}
    sessions = {who: await arena.sign_up(name) for who, name in names.items()}
    sessions["admin"] = arena.admin
    # Tokens, since a new password would end a session.
    secrets = {who: (await arena.call("CreateToken", it)).secret for who, it in sessions.items()}
    version = await arena.enter(secrets["owner"], "Owned", f"# {SOURCE}\n")
    await arena.enter(secrets["rival"], "Rival")
    await play(arena)
    match = (await arena.call("ListMatches", entry_id=version.entry_id)).matches[0]
    await arena.publish(release := changed_game({"rules.md": b"[It](plugin.json)"}))
    spare_id = (await arena.call("GetSite", await arena.sign_up("spare"))).account.id
    ids = {
        "season_id": 1,
        "board_id": 1,
        "game": "ants",
        "engine_digest": release.engine_digest,
        "release_digest": release.digest,
        "path": "plugin.json",
        "entry_id": version.entry_id,
        "version_id": version.id,
        "match_id": match.id,
        "seat": [seat.entry for seat in match.seats].index("Owned"),
        "token_id": (await arena.call("CreateToken", secrets["owner"])).token.id,
        "account_id": spare_id,
    }
    return SimpleNamespace(
        arena=arena,
        site=site,
        secrets={"stranger": "", **secrets},
        ids=ids,
        spare_id=spare_id,
        host=await arena.sign_up("host"),
        job_id=0,
        numbers=itertools.count(),
        is_page=True,
        trial_id=version.trial_match_id,
    )


async def stored(arena):
    with arena.ladder.database.reading() as db:
        rows = {name: db.execute(table.select()).all() for name, table in metadata.tables.items()}
    return rows, await arena.registry.games()


async def prepared(world, route, sent, who):
    fields = dict(await sent(world, who) if callable(sent) else sent)
    method, path = route.split()
    path = re.sub(r"{(\w+)}", lambda it: str(fields.pop(it[1], world.ids.get(it[1]))), path)
    return method, path, fields.pop("credential", world.secrets[who]), fields


async def by_api(site, method, path, secret, fields):
    if "file" in fields:
        name, data = fields.pop("file")
        query = fields | ({"file_name": name} if "entry" in fields else {})
        return await site.api(method, path, secret, params=query, content=data)
    return await site.api(method, path, secret, **{"params" if method == "GET" else "json": fields})


async def by_page(site, method, path, secret, fields):
    return await (site.get(path, secret) if method == "GET" else site.post(path, secret, **fields))


def outcome(response):
    if response.status_code == 401 or response.headers.get("location", "").startswith("/sign-in"):
        return "sign in"
    return {200: "served", 303: "served", 403: "forbidden", 404: "hidden"}.get(response.status_code)


def readable(response):
    # The wheel and the releases are the project's own files.
    if re.match(r"/install/|/api/v1/releases/", response.request.url.path):
        return ""
    if response.content.startswith(b"PK"):
        return str(read_archive(response.content, 10, 1 << 20))
    is_packed = response.headers.get("content-type") == "application/gzip"
    return gzip.decompress(response.content).decode() if is_packed else response.text


def test_the_walk_leaves_out_no_route():
    routes = [
        f"{method} {route.path_format}"
        for route in application(None).routes
        if route.path != seat_socket.PATH
        for method in route.methods - {"HEAD"}
    ]
    expected = [*walk.PAGES, *(route.replace(" ", f" {API}") for route in walk.API)]
    assert sorted(routes) == sorted(expected)


@pytest.mark.parametrize(("routes", "send"), [(walk.API, by_api), (walk.PAGES, by_page)])
async def test_each_route_serves_only_those_whom_it_is_for(world, routes, send):
    seen_by_owner, world.is_page = "", send is by_page
    for route, (served, sent) in routes.items():
        # Those who are refused go first, so that what they ask for is still there to be had.
        for who in sorted(walk.ALL, key=lambda who: who in served):
            request = await prepared(world, route, sent, who)
            before = None if who in served else await stored(world.arena)
            response = await send(world.site, *request)
            refusal = "hidden" if served is walk.OWNER_ALONE else "forbidden"
            expected = "served" if who in served else "sign in" if who == "stranger" else refusal
            assert outcome(response) == expected, (route, who, response.text[-2000:])
            assert response.headers["x-content-type-options"] == "nosniff"
            assert "default-src 'none'" in response.headers["content-security-policy"]
            if before:
                assert await stored(world.arena) == before, (route, who)
            if who == "owner":
                seen_by_owner += readable(response)
            elif who != "admin":
                assert [it for it in PRIVATE if it in readable(response)] == [], (route, who)
    assert [it for it in PRIVATE if it not in seen_by_owner] == []


async def test_a_trial_match_and_a_held_board_are_hidden(world):
    await world.arena.call("UpdateBoard", world.arena.admin, board_id=2, state="held")
    trial = f"/matches/{world.trial_id}"
    hidden = dict.fromkeys((trial, f"{trial}/replay", f"{trial}/logs/0"), walk.OWNERS)
    for path, served in (hidden | {"/boards/2/file": walk.ADMIN}).items():
        for send in (by_api, by_page):
            answers = {
                who: await send(world.site, "GET", path, secret, {})
                for who, secret in world.secrets.items()
            }
            assert tuple(who for who, it in answers.items() if it.status_code == 200) == served
    assert (await world.site.get("/seasons/1/boards/2", world.secrets["owner"])).status_code == 404


@pytest.mark.slow
async def test_no_form_can_be_sent_from_another_site(world):
    await world.arena.call("CreateSeason", world.arena.admin, game="ants")
    forgeries = [
        {"proof": ""},
        {"proof": "0" * 64},
        {"headers": {"Sec-Fetch-Site": "same-site"}},
        {"headers": {"Origin": "http://127.0.0.1:1"}},
        {"headers": {"Origin": "null"}},
    ]
    for route, (served, sent) in walk.PAGES.items():
        if route.startswith("POST"):
            _, path, secret, fields = await prepared(world, route, sent, served[0])
            before = await stored(world.arena)
            for forgery in forgeries:
                response = await world.site.post(path, secret, **fields, **forgery)
                assert response.status_code == 403, (route, forgery)
                assert "leitai_session" not in response.cookies
            assert await stored(world.arena) == before, route
